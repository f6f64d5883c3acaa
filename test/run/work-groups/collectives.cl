// RUN: %run-kernels %s

// LAUNCH: scans global=6 local=3 int[6]=3,1,2,-4,6,5 int[6]
// EXPECT: @0 3 4 6 -4 2 7
// EXPECT: @1 -2147483648 3 3 -2147483648 -4 6
// LAUNCH: scans global=38x6x4 local=19x3x2 int[912]=-999..999 int[912]
kernel void scans(global int *sums, global int *greatest) {
  int value = sums[get_global_linear_id()];
  sums[get_global_linear_id()] = work_group_scan_inclusive_add(value);
  greatest[get_global_linear_id()] = work_group_scan_exclusive_max(value);
}

// LAUNCH: normalise global=400 local=200 float[400]
// LAUNCH: normalise global=2 local=1 float[2]
kernel void normalise(global float *data) {
  float value = data[get_global_id(0)];
  float least = work_group_reduce_min(value);
  data[get_global_id(0)] = (value - least) / (work_group_reduce_add(value - least) + 1);
}

// LAUNCH: broadcasts global=14x6x4 local=7x3x2 ulong[336] uint=5
kernel void broadcasts(global ulong *data, uint x) {
  ulong value = data[get_global_linear_id()];
  data[get_global_linear_id()] = work_group_broadcast(value, x, 1, get_group_id(0)) - value;
}

// Each round must start from a fresh accumulator.
// LAUNCH: in_a_loop global=111 local=37 uint[111]=0..100000
kernel void in_a_loop(global uint *data) {
  uint value = data[get_global_id(0)], total = 0;
  while (work_group_any(value > 9)) {
    total += work_group_reduce_add(value) + (work_group_all(value > 99) != 0);
    value /= 7 + get_group_id(0);
  }
  data[get_global_id(0)] = total + value;
}
