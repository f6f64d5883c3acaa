// A non-uniform operation acts on the work-items that reach it.
// RUN: %run-kernels %s

#define SIZE(size) __attribute__((intel_reqd_sub_group_size(size)))

// LAUNCH: both_arms global=6 local=6 uint[6]=1,2,3,4,5,6
// EXPECT: @0 14 12 14 16 15 16
// LAUNCH: both_arms global=42 local=21 uint[42]
SIZE(4) kernel void both_arms(global uint *data) {
  uint value = data[get_global_id(0)];
  if (value & 1)
    value = sub_group_non_uniform_reduce_add(value);
  else
    value = sub_group_non_uniform_scan_inclusive_add(value);
  data[get_global_id(0)] = value + 10;
}

// All must have joined again for the last reduction.
// LAUNCH: nested_then_all global=74 local=37 uint[74] uint[74]
SIZE(16) kernel void nested_then_all(global uint *data, global uint *masks) {
  uint value = data[get_global_id(0)];
  if (value & 1) {
    masks[get_global_id(0)] = sub_group_ballot(1).x;
    if (value & 2)
      value = sub_group_broadcast_first(value) + (sub_group_elect() != 0);
    value ^= sub_group_non_uniform_reduce_max(value);
  }
  data[get_global_id(0)] = value + sub_group_reduce_add(value);
}

// LAUNCH: thinning_loop global=100 local=50 uint[100]=0..6
SIZE(32) kernel void thinning_loop(global uint *data) {
  uint rounds = data[get_global_id(0)], seen = 0;
  for (uint i = 0; i < rounds; i++)
    seen = seen * 33 + sub_group_non_uniform_reduce_add(1u);
  data[get_global_id(0)] = seen;
}
