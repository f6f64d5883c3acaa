// A helper's arrays may be larger than the stack of the thread that launches the kernel.
// RUN: %run-kernels %s --only default,O0,debug,debug-O0

// The reference keeps them on its fibres' stacks, so there the elements that are used lie closer.
#ifdef __SPIR__
#define SPACING 24576
#else
#define SPACING 1
#endif
#define COUNT 64

#define TWELVE_MEBIBYTES(name, attributes)                                                         \
  attributes uint name(uint seed, uint count) {                                                    \
    uint first[COUNT * SPACING], second[COUNT * SPACING] __attribute__((aligned(4096))), few[3];   \
    if (seed % 5 == 0)                                                                             \
      return (size_t)second % 4096;                                                                \
    for (uint i = 0; i < count; i++) {                                                             \
      first[i * SPACING] = seed + i;                                                               \
      second[i * SPACING] = seed * i;                                                              \
      few[i % 3] = i;                                                                              \
    }                                                                                              \
    return first[seed % count * SPACING] ^ second[seed / 7 % count * SPACING] ^ few[seed % 3];     \
  }

TWELVE_MEBIBYTES(apart, __attribute__((noinline, cold)))
// Whether to inline is left to us, not to Clang.
#ifdef __OPTIMIZE__
TWELVE_MEBIBYTES(shared, __attribute__((noinline, cold)))
#else
TWELVE_MEBIBYTES(shared, )
#endif

// LAUNCH: out_of_line global=37 uint[37] uint=64
kernel void out_of_line(global uint *data, uint count) {
  data[get_global_id(0)] = apart(data[get_global_id(0)], count);
}

// Two copies of the arrays would be past the limit for a work-item.
// LAUNCH: called_twice global=37 uint[37] uint=64
kernel void called_twice(global uint *data, uint count) {
  data[get_global_id(0)] = shared(shared(data[get_global_id(0)], count), count - 1);
}
