// RUN: %run-kernels %s

#define SIZE(size) __attribute__((intel_reqd_sub_group_size(size)))

// Each sub-group loops its own number of times, and all meet again at the group's barrier.
// LAUNCH: own_trip_counts global=90 local=45 uint[90] local[180]
SIZE(8) kernel void own_trip_counts(global uint *data, local uint *tile) {
  uint value = data[get_global_id(0)], rounds = 0;
  while (sub_group_reduce_max(value) % 3 != 0 && rounds < 6)
    value += sub_group_scan_inclusive_add(value) + rounds++;
  tile[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_sub_group_id() % 2)
    value = sub_group_broadcast(tile[44 - get_local_id(0)], 1);
  else if (get_sub_group_id() == 2)
    return;
  data[get_global_id(0)] = value + rounds;
}

// LAUNCH: sub_group_barriers global=80 local=40 uint[80] local[160]
SIZE(16) kernel void sub_group_barriers(global uint *data, local uint *tile) {
  local uint *own = tile + get_sub_group_id() * 16;
  uint lane = get_sub_group_local_id(), value = data[get_global_id(0)];
  for (uint round = 0; round <= get_sub_group_id(); round++) {
    own[lane] = value;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    value = value * 3 + own[(lane + 1) % get_sub_group_size()];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  }
  data[get_global_id(0)] = value;
}

// The second stage of a reduction, which only the first sub-group runs.
// LAUNCH: two_stages global=400 local=200 uint[400] uint[2]
SIZE(32) kernel void two_stages(global const uint *data, global uint *sums) {
  local uint partial[7];
  uint lane = get_sub_group_local_id(), sum = sub_group_reduce_add(data[get_global_id(0)]);
  if (lane == 0)
    partial[get_sub_group_id()] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_sub_group_id() == 0) {
    sum = sub_group_reduce_add(lane < 7 ? partial[lane] : 0);
    if (lane == 0)
      sums[get_group_id(0)] = sum;
  }
}
