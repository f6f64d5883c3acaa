// A path that would end the process leaves the barriers after it as they are.
// RUN: %run-kernels %s

// LAUNCH: checked global=150 local=75 uint[150]=1..99 local[300] int=3
kernel void checked(global uint *data, local uint *tile, int rounds) {
  uint value = data[get_global_id(0)];
  for (int round = 0; round < rounds; round++) {
    if (value == 0 || data[get_global_id(0)] > 100)
      __builtin_trap();
    tile[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value += tile[get_local_size(0) - 1 - get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  data[get_global_id(0)] = value;
}
