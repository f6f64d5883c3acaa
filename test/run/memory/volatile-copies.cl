// A work-item may wait for an earlier one by copying a volatile struct again and again.
// RUN: %run-kernels %s --also races

typedef struct { uint ready, bins[4]; } Record;

#define COUNT_AND_PUBLISH                                  \
  own.bins[(i * i + 1) % 4]++;                             \
  for (int j = 0; j < 4; j++) records[i].bins[j] = own.bins[j]; \
  mem_fence(CLK_GLOBAL_MEM_FENCE);                         \
  records[i].ready = 1;

// LAUNCH: until_ready global=40 local=40 uint[200]=0
kernel void until_ready(volatile global Record *records) {
  int i = get_global_id(0);
  Record own = {};
  if (i > 0) do own = records[i - 1]; while (!own.ready);
  COUNT_AND_PUBLISH
}

// LAUNCH: a_few_tries global=40 local=40 uint[200]=0 int=3
kernel void a_few_tries(volatile global Record *records, int tries) {
  int i = get_global_id(0);
  Record own = {};
  for (int t = 0; t < tries && i > 0; t++) own = records[i - 1];
  COUNT_AND_PUBLISH
}

// The copy lasts across a barrier, and so does not lie on the stack.
// LAUNCH: before_barrier global=40 local=40 uint[200]=0 uint[40]
kernel void before_barrier(volatile global Record *records, global uint *out) {
  int i = get_global_id(0);
  Record own = {};
  if (i > 0) do own = records[i - 1]; while (!own.ready);
  COUNT_AND_PUBLISH
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[i] = own.bins[out[i] % 4];
}
