// A rare call with short vectors leaves the caller's long ones whole. Here those hold 64-bit indices.
// RUN: %run-kernels %s
// RUN: %run-kernels %s --only scalar,tile3x2,tile8x1

// LAUNCH: large_angles global=64x24 local=32x8 tolerance=1e-5 uint=1398424428 uint[3072] uint[6] local[1024] float[1536] int=1 uint[4096]
__attribute__((intel_reqd_sub_group_size(4)))
kernel void large_angles(uint b, global uint *out0, global uint *carries1, local uint *memory2, global float *records12, int number13, global const uint *in14) {
  long x = get_global_id(0);
  long w = get_global_size(0);
  long y = get_global_id(1);
  long h = get_global_size(1);
  long z = 0;
  long d = 1;
  long i = (z * h + y) * w + x;
  long n = w * h * d;
  long lid = get_local_linear_id();
  global uint *carry = carries1 + (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
  bool is_owner = lid == 0;
  if (is_owner) *carry = b;
  local uint *tile = memory2;
  tile[lid] = i * 2654435761u;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint v6 = (uint)1;
  {
    uint seed = in14[(((long)get_local_id(0) + ((long)lid * 8)) ^ number13) - (0)];
    float v = (float)(char)(seed % 40000);
    records12[i] = cos(v * v * v);
  }
  {
    uint got = sub_group_shuffle_xor((uchar)1, 2);
    if ((get_sub_group_local_id() ^ 2) < get_sub_group_size()) v6 += got;
  }
  uint result = 0;
  out0[(1) * n + i] = result;
}

// So does one with vectors too long to be returned in registers.
// LAUNCH: long_results global=128 local=64 tolerance=1e-12 double[128]=1.5,2.5,0,3.5,4.5,5.5,6.5 double[128]=1..9
__attribute__((intel_reqd_sub_group_size(32)))
kernel void long_results(global const double *in, global double *data) {
  int i = get_global_id(0);
  double kept = data[i] * data[i] + 1, logarithm = log(in[i]);
  data[i] = (logarithm < -5 ? -5 : logarithm) + kept + sub_group_broadcast(kept, 1);
}

// LAUNCH: specials global=77 tolerance=1e-5 float[77]=1.5,0,80,-3,1e-40,2,-200 float[77]=1..9
kernel void specials(global const float *in, global float *data) {
  int i = get_global_id(0);
  float x = in[i], kept = data[i] * data[i] + 1;
  data[i] = fmax(log(x), -99) + kept + fmin(exp(x) * 1e-34f, 9) * kept + fmax(pow(x, 0.25f), -1);
}

// One test serves all vectors of a tile, and only one of them has a rare argument.
// LAUNCH: one_in_tile global=128x8 tolerance=1e-5 float[1024] int=421
kernel void one_in_tile(global float *out, int odd_one) {
  int i = get_global_id(1) * 128 + get_global_id(0);
  out[i] = sin(i == odd_one ? 0x1p70f : i) + log(i == odd_one + 100 ? 0x1p-140f : i + 1.0f);
}
