#define LOAD(flag) atomic_load_explicit(flag, memory_order_acquire, memory_scope_device)

// Says that it has started, and then waits for its host.
kernel void hold(global atomic_int *flags) {
  atomic_store(flags, 1);
  while (!LOAD(flags + 1)) {
  }
}

// Each group waits for the one before.
kernel void chain(global atomic_int *counts) {
  size_t group = get_group_id(0);
  int before = 0;
  if (group > 0)
    while (!(before = LOAD(counts + group - 1))) {
    }
  atomic_store(counts + group, before + 1);
}

__attribute__((noinline, cold)) int descend(global int *data, int depth) {
  volatile int frame[256];
  frame[depth % 256] = depth;
  return depth == 0 ? *data : descend(data, depth - 1) + (frame[depth % 256] == depth);
}

// It needs a kilobyte of stack for each level.
kernel void deep(global int *data, int depth) { data[get_global_id(0)] = descend(data + get_global_id(0), depth); }

kernel void add(global int *data, int value) { data[get_global_id(0)] += value; }

// Says that it has started and that it has finished. It waits for nothing, and takes about a second for 2^29 steps.
kernel void stir(global atomic_int *flags, int steps) {
  atomic_store(flags, 1);
  uint value = 1;
  for (int step = 0; step < steps; ++step)
    value = (value ^ value >> 7) * 5 + 1;
  atomic_store(flags + 1, value | 1);
}
