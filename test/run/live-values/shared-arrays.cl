// The values of one variable share an array across barriers, unless two of them are live at once.
// RUN: %run-kernels %s

// LAUNCH: sometimes global=80 local=40 uint[80] local[160] int=9
kernel void sometimes(global uint *data, local uint *tile, int rounds) {
  uint own = get_local_id(0), first = data[get_global_id(0)], second = own;
  for (int round = 0; round < rounds; round++) {
    tile[own] = first;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < 5 * round)
      for (int step = 0; step < round % 3; step++)
        first = first * 3 + second, second ^= tile[(own + step + 1) % 40];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  data[get_global_id(0)] = first + second;
}

// The variables change places, and the one from the round before outlives the loop.
// LAUNCH: swapped global=80 local=40 uint[80] local[160] int=7
kernel void swapped(global uint *data, local uint *tile, int rounds) {
  uint own = get_local_id(0), one = data[get_global_id(0)], other = own, before = 0;
  for (int round = 0; round < rounds; round++) {
    tile[own] = one;
    barrier(CLK_LOCAL_MEM_FENCE);
    before = one;
    if (tile[39 - own] & 4) {
      one = other + tile[(own + 1) % 40];
      other = before;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = one * 7 + other * 3 + before;
}

// An update is taken back after a barrier.
// LAUNCH: undone global=80 local=40 uint[80] local[160] int=6
kernel void undone(global uint *data, local uint *tile, int rounds) {
  uint own = get_local_id(0), value = data[get_global_id(0)];
  for (int round = 0; round < rounds; round++) {
    uint old = value;
    if (value % 3)
      value = value * 5 + data[get_global_id(0)];
    tile[own] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (tile[39 - own] & 8)
      value = old, data[get_global_id(0)]++;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  data[get_global_id(0)] += value;
}
