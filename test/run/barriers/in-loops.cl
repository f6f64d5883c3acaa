// RUN: %run-kernels %s

#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

// LAUNCH: tree_sum global=16 local=8 int[16]=iota int[2]=0 local[32]
// EXPECT: @1 28 92
// LAUNCH: tree_sum global=768 local=256 int[768]=0..1000 int[3]=0 local[1024]
kernel void tree_sum(global const int *in, global int *sums, local int *tile) {
  size_t lid = get_local_id(0);
  tile[lid] = in[get_global_id(0)];
  for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    SYNC;
    if (lid < stride)
      tile[lid] += tile[lid + stride];
  }
  if (lid == 0)
    sums[get_group_id(0)] = tile[0];
}

// LAUNCH: nested global=74 local=37 uint[74] local[148] int=4
// LAUNCH: nested global=3 local=1 uint[3] local[4] int=3
// LAUNCH: nested global=74 local=37 uint[74] local[148] int=0
kernel void nested(global uint *data, local uint *tile, int rounds) {
  uint lid = get_local_id(0), size = get_local_size(0), value = data[get_global_id(0)];
  for (int outer = 0; outer < rounds; outer++) {
    for (int inner = 0; inner < outer; inner++) {
      tile[lid] = value;
      SYNC;
      value = value * 3 + tile[(lid + inner + 1) % size];
      SYNC;
    }
    value ^= outer;
  }
  data[get_global_id(0)] = value + 1;
}

// Groups leave by different exits, on values that are uniform only because all read one address.
// LAUNCH: several_exits global=400 local=20 uint[400] local[80]
kernel void several_exits(global uint *data, local uint *tile) {
  uint lid = get_local_id(0), value = data[get_global_id(0)], round = 0;
  for (; round < 5; round++) {
    tile[lid] = value;
    SYNC;
    uint vote = tile[round] % 8;
    if (vote == 0)
      break;
    if (vote == 1) {
      data[get_global_id(0)] = tile[19 - lid];
      return;
    }
    value += tile[19 - lid];
    SYNC;
    if (vote == 2)
      goto skip;
    if (vote == 3)
      continue;
    value *= 5;
  }
  value += 1000;
skip:
  data[get_global_id(0)] = value + round;
}
