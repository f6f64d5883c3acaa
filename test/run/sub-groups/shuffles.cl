// RUN: %run-kernels %s

#define SIZE(size) __attribute__((intel_reqd_sub_group_size(size)))

// LAUNCH: bytes global=150 local=75 uchar[150]
SIZE(32) kernel void bytes(global uchar *data) {
  uchar value = data[get_global_id(0)];
  data[get_global_id(0)] = sub_group_shuffle(value, value % get_sub_group_size());
}

__attribute__((overloadable, convergent)) float4 intel_sub_group_shuffle(float4, uint);

// LAUNCH: vectors global=42 local=21 float4[42] uint[42]
SIZE(8) kernel void vectors(global float4 *data, global const uint *sources) {
  uint source = sources[get_global_id(0)] % get_sub_group_size();
  data[get_global_id(0)] = intel_sub_group_shuffle(data[get_global_id(0)], source);
}

// LAUNCH: butterfly global=16x4 local=8x4 double[64]
SIZE(16) kernel void butterfly(global double *data) {
  double value = data[get_global_linear_id()];
  for (uint mask = 8; mask > 0; mask /= 2)
    value = value * 2 + sub_group_shuffle_xor(value, mask);
  data[get_global_linear_id()] = value;
}

// LAUNCH: downwards global=6 local=6 long[6]=10,11,12,13,14,15
// EXPECT: @0 11 12 13 13 15 15
SIZE(4) kernel void downwards(global long *data) {
  long next = sub_group_shuffle_down(data[get_global_id(0)], 1);
  if (get_sub_group_local_id() + 1 < get_sub_group_size())
    data[get_global_id(0)] = next;
}
