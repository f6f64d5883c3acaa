// The store is contiguous only in tiles that pass a test, so only they may stream it.
// RUN: %run-kernels %s

// LAUNCH: after_a_guard global=192 local=64 uint[192] ulong[192] ulong[574] {int=100} int=99
struct Box {
  int value;
};

kernel void after_a_guard(global uint *zeros, global ulong *out, global const ulong *in,
                          struct Box period, int bound) {
  local uint tile[64];
  int i = get_global_id(0);
  tile[get_local_id(0)] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (bound <= (int)((uint)i % period.value))
    out[i] = in[i + i * 2];
  zeros[i] = 0;
}
