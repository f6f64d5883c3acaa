// A kernel with this many regions has each in a function of its own.
// RUN: %run-kernels %s --only default,scalar,debug-O0

#define PASS_ON                          \
  tile[lid] = value;                     \
  barrier(CLK_LOCAL_MEM_FENCE);          \
  value = value * 3 + tile[(lid + round++) % size]; \
  barrier(CLK_LOCAL_MEM_FENCE);
#define FIVE_TIMES(step) step step step step step

// LAUNCH: in_a_row global=140x2 local=70x1 uint[280] local[280] uint=3
kernel void in_a_row(global uint *data, local uint *tile, uint round) {
  uint lid = get_local_id(0), size = get_local_size(0), value = data[get_global_linear_id()];
  FIVE_TIMES(PASS_ON PASS_ON)
  data[get_global_linear_id()] = value;
}

// Each region would hold the rest of the kernel, were it not cut again.
// LAUNCH: each_optional global=140 local=70 uint[140] local[280] uint=3 uint=725
kernel void each_optional(global uint *data, local uint *tile, uint round, uint wanted) {
  uint lid = get_local_id(0), size = get_local_size(0), value = data[get_global_id(0)];
#define MAYBE if (wanted & 1) { PASS_ON } wanted >>= 1; data[get_global_id(0)] ^= value;
  FIVE_TIMES(MAYBE MAYBE)
}
