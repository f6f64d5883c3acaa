// RUN: %run-kernels %s

#define SIZE(size) __attribute__((intel_reqd_sub_group_size(size)))

// LAUNCH: scan4 global=6 local=6 int[6]=1,2,3,4,5,6 int[6]
// EXPECT: @0 1 3 6 10 5 11
// EXPECT: @1 2147483647 1 1 1 2147483647 5
SIZE(4) kernel void scan4(global int *sums, global int *least) {
  int value = sums[get_global_id(0)];
  sums[get_global_id(0)] = sub_group_scan_inclusive_add(value);
  least[get_global_id(0)] = sub_group_scan_exclusive_min(value);
}

// LAUNCH: votes8 global=14x6 local=7x3 uint[84]
SIZE(8) kernel void votes8(global uint *data) {
  uint value = data[get_global_linear_id()];
  data[get_global_linear_id()] = (sub_group_any(value % 8 == 0) != 0) +
                                 2 * (sub_group_all(value % 8 != 1) != 0) +
                                 4 * sub_group_ballot(value & 16).x;
}

// LAUNCH: reduce16 global=74 local=37 float[74] long[74]
SIZE(16) kernel void reduce16(global float *floats, global long *longs) {
  floats[get_global_id(0)] = sub_group_reduce_add(floats[get_global_id(0)]);
  longs[get_global_id(0)] = sub_group_reduce_max(longs[get_global_id(0)]);
}

// LAUNCH: scan_by_shuffles32 global=160 local=80 uint[160]
SIZE(32) kernel void scan_by_shuffles32(global uint *data) {
  uint value = data[get_global_id(0)];
  for (uint delta = 1; delta < 32; delta *= 2) {
    uint before = sub_group_shuffle_up(value, delta);
    if (get_sub_group_local_id() >= delta)
      value += before;
  }
  data[get_global_id(0)] = value;
}

// LAUNCH: wide64 global=200 local=100 uint[200] uint4[200]
SIZE(64) kernel void wide64(global uint *data, global uint4 *ballots) {
  uint value = data[get_global_id(0)];
  ballots[get_global_id(0)] = sub_group_ballot(value & 1);
  data[get_global_id(0)] = sub_group_scan_exclusive_add(value) + sub_group_broadcast(value, 35);
}
