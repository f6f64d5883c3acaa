// Atomics on consecutive addresses are made for several lanes at once, at any alignment and under any mask.
// RUN: %run-kernels %s

// Neighbouring work-items, and so neighbouring threads, update the same cells.
// LAUNCH: windows global=4099 float[4104]=0..9 double[4104]=0..9 uint[4104] int=0
// LAUNCH: windows global=37 float[45]=0..9 double[45]=0..9 uint[45] int=3
kernel void windows(global atomic_float *floats, global atomic_double *doubles, global atomic_uint *words, int first) {
  int i = get_global_id(0);
  for (int at = first + i; at < first + i + 5; at++)
    if ((i ^ at) % 7 != 3) {
      atomic_fetch_add_explicit(floats + at, i % 5, memory_order_relaxed);
      atomic_fetch_sub_explicit(doubles + at, at % 3, memory_order_acq_rel);
      atomic_fetch_max_explicit(words + at, i * 2654435761u, memory_order_relaxed);
    }
}

// Each work-item gets the old value of its own cell. An index that wraps is no run.
// LAUNCH: old_values global=70x3 uint[300] ulong[300] ulong[210] uchar=1
// LAUNCH: old_values global=70x3 uint[300] ulong[300] ulong[210] uchar=203
kernel void old_values(global uint *words, global ulong *longs, global ulong *out, uchar first) {
  int i = get_global_id(1) * 70 + get_global_id(0);
  uchar at = first + i;
  out[i] = atomic_sub(words + at, i);
  if (i % 3)
    out[i] += atom_xor(longs + at, out[i] << 20);
}

// LAUNCH: in_local_memory global=120 local=40 int[120] local[176]
kernel void in_local_memory(global int *data, local int *cells) {
  int own = get_local_id(0), value = data[get_global_id(0)];
  cells[own] = own;
  if (own < 4)
    cells[40 + own] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int step = 0; step < 4; step++)
    if (value >> step & 1)
      atomic_sub(cells + own + step, value % 1000);
  barrier(CLK_LOCAL_MEM_FENCE);
  int old = atomic_min(cells + own, value);
  data[get_global_id(0)] = old ^ cells[own];
}
