// A lock that one helper takes and another releases must not deadlock the lanes of a vector.
// RUN: %run-kernels %s --only default,width16

__attribute__((noinline, cold)) void acquire(global uint *lock) {
  while (atomic_cmpxchg(lock, 0, 1) != 0) {
  }
}

__attribute__((noinline, cold)) void release(global uint *lock) { atomic_xchg(lock, 0); }

// LAUNCH: counts global=40 local=40 uint[1]=0 uint[1]=0
kernel void counts(global uint *lock, volatile global uint *count) {
  acquire(lock);
  *count += get_global_id(0);
  release(lock);
}
