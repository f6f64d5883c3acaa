// Indices that have passed a divergent loop or branch.
// RUN: %run-kernels %s

// LAUNCH: remainder global=64 uint[64] uint[1000] int=1000 int=64
// LAUNCH: remainder global=50 uint[50] uint[171] int=171 int=7
kernel void remainder(global uint *out, global const uint *in, int count, int step) {
  int at = get_global_id(0);
  uint sum = 0;
  for (; at + step < count; at += 2 * step)
    sum += in[at] * in[at + step];
  for (; at < count; at += step)
    sum += in[at];
  out[get_global_id(0)] = sum;
}

// Both ways compute the row's start, and it is used after the barrier.
// LAUNCH: rows global=96 local=48 uint[96] uint[7*48] int=7 int=48
kernel void rows(global uint *out, global const uint *in, int count, int width) {
  local uint first;
  uint sum = 0;
  for (int row = get_group_id(0); row < count; row += get_num_groups(0)) {
    if (get_local_id(0) == 0)
      first = in[row * width];
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += first ^ in[row * width + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = sum;
}
