// Threading the second branch through the first would give each arm its own copy of the barrier.
// RUN: %run-kernels %s --also check

// LAUNCH: exchange global=40 local=20 uint[40] uint[40]
kernel void exchange(global uint *data, global uint *firsts) {
  local uint tile[20];
  size_t lid = get_local_id(0), gid = get_global_id(0);
  tile[lid] = data[gid];
  if (lid < 7)
    firsts[gid] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&tile[lid], lid);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid < 7)
    firsts[gid] = tile[19 - lid];
}

// LAUNCH: collective global=32 local=16 uint[32] uint[32]
__attribute__((intel_reqd_sub_group_size(8))) kernel void collective(global uint *data,
                                                                     global uint *firsts) {
  size_t gid = get_global_id(0);
  global uint *own = data + gid;
  bool is_odd = *own & 1;
  if (is_odd)
    firsts[gid] = 1;
  *own = sub_group_reduce_add(*own);
  if (is_odd)
    firsts[gid] += 2;
}

// With two barriers in place of one, the sub-groups would fall out of step in the loop.
// LAUNCH: in_a_loop global=32 local=32 uint[32] uint[32] uint[32] int=9
__attribute__((intel_reqd_sub_group_size(16))) kernel void
in_a_loop(global uint *sums, global uint *before, global uint *after, int rounds) {
  size_t id = get_global_id(0);
  uint sum = 0;
  for (int round = 0; round < rounds; round++) {
    sum += sub_group_shuffle_xor((uint)id + round, 1);
    if (id % 5 == 2)
      before[id]++;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id % 5 == 2)
      after[id]++;
  }
  sums[id] = sum;
}
