// RUN: %run-kernels %s %S/Inputs/rotate.cl

uint rotate_in_another_file(local uint *tile, uint value, uint by);

__attribute__((noinline)) static uint reverse(local uint *tile, uint value) {
  tile[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = tile[get_local_size(0) - 1 - get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

__attribute__((noinline)) static void mix_twice(local uint *tile, uint *value) {
  for (int i = 0; i < 2; i++)
    *value = *value * 7 + reverse(tile, *value);
}

// LAUNCH: shared_helper global=42 local=21 uint[42] local[84]
kernel void shared_helper(global uint *data, local uint *tile) {
  uint value = reverse(tile, data[get_global_id(0)]);
  mix_twice(tile, &value);
  data[get_global_id(0)] = value;
}

// LAUNCH: other_file global=8 local=4 uint[8]=iota local[16]
// EXPECT: @0 0 3 2 1 4 7 6 5
// LAUNCH: other_file global=100 local=50 uint[100] local[200]
kernel void other_file(global uint *data, local uint *tile) {
  data[get_global_id(0)] = reverse(tile, rotate_in_another_file(tile, data[get_global_id(0)], 1));
}

// LAUNCH: calls_a_kernel global=42 local=21 uint[42] local[84]
kernel void calls_a_kernel(global uint *data, local uint *tile) {
  data[get_global_id(0)] += 5;
  other_file(data, tile);
}
