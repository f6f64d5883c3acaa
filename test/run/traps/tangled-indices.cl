// An index with exponentially many paths to its parts is not followed along all of them.
// RUN: %run-kernels %s --only default,scalar

// LAUNCH: products global=64 int[66] uchar[32]=1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,2
kernel void products(global int *out, global const uchar *factors) {
  ulong size = 1;
#pragma unroll
  for (int j = 0; j < 32; j++) size *= factors[j];
  out[size + get_global_id(0)] = 7;
}

#define FOUR(at) (f[at] ? a : b) + (f[at + 1] ? a : b) + (f[at + 2] ? a : b) + (f[at + 3] ? a : b)
#define SUM(at) FOUR(at) + FOUR(at + 4) + FOUR(at + 8) + FOUR(at + 12)
#define MIX(at) c = SUM(at), b = SUM(at + 16), a = c

// LAUNCH: choices global=64 local=64 int[64] int[64]=1..9 int[200]=0,0,0,0,1 int=3
kernel void choices(global int *out, global const int *in, global const int *f, int count) {
  local int tile[64];
  int own = get_local_id(0), sum = 0;
  for (int step = 0; step < count; step++) {
    int a = f[step], b = f[step + 1], c;
    MIX(0), MIX(32), MIX(64), MIX(96), MIX(128);
    tile[own] = in[a + own];
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += tile[63 - own];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[own] = sum;
}
