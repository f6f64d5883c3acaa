// Kernels that run several vectors and rows at a step, over sizes that leave a tail in each.
// RUN: %run-kernels %s

// LAUNCH: product global=150x21 float[21*13] float[13*150] float[21*150] int=13
// LAUNCH: product global=128x8 local=64x4 float[8*3] float[3*128] float[8*128] int=3
kernel void product(global const float *a, global const float *b, global float *c, int depth) {
  int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
  float sum = 0;
  for (int k = 0; k < depth; k++)
    sum += a[y * depth + k] * b[k * width + x];
  c[y * width + x] = sum;
}

// LAUNCH: guarded_stencil global=160x32 local=16x16 float[150*21] float[150*21] int=150 int=21
kernel void guarded_stencil(global const float *in, global float *out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
  if (x > 0 && y > 0 && x < width - 1 && y < height - 1)
    out[i] = in[i - 1] + in[i + 1] + in[i - width] + in[i + width];
}

// LAUNCH: clamped_filter global=300x21 uchar[300*21] uchar[300*21]
// LAUNCH: clamped_filter global=1x1 uchar[1]=200 uchar[1]=0
kernel void clamped_filter(global const uchar *in, global uchar *out) {
  int x = get_global_id(0), y = get_global_id(1);
  int width = get_global_size(0), height = get_global_size(1);
  int sum = in[y * width + max(x - 1, 0)] + in[y * width + min(x + 2, width - 1)];
  out[y * width + x] = (sum + in[clamp(y - 1, 0, height - 1) * width + x]) / 3;
}

// LAUNCH: transpose global=150x37 uint[150*37] uint[150*37]
kernel void transpose(global const uint *in, global uint *out) {
  size_t x = get_global_id(0), y = get_global_id(1);
  out[x * get_global_size(1) + y] = in[y * get_global_size(0) + x];
}

// Each work-item's own loop is contiguous, and its neighbours are a row away.
// LAUNCH: row_sums global=75 float[75*37] float[75] int=37
kernel void row_sums(global const float *matrix, global float *sums, int width) {
  float sum = 0;
  for (int k = 0; k < width; k++)
    sum = sum * 0.75f + matrix[get_global_id(0) * width + k];
  sums[get_global_id(0)] = sum;
}
