// A location that a loop updates may stay in a register only while nothing else that the loop accesses overlaps it.
// RUN: %run-kernels %s

// Apart; the same buffer twice; and overlapping by one element, at either end of the last row.
// LAUNCH: rows global=64 uint[61] uint[61*19] int=61 int=19 int=0 int=0
// LAUNCH: rows global=16 uint[40] @0 int=1 int=19 int=5 int=0
// LAUNCH: rows global=16 uint[40] @0 int=1 int=19 int=18 int=0
// LAUNCH: rows global=16 uint[40] @0 int=1 int=19 int=19 int=0
// LAUNCH: rows global=16 uint[40] @0 int=1 int=19 int=3 int=3
// LAUNCH: rows global=16 uint[40] @0 int=1 int=19 int=2 int=3
kernel void rows(global uint *sums, global const uint *in, int height, int width, int to, int from) {
  int i = get_global_id(0);
  if (i < height)
    for (int j = 0; j < width; j++)
      sums[to + i] += in[from + i * width + j] * 3;
}

// Each work-item's cell is the last that it reads, and it reads backwards.
// LAUNCH: backwards global=37x3 local=37x1 offset=2x1 uint[39*4*5] @0 int=5
// LAUNCH: backwards global=37x3 local=37x1 offset=2x1 uint[39*4*5] uint[39*4*5] int=5
kernel void backwards(global uint *sums, global const uint *in, int length) {
  size_t row = (get_global_id(1) * 39 + get_group_id(0) + get_local_id(0) + 2) * length;
  for (int j = length - 1; j >= 0; j--)
    sums[row] = sums[row] * 5 + in[row + j];
}

// Two cells of different types share their last byte, and an index wraps.
// LAUNCH: bytes global=1 uint[64] @0 @0 int=7 int=40 uchar=250
// LAUNCH: bytes global=1 uint[64] @0 uint[64] int=7 int=40 uchar=0
// LAUNCH: bytes global=1 uint[64] uint[64] @0 int=7 int=40 uchar=250
kernel void bytes(global uint *word, global uchar *byte, global const uchar *in, int at, int count, uchar first) {
  for (int j = 0; j < count; j++) {
    word[1] += in[(uchar)(first + j)] << 20;
    byte[at] += j;
  }
}

typedef struct {
  float x, y, z, w;
} Force;

// LAUNCH: fields global=128 local=64 float[400]=0..9 float[400]=0..9 local[200]
kernel void fields(global Force *forces, global const Force *in, local float *charges) {
  local Force near[50];
  int own = get_local_id(0), first = get_group_id(0) * 50;
  if (own < 50)
    near[own] = in[first + own], charges[own] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (own < 50)
    for (int j = 0; j < 50; j++) {
      forces[first + own].x += near[j].x * charges[j];
      forces[first + own].w += near[j].w - near[own].y;
    }
}

// A work-item that never takes the branch has no cell. The last launch reads the cell that it updates.
// LAUNCH: sometimes global=64 uint[40] uint[19] int=40 int=19
// LAUNCH: sometimes global=64 uint[64] uint[19] int=64 int=1
// LAUNCH: sometimes global=1 uint[19] @0 int=1 int=19
kernel void sometimes(global uint *sums, global const uint *in, int cells, int count) {
  int i = get_global_id(0);
  for (int j = count - 1; j >= 0; j--)
    if (i < cells && (in[j] + i) % 5 < 3)
      sums[i] = sums[i] * 3 + in[j];
}

// Only the inner loop leaves the cells alone otherwise, and it has three ways out.
// LAUNCH: nested global=50 uint[100] uint[50] uint[77] int=7 int=11
kernel void nested(global uint *restrict pairs, global uint *restrict last, global const uint *restrict in, int rounds, int count) {
  int i = get_global_id(0);
  for (int round = 0; round < rounds; round++) {
    for (int j = 0; j < count; j++) {
      uint value = in[round * count + j] ^ i * 2654435761u;
      if (value % 29 == 0)
        return;
      if (value > pairs[2 * i])
        pairs[2 * i] = value / 2, last[i] = j;
      if (value % 7 == 0)
        break;
      if (value & 16)
        pairs[2 * i + 1] += pairs[2 * i];
    }
    pairs[2 * i + last[i] % 2] ^= round;
  }
}
