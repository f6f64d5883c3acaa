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
