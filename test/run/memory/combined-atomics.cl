// Atomics that the compiler combines across lanes, or gathers in a table, give the same totals.
// RUN: %run-kernels %s --also tile3x2

// LAUNCH: one_counter global=150x21 uint[3150]=0..99 uint[7]=0,5000000,4294967295,0,0,4294967295,0
kernel void one_counter(global const uint *data, global uint *totals) {
  uint value = data[get_global_linear_id()];
  if (value % 3 != 0) {
    atomic_add(totals, value);
    atomic_sub(totals + 1, value);
    atomic_and(totals + 2, ~(1u << value % 31));
    atomic_or(totals + 3, 1u << value % 29);
    atomic_xor(totals + 4, value * 2654435761u);
    atomic_min(totals + 5, value);
    atomic_max(totals + 6, value);
  }
}

// Every ticket is drawn exactly once, in whatever order.
// LAUNCH: tickets global=999 uint[2]=0,999 uint[999]=0
kernel void tickets(global uint *next, global uint *drawn) {
  if (get_global_id(0) % 5 != 2) {
    atomic_add(drawn + atomic_add(next, 1), 1);
    atomic_add(drawn + atomic_sub(next + 1, 1) - 1, 100);
  }
}

// More bins than the table has entries, so that totals displace each other.
// LAUNCH: histogram global=40000 uint[40000]=0..2999 uint[3000]=1
kernel void histogram(global const uint *data, global uint *bins) {
  uint value = data[get_global_id(0)];
  atomic_add(bins + value, value + 1);
}

// The addition cannot wait, since the work-item reads it back.
// LAUNCH: reads_back global=40000 uint[40000]=iota uint[40000]
kernel void reads_back(global uint *counts, global uint *seen) {
  size_t id = get_global_id(0);
  atomic_add(counts + id, 7);
  seen[id] = counts[id];
}

#define UPDATE(name, T, cell, value) \
  atomic_fetch_##name##_explicit((global atomic_##T *)(cell), value, memory_order_relaxed, memory_scope_device)

// LAUNCH: floats global=150x21 int[3150]=0..99 float[4]=5,5,1000,-1000 double[2]=0.5,0
kernel void floats(global const int *data, global float *singles, global double *doubles) {
  int value = data[get_global_linear_id()] - 40;
  if (value % 3 != 0) {
    UPDATE(add, float, singles, value);
    UPDATE(sub, float, singles + 1, value);
    UPDATE(min, float, singles + 2, value);
    UPDATE(max, float, singles + 3, value);
    UPDATE(add, double, doubles, value);
    UPDATE(max, double, doubles + 1, value);
  }
}

// Each addition is lost to rounding, although their sum would not be.
// LAUNCH: rounds_each global=999 float[2]=16777216,0
// EXPECT: @0 16777216 999
kernel void rounds_each(global float *sums) {
  UPDATE(add, float, sums, 0.5f);
  UPDATE(add, float, sums + 1, 1.0f);
}
