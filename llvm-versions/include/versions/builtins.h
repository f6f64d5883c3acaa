// Those of Clang's built-in functions that differ between its releases, for the library in OpenCL C.
#pragma once

// `llvm.minnum` and `llvm.maxnum`, which have had names of their own since Clang 21.
#if __clang_major__ < 21
#define FMIN __builtin_elementwise_min
#define FMAX __builtin_elementwise_max
#else
#define FMIN __builtin_elementwise_minnum
#define FMAX __builtin_elementwise_maxnum
#endif

// An integer as an operand of `__builtin_elementwise_*`. Before release 21, Clang would promote a narrow one to `int`.
#if __clang_major__ < 21
#define UNPROMOTED(x)                                                                              \
  _Generic((x), char: (_BitInt(8))(x), unsigned char: (unsigned _BitInt(8))(x),                    \
           short: (_BitInt(16))(x), unsigned short: (unsigned _BitInt(16))(x), default: (x))
#else
#define UNPROMOTED(x) (x)
#endif
