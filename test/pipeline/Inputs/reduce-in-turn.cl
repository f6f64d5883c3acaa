kernel void reduce(global const uint *values, global uint *restrict sums, local uint *unused) {
  local uint sum;
  sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t turn = 0; turn < get_local_size(0); ++turn) {
    if (turn == get_local_id(0))
      sum += values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (get_local_id(0) == 0)
    sums[get_group_id(0)] = sum;
}
