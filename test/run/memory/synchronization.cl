// Work-items that synchronise through atomics or volatile memory see each other's writes, and may wait for
// earlier ones.
// RUN: %run-kernels %s

// Every work-item loads the same address, and each gets another value.
// LAUNCH: under_lock global=35 local=35 int[35]=0 int[1]=0 int[1]=0
kernel void under_lock(global int *taken, global int *next, global int *lock) {
  while (atomic_xchg(lock, 1)) {
  }
  int mine = *next;
  *next = mine + 1;
  atomic_xchg(lock, 0);
  barrier(CLK_GLOBAL_MEM_FENCE);
  atomic_inc(&taken[mine]);
}

// LAUNCH: under_local_lock global=70 local=35 int[70]=0
kernel void under_local_lock(global int *taken) {
  local atomic_int lock;
  local int next;
  if (get_local_id(0) == 0) {
    atomic_init(&lock, 0);
    next = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  while (atomic_exchange_explicit(&lock, 1, memory_order_acquire, memory_scope_work_group)) {
  }
  int mine = next++;
  atomic_store_explicit(&lock, 0, memory_order_release, memory_scope_work_group);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&taken[get_group_id(0) * 35 + mine]);
}

// The kernel reads only global ids, and waits for the last work-item of the group to its left.
// LAUNCH: for_earlier_group global=32x8 local=4x4 order=linear int[256]=0
kernel void for_earlier_group(global int *steps) {
  size_t x = get_global_id(0), y = get_global_id(1);
  int before = 0;
  if (x >= 4)
    while (!(before = atomic_or(&steps[(y | 3) * 32 + x / 4 * 4 - 1], 0))) {
    }
  atomic_xchg(&steps[y * 32 + x], before + 1);
}

#define PASS_ON(seen) atomic_xchg(&flags[get_global_id(0) + 1], 1); out[get_global_id(0)] = seen;

// LAUNCH: bounded global=16 local=1 threads=1 int[16] int[17]=1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0 int=1000
// LAUNCH: bounded global=16 local=16 threads=1 int[16] int[17]=1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0 int=1000
kernel void bounded(global int *out, global int *flags, int tries) {
  int seen = 0;
  for (int k = 0; k < tries && !seen; k++)
    seen = atomic_add(&flags[get_global_id(0)], 0);
  PASS_ON(seen)
}

// No branch depends on what it reads.
// LAUNCH: never_stops_early global=16 local=1 threads=1 int[16] int[17]=1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0 int=50
kernel void never_stops_early(global int *out, volatile global int *flags, int tries) {
  int seen = 0;
  for (int k = 0; k < tries; k++)
    seen |= flags[get_global_id(0)];
  PASS_ON(seen)
}

// Clang unrolls this loop.
// LAUNCH: few_tries global=16 local=1 threads=1 int[16] int[17]=1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0
kernel void few_tries(global int *out, global int *flags) {
  int seen = 0;
#pragma unroll
  for (int k = 0; k < 3; k++)
    seen |= atomic_or(&flags[get_global_id(0)], 0);
  PASS_ON(seen)
}

// Five regions meet while the lock is held, where ncpu would otherwise add a cut.
#define HOLDS_LOCK(name, meeting)                                                                  \
  kernel void name(global int *out, global int *total, global int *lock, int a, int b, int c, int d) { \
    if (a) { meeting; out[get_global_id(0)] += 1; }                                                \
    if (b) { meeting; out[get_global_id(0)] += 2; }                                                \
    if (c) { meeting; out[get_global_id(0)] += 3; }                                                \
    if (d) { meeting; while (atomic_xchg(lock, 1)) {} *total += 2; }                               \
    else { while (atomic_cmpxchg(lock, 0, 1)) {} }                                                 \
    *total += 1;                                                                                   \
    atomic_xchg(lock, 0);                                                                          \
  }
// LAUNCH: held_in_group global=8 local=8 int[8]=0 int[1]=0 int[1]=0 int=0 int=1 int=0 int=0
HOLDS_LOCK(held_in_group, barrier(CLK_GLOBAL_MEM_FENCE))
// LAUNCH: held_in_sub_group global=4 local=4 int[4]=0 int[1]=0 int[1]=0 int=0 int=1 int=0 int=0
HOLDS_LOCK(held_in_sub_group, out[get_global_id(0)] += sub_group_reduce_add(1))

// The address moves on only when its flag has been seen.
// LAUNCH: looks_back global=16 local=1 threads=1 int[16] int[17]=1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0 int=100
kernel void looks_back(global int *out, global int *flags, int tries) {
  int seen = 0;
  for (int k = 0; k < tries; k++)
    if (seen <= get_global_id(0) && atomic_or(&flags[seen], 0))
      seen++;
  PASS_ON(seen)
}
