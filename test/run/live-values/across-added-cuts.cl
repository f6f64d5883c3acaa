// Where more than four regions meet, ncpu cuts again. A private array must outlast that cut too.
// RUN: %run-kernels %s

#define MAYBE_WAIT(condition) if (condition) barrier(CLK_GLOBAL_MEM_FENCE);

// LAUNCH: in_group global=16 local=16 int[16] int[128]=iota int=1 int=1 int=1 int=1 int=1
// LAUNCH: in_group global=70 local=35 int[70] int[560] int=0 int=1 int=0 int=1 int=1
kernel void in_group(global int *out, global const int *in, int c1, int c2, int c3, int c4, int c5) {
  int own[8];
  size_t i = get_global_id(0);
  MAYBE_WAIT(c1) MAYBE_WAIT(c2) MAYBE_WAIT(c3)
  if (c4) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int j = 0; j < 8; j++)
      own[j] = in[i * 8 + j] ^ 100;
  }
  if (c5)
    out[i] = own[in[i] & 7];
}

// LAUNCH: in_sub_group global=32 local=32 int[32] int[256] int=1 int=1 int=1 int=1 int=1
__attribute__((intel_reqd_sub_group_size(8)))
kernel void in_sub_group(global int *out, global const int *in, int c1, int c2, int c3, int c4, int c5) {
  int own[8], seen = 0;
  size_t i = get_global_id(0);
  if (c1) seen ^= sub_group_reduce_min(in[i]);
  if (c2) seen ^= sub_group_reduce_max(in[i]);
  if (c3) seen ^= sub_group_broadcast(in[i], 1);
  if (c4) {
    seen ^= sub_group_broadcast(in[i], 2);
    for (int j = 0; j < 8; j++)
      own[j] = in[i * 8 + j] ^ seen;
  }
  if (c5)
    out[i] = own[in[i] & 7];
}
