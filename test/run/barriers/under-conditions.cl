// RUN: %run-kernels %s

#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

// LAUNCH: on_argument global=70 local=35 uint[70] local[140] int=0
// LAUNCH: on_argument global=70 local=35 uint[70] local[140] int=1
kernel void on_argument(global uint *data, local uint *tile, int exchange) {
  size_t lid = get_local_id(0);
  uint value = data[get_global_id(0)] + 1;
  if (exchange) {
    tile[lid] = value;
    SYNC;
    value -= tile[get_local_size(0) - 1 - lid];
  }
  data[get_global_id(0)] = value;
}

// LAUNCH: on_group_id global=14x9 local=7x3 uint[14*9]
kernel void on_group_id(global uint *data) {
  local uint tile[21];
  size_t lid = get_local_linear_id();
  uint value = tile[lid] = data[get_global_linear_id()];
  switch (get_group_id(0) + get_group_id(1)) {
  case 0:
    SYNC;
    value += tile[20 - lid];
    break;
  case 1:
    SYNC;
    value ^= tile[(lid + 1) % 21];
    SYNC;
    tile[lid] = value;
    // falls through
  case 2:
    SYNC;
    value -= tile[0];
    break;
  }
  data[get_global_linear_id()] = value + 1;
}

// The paths that trap, never return or are unreachable are not taken, but must be compiled.
// LAUNCH: dead_ends global=38 local=19 uint[38] local[76] int=0
kernel void dead_ends(global uint *data, local uint *tile, int path) {
  size_t lid = get_local_id(0);
  tile[lid] = data[get_global_id(0)];
  if (path == 1) {
    SYNC;
    __builtin_trap();
  }
  if (path == 2)
    for (;;) {
      SYNC;
      data[lid]++;
    }
  SYNC;
  if (lid > 1000)
    __builtin_unreachable();
  if (lid == path + 500)
    __builtin_trap();
  data[get_global_id(0)] = tile[18 - lid];
}

// Only compiled: it has no return at all.
kernel void never_returns(volatile global uint *data) {
  for (;;) {
    data[get_global_id(0)]++;
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

// LAUNCH: back_to_back global=4x6x4 local=2x3x4 uint[96]
kernel void back_to_back(global uint *data) {
  SYNC;
  size_t id = get_global_linear_id();
  uint neighbour = data[id ^ 1];
  barrier(CLK_GLOBAL_MEM_FENCE);
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[id] = neighbour;
  SYNC;
}
