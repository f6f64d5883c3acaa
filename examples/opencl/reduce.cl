// Each work-group adds up its part of `values` in local memory, halving the work at each barrier.
kernel void reduce(global const uint *values, global uint *sums, local uint *partial) {
  size_t item = get_local_id(0);
  partial[item] = values[get_global_id(0)];
  for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < stride)
      partial[item] += partial[item + stride];
  }
  if (item == 0)
    sums[get_group_id(0)] = partial[0];
}
