// RUN: %run-kernels %s

#define SYNC barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// Recomputing `slot` after the barrier is right only with the counter as it was before.
// LAUNCH: counter_plus_id global=46 local=23 uint[46] local[256] int=5
kernel void counter_plus_id(global uint *data, local uint *tile, int rounds) {
  uint lid = get_local_id(0), sum = data[get_global_id(0)], slot = 0;
  for (int i = 0; i < rounds;) {
    uint previous = slot;
    slot = i + lid;
    tile[slot] = sum;
    i++;
    SYNC;
    sum += tile[i - 1 + 22 - lid] * slot + previous;
    SYNC;
  }
  data[get_global_id(0)] = sum + slot;
}

// A load is not cheap to repeat: the memory has changed by then.
// LAUNCH: overwritten_source global=70 local=35 uint[70] uint[2]
kernel void overwritten_source(global uint *data, global uint *per_group) {
  uint own = data[get_global_id(0)], shared = per_group[get_group_id(0)];
  SYNC;
  data[get_global_id(0)] = 0;
  if (get_local_id(0) == 3)
    per_group[get_group_id(0)] = own;
  SYNC;
  data[get_global_id(0)] += own * shared + per_group[get_group_id(0)];
}

// Uniform values are kept once, so no work-item may see the update that an earlier one made.
// LAUNCH: uniform_swap global=12x10 local=6x5 uint[120] int=7
kernel void uniform_swap(global uint *data, int rounds) {
  uint a = get_group_id(0), b = get_group_id(1) + 1;
  for (int i = 0; i < rounds; i++) {
    data[get_global_linear_id()] = data[get_global_linear_id()] * 3 + a;
    uint next = a + b;
    a = b;
    b = next;
    SYNC;
  }
}

// LAUNCH: mixed_types global=66 local=33 uint[66] uint[66]
kernel void mixed_types(global uint *first, global uint *second) {
  size_t gid = get_global_id(0);
  uint seed = first[gid];
  bool flag = seed % 3 == 0;
  uchar byte = seed >> 3;
  double wide = seed * 0.5;
  uint3 triple = (uint3)(seed, seed >> 8, seed >> 16);
  global uint *target = seed & 1 ? first + gid : second + gid;
  first[gid] = 1;
  SYNC;
  triple *= triple.zxy + first[gid];
  SYNC;
  *target = (flag ? byte : (uint)wide) + triple.x + triple.y + triple.z;
}
