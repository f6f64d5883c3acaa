// Types, constants and operations that all routines share.

#include <versions/builtins.h>

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable

#define ROUTINE __attribute__((overloadable, always_inline))
// For what is large and never hot.
#define COLD_ROUTINE __attribute__((overloadable, noinline, cold))
#define HELPER static __attribute__((overloadable, always_inline))
#define QUERY __attribute__((overloadable, const))
#define PRIMITIVE(name) __asm__("ncpu." name) __attribute__((convergent))

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#define VECTORS_OF(T)                                                                              \
  typedef T T##2 __attribute__((ext_vector_type(2)));                                              \
  typedef T T##3 __attribute__((ext_vector_type(3)));                                              \
  typedef T T##4 __attribute__((ext_vector_type(4)));
VECTORS_OF(char)
VECTORS_OF(uchar)
VECTORS_OF(ushort)
VECTORS_OF(int)
VECTORS_OF(uint)
VECTORS_OF(half)
VECTORS_OF(float)
VECTORS_OF(double)

// X(type, the unsigned integer of its size)
#define EACH_WIDE_FLOAT(X) X(float, uint) X(double, ulong)
#define EACH_FLOAT(X) X(half, ushort) EACH_WIDE_FLOAT(X)

#define AS(T, x) __builtin_astype((x), T)
#define BITS(T) (8 * (int)sizeof(T))
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define INT_MAX 0x7fffffff
#define INT_MIN (-INT_MAX - 1)
#define LN2 0x1.62e42fefa39efp-1
#define PI 0x1.921fb54442d18p+1

#define FABS __builtin_elementwise_abs
#define COPYSIGN __builtin_elementwise_copysign
#define FLOOR __builtin_elementwise_floor
#define TRUNC __builtin_elementwise_trunc
#define RINT __builtin_elementwise_rint
#define SQRT __builtin_elementwise_sqrt
#define FMA __builtin_elementwise_fma
#define IS_INFINITE(x) (FABS(x) == INFINITY)

// glibc's functions, under aliases that no other math library in a link defines.
#define LIBM_UNARY(name)                                                                           \
  QUERY float libm_##name(float) __asm__(#name "f32");                                             \
  QUERY double libm_##name(double) __asm__(#name "f64");
#define LIBM_BINARY(name)                                                                          \
  QUERY float libm_##name(float, float) __asm__(#name "f32");                                      \
  QUERY double libm_##name(double, double) __asm__(#name "f64");
LIBM_UNARY(lgamma)
LIBM_BINARY(fmod)
LIBM_BINARY(remainder)

enum { LOCAL_MEMORY_FENCE = 1, GLOBAL_MEMORY_FENCE = 2 };

typedef struct File File;
extern File *global stdout, *global stderr;
int fprintf(File *, constant char *, ...);
int fflush(File *);

QUERY ulong get_global_id(uint dimension);
QUERY ulong get_num_groups(uint dimension);
QUERY ulong get_local_size(uint dimension);
QUERY ulong get_local_linear_id(void);
QUERY uint get_sub_group_size(void);
QUERY uint get_max_sub_group_size(void);
QUERY uint get_sub_group_local_id(void);
