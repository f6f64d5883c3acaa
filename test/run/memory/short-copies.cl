// Copies between private and global memory, and stores that are transposed under a mask.
// RUN: %run-kernels %s

typedef struct {
  uint data[8];
} Words;
typedef struct {
  ushort data[4];
} Halves;

// LAUNCH: words global=77 uint[77*8*3]=0 uint[77*8] int=8 int=3
// LAUNCH: words global=77 uint[77*8]=0 uint[77*8] int=5 int=1
kernel void words(global Words *out, global const Words *in, int count, int pitch) {
  Words own = in[get_global_id(0)];
  for (int j = 0; j < count; j++)
    own.data[j] += 3 * own.data[count - 1 - j];
  if (own.data[0] % 3)
    out[get_global_id(0) * pitch] = own;
}

// LAUNCH: halves global=150 ushort[150*4*2] int=4
kernel void halves(global Halves *data, int count) {
  Halves own[2];
  for (int k = 0; k < count / 2; k++)
    own[k] = data[k * get_global_size(0) + get_global_id(0)];
  for (int j = 0; j < count; j++)
    own[j % 2].data[j] ^= own[1 - j % 2].data[count - 1 - j];
  for (int k = 0; k < count / 2; k++)
    data[k * get_global_size(0) + get_global_id(0)] = own[k];
}

// LAUNCH: transpose global=48x32 uint[37*29]=0 uint[37*29] int=37 int=29
kernel void transpose(global uint *out, global const uint *in, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < width && y < height && in[x] % 3)
    out[x * height + y] = in[y * width + x];
}
