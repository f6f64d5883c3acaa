// Indices that follow the id except at an edge.
// RUN: %run-kernels %s

// LAUNCH: mirrored global=150x21 int[3150] int[3150]=0..999 int=150 int=21 int=2
// LAUNCH: mirrored global=20x9 int[180] int[180]=0..999 int=20 int=9 int=8
kernel void mirrored(global int *out, global const int *in, int width, int height, int radius) {
  int x = get_global_id(0), y = get_global_id(1), sum = 0;
  for (int step = -radius; step <= radius; step++) {
    int column = __builtin_abs(x + step), row = y - step;
    column = column >= width ? 2 * width - 2 - column : column;
    row = row < 0 ? -row : row >= height ? 2 * height - 2 - row : row;
    sum += in[row * width + column] * (step + 9);
  }
  out[y * width + x] = sum;
}

// LAUNCH: periodic global=150x21 int[3150] int[3150]=0..999 int=150 int=21
kernel void periodic(global int *out, global const int *in, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  int left = x == 0 ? width - 1 : x - 1, below = y + 1 != height ? y + 1 : 0;
  out[y * width + x] = in[y * width + left] * 1000 + in[below * width + x];
}

// The guess is wrong for the whole launch.
// LAUNCH: either_way global=300 int[300] int[300]=iota int=1
// LAUNCH: either_way global=300 int[300] int[300]=iota int=0
kernel void either_way(global int *out, global const int *in, int is_reversed) {
  int i = get_global_id(0);
  out[i] = in[is_reversed ? 299 - i : i] * 1000 + in[__builtin_abs(i - 299)];
}

// The first lanes are inactive, and one of them has the least `int`.
// LAUNCH: least_first global=100 int[100] int[100]=iota int=-2147483648
kernel void least_first(global int *out, global const int *in, int least) {
  int i = get_global_id(0);
  if (in[i] > 0)
    out[i] = in[0x7fffffff - __builtin_abs(least + i)];
}
