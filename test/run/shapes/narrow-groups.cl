// A group that is one work-item wide has its lanes along y, and one that is four wide has four lanes.
// RUN: %run-kernels %s

// LAUNCH: sums global=3x74x2 local=1x37x2 offset=5x9x0 uint[444] uint[300]
// LAUNCH: sums global=8x10x6 local=4x5x3 offset=5x9x0 uint[480] uint[300]
// LAUNCH: sums global=4x16x2 local=2x16x1 offset=5x9x0 uint[128] uint[300]
kernel void sums(global uint *out, global const uint *in) {
  uint own[3] = {get_global_id(0), get_global_id(1), get_local_linear_id()};
  for (size_t i = get_local_id(1); i < 300; i += get_local_size(1))
    own[in[i] % 3] += in[i] + get_local_id(0) + get_local_id(2);
  out[get_global_linear_id()] = own[0] - 3 * own[1] + work_group_reduce_add(own[2]);
}

// LAUNCH: products global=12x8 local=4x4 uint[96] uint[96]
// LAUNCH: products global=8x3 local=4x1 uint[24] uint[24]
kernel void products(global uint *out, global const uint *in) {
  local uint tile[4][4];
  uint x = get_local_id(0), y = get_local_id(1), own = tile[y][x] = in[get_global_linear_id()], sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 0; k < get_local_size(1); k++)
    sum += tile[y][k] * tile[k][x ^ 1];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (x < get_group_id(0) + 1)
    out[get_global_linear_id()] = sum + own;
}

// Lanes span the rows of these groups, and a group of one runs scalar code.
// LAUNCH: rounds global=4x16x16 local=2x8x8 offset=5x9x1 uint[1024] int=40
// LAUNCH: rounds global=14x6 local=7x3 uint[84] int=40
// LAUNCH: rounds global=8x16 local=8x8 uint[128] int=40
// LAUNCH: rounds global=3x2 local=1x1 uint[6] int=40
// LAUNCH: rounds global=34x2 local=17x1 uint[68] int=40
kernel void rounds(global uint *out, int count) {
  uint state = get_global_id(0) + 64 * get_global_id(1) + 4096 * get_global_id(2);
  for (int i = 0; i < count; i++)
    state = (state ^ state >> 7) * 2654435761u + get_local_id(0) + 8 * get_local_id(1) + 64 * get_local_id(2);
  out[get_global_linear_id()] = state;
}

// A kernel that reads no id in x has its lanes along y. In a wider group, a row's work-items all do the same.
// LAUNCH: columns global=3x42 local=1x21 uint2[126] uint2[126]
// LAUNCH: columns global=6x42 local=2x21 uint2[126] uint2[126]
// LAUNCH: columns global=3x42 local=1x1 uint2[126] uint2[126]
kernel void columns(global uint2 *out, global const uint2 *in) {
  local uint2 tile[21];
  size_t place = get_global_id(1) * 3 + get_group_id(0);
  uint2 own = tile[get_local_id(1)] = in[place];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[place] = own.yx * 3 + tile[get_local_size(1) - 1 - get_local_id(1)];
}
