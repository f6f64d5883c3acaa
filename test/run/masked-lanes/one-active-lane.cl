// The required size makes the mask a constant with one lane. LLVM stored that lane without truncating it.
// RUN: %run-kernels %s --only default,width4,width8

// LAUNCH: truncates global=3 local=1 uint[3] ushort[3] int=1 ushort[2]
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void truncates(global uint *words, global ushort *out, int last, global const ushort *in) {
  size_t i = get_global_id(0);
  local uint tile[1];
  tile[get_local_id(0)] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = 1u >> in[min((int)i, last)];
  words[i] = 0;
}
