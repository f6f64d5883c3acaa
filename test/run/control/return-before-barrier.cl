// Undefined, but common. Those who stay must neither hang nor skip their work.
// RUN: %run-kernels %s

// LAUNCH: bounds_check global=8 local=4 uint[6]=iota local[16] uint=6
// EXPECT: @0 10 11 12 13 54 55
// LAUNCH: bounds_check global=192 local=64 uint[101] local[256] uint=101
kernel void bounds_check(global uint *data, local uint *tile, uint count) {
  size_t gid = get_global_id(0);
  if (gid >= count)
    return;
  tile[get_local_id(0)] = data[gid] + 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[gid] += tile[0] * 10;
}

// The first and the last work-item are among those who leave, and others leave in each round.
// LAUNCH: leaving_in_rounds global=70 local=35 uint[70] local[140]
kernel void leaving_in_rounds(global uint *data, local uint *tile) {
  uint lid = get_local_id(0);
  for (uint round = 0; round < 9; round++) {
    if (lid % 17 == round)
      return;
    tile[lid] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    data[get_global_id(0)] += tile[16] + round;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

// LAUNCH: two_dimensions global=32x8 local=16x4 uint[21*6] uint=21 uint=6
kernel void two_dimensions(global uint *data, uint width, uint height) {
  local uint corner;
  size_t x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height)
    return;
  if (get_local_linear_id() == 0)
    corner = data[y * width + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[y * width + x] += corner;
}
