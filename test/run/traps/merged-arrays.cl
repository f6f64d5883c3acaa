// LLVM 19 merges a private array with its copy of another type, but keeps the types of their accesses, and so drops
// the store. A kernel with a private array must reach LLVM's optimizer without type-based aliasing.
// RUN: %run-kernels %s

__attribute__((noinline)) uint half_of_changed(uint a, uint b, uint changed, uint wanted) {
  uint words[4] = {a, b, a + b, 5}, first[4];
  ushort second[8];
  __builtin_memcpy(first, words, sizeof first);
  first[changed] = first[changed] / 3 + 7;
  __builtin_memcpy(second, first, sizeof second);
  return second[wanted];
}

// LAUNCH: merged global=70 uint[70] uint[70]
kernel void merged(global const uint *in, global uint *out) {
  uint id = get_global_id(0);
  out[id] = half_of_changed(in[id], id, id % 4, in[id] % 8);
}
