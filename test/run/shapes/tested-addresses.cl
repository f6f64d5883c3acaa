// Addresses that are tested for being consecutive give the same values whether they are or not.
// RUN: %run-kernels %s

// With a margin of 1, the guard turns off the lanes that the clamps move.
// LAUNCH: clamped_in_guard global=64 local=16 int[64] int[64] int=1 int=15
// LAUNCH: clamped_in_guard global=64 local=16 int[64] int[64] int=0 int=15
// LAUNCH: clamped_in_guard global=96 local=48 int[96] int[96] int=2 int=20
kernel void clamped_in_guard(global int *out, global const int *in, int margin, int last) {
  int x = get_local_id(0), first = get_global_id(0) - x;
  if (x >= margin && x + margin < get_local_size(0) && in[first + x] % 5)
    out[first + x] = in[first + max(x - 1, 0)] ^ in[first + min(x + 1, last)];
}

// LAUNCH: across_barriers global=64 local=32 int[64] int[256] int[64]=iota
// LAUNCH: across_barriers global=64 local=32 int[64] int[256] int[64]=0..64
kernel void across_barriers(global int *out, global const int *in, global const int *starts) {
  local int shared[32];
  int x = get_local_id(0), index = starts[get_global_id(0)], sum = 0;
  for (int round = 0; round < get_local_size(0) / 8; round++, index += 48) {
    shared[x] = in[index];
    barrier(CLK_LOCAL_MEM_FENCE);
    sum = (sum & 0xffff) + (shared[31 - x] & 0xff) + (in[index + 1] & 0xff);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = sum;
}

// The stride of the outer choice must not depend on the inner one, unless that is chosen.
// LAUNCH: either_edge global=150 int[150] int[150] int=9 int=0
// LAUNCH: either_edge global=150 int[150] int[150] int=9 int=1
// LAUNCH: either_edge global=150 int[150] int[150] int=70 int=0
// LAUNCH: either_edge global=150 int[150] int[150] int=70 int=1
kernel void either_edge(global int *out, global const int *in, int reach, int clamps) {
  int i = get_global_id(0), size = get_global_size(0), all = 0;
  for (int step = 1; step <= reach; step++) {
    int after = i + step, before = i - step;
    after = after < size ? after : clamps ? size - 1 : after - size;
    before = before >= 0 ? before : clamps ? 0 : before + size;
    all ^= in[after] ^ in[before] >> 1;
  }
  out[i] = all;
}
