// The loops over a group end where its guards leave the rest idle.
// RUN: %run-kernels %s

#define SYNC barrier(CLK_GLOBAL_MEM_FENCE)

// LAUNCH: guards global=400 local=200 int[400]=1 int=0
// LAUNCH: guards global=400 local=200 int[400]=1 int=-1
// LAUNCH: guards global=400 local=200 int[400]=1 int=64
// LAUNCH: guards global=400 local=200 int[400]=1 int=199
// LAUNCH: guards global=400 local=200 int[400]=1 int=2147483647
kernel void guards(global int *data, int limit) {
  int own = get_local_id(0);
  global int *cell = data + get_global_id(0);
  if (own < limit) *cell += 2;
  SYNC;
  if (own <= limit) *cell += 4;
  SYNC;
  if ((uint)limit > (uint)own) *cell += 8;
  SYNC;
  if (own == limit || own == 3) *cell += 16;
  SYNC;
  if ((char)own < limit) *cell += 32;
  SYNC;
  if (own < limit && own != 5) *cell += 64;
  SYNC;
  if (own < limit || limit == 64) *cell += 128;
  SYNC;
  if (own > limit) *cell += 256;
}

// LAUNCH: corner global=40x12x2 local=20x6x2 int[960]=1 int=3
// LAUNCH: corner global=40x12x2 local=20x6x2 int[960]=1 int=130
kernel void corner(global int *data, int limit) {
  global int *cell = data + get_global_linear_id();
  if (get_local_id(0) < limit && get_local_id(1) < limit) *cell += 2;
  SYNC;
  if (get_local_linear_id() < limit) *cell += 4;
  SYNC;
  if (get_local_id(0) < get_local_id(1)) *cell += 8;
}

// No work-item has work, yet the group must go round its loop.
// LAUNCH: nobody global=64 local=64 int[64]=1 int=3
kernel void nobody(global int *data, int rounds) {
  for (int limit = -rounds; limit <= rounds; limit++) {
    SYNC;
    if ((int)get_local_id(0) < limit) data[get_local_id(0)] += limit;
  }
}
