// RUN: %run-kernels %s

// LAUNCH: histogram global=1000 local=200 uchar[1000] uint[7]=0
kernel void histogram(global const uchar *in, global uint *bins) {
  local uint own[7];
  size_t lid = get_local_id(0);
  if (lid < 7)
    own[lid] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&own[in[get_global_id(0)] % 7]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid < 7)
    atomic_add(&bins[lid], own[lid]);
}

// Address and operand are uniform, yet each active lane gets a ticket of its own.
// LAUNCH: tickets global=150x5 uint[1]=0 uint[750]=0 uint[750]
kernel void tickets(global uint *counter, global uint *taken, global const uint *wanted) {
  if (wanted[get_global_linear_id()] % 3)
    atomic_inc(&taken[atomic_inc(counter)]);
}

// A lane that holds the lock must get to release it while its neighbours spin.
// LAUNCH: spin_lock global=70 local=35 uint[1]=0 uint[1]=0
// EXPECT: @1 2415
kernel void spin_lock(global uint *lock, volatile global uint *sum) {
  while (atomic_cmpxchg(lock, 0, 1) != 0) {
  }
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  *sum += get_global_id(0);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_xchg(lock, 0);
}

// Each group waits for the one before it.
// LAUNCH: look_back global=48 local=8 uint[7]=1,0,0,0,0,0,0
// EXPECT: @0 1 2 4 8 16 32 64
kernel void look_back(global uint *totals) {
  if (get_local_id(0) == 0) {
    uint before;
    while ((before = atomic_or(&totals[get_group_id(0)], 0)) == 0) {
    }
    atomic_xchg(&totals[get_group_id(0) + 1], before * 2);
  }
}
