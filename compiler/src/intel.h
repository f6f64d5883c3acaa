// The functions of Intel's extensions for sub-groups and bfloat16.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define NCPU_PURE __attribute__((overloadable, const))
#define NCPU_COLLECTIVE __attribute__((overloadable, convergent))

// Each calls F(TYPE, LENGTH, ...) for several lengths, of which the first is empty.
#define NCPU_BLOCKS_TO_8(F, T, ...) F(T, , __VA_ARGS__) F(T, 2, __VA_ARGS__) F(T, 4, __VA_ARGS__) F(T, 8, __VA_ARGS__)
#define NCPU_BLOCKS_TO_16(F, T, ...) NCPU_BLOCKS_TO_8(F, T, __VA_ARGS__) F(T, 16, __VA_ARGS__)
#define NCPU_VECTORS_TO_8(F, T) NCPU_BLOCKS_TO_8(F, T, ) F(T, 3, )
#define NCPU_VECTORS_TO_16(F, T) NCPU_VECTORS_TO_8(F, T) F(T, 16, )

#define NCPU_SHUFFLES(T, N, ...)                                                                                       \
  T##N NCPU_COLLECTIVE intel_sub_group_shuffle(T##N, uint);                                                            \
  T##N NCPU_COLLECTIVE intel_sub_group_shuffle_xor(T##N, uint);                                                        \
  T##N NCPU_COLLECTIVE intel_sub_group_shuffle_up(T##N, T##N, uint);                                                   \
  T##N NCPU_COLLECTIVE intel_sub_group_shuffle_down(T##N, T##N, uint);
NCPU_VECTORS_TO_16(NCPU_SHUFFLES, int)
NCPU_VECTORS_TO_16(NCPU_SHUFFLES, uint)
NCPU_VECTORS_TO_16(NCPU_SHUFFLES, float)
NCPU_SHUFFLES(long, , )
NCPU_SHUFFLES(ulong, , )
NCPU_SHUFFLES(half, , )
NCPU_SHUFFLES(double, , )

#define NCPU_BROADCAST(T, N, ...) T##N NCPU_COLLECTIVE intel_sub_group_broadcast(T##N, uint);
#define NCPU_COMBINE(T, KIND)                                                                                          \
  T NCPU_COLLECTIVE intel_sub_group_##KIND##_add(T);                                                                   \
  T NCPU_COLLECTIVE intel_sub_group_##KIND##_min(T);                                                                   \
  T NCPU_COLLECTIVE intel_sub_group_##KIND##_max(T);
#define NCPU_NARROW(T)                                                                                                 \
  NCPU_VECTORS_TO_16(NCPU_SHUFFLES, T) NCPU_VECTORS_TO_8(NCPU_BROADCAST, T)                                            \
  NCPU_COMBINE(T, reduce) NCPU_COMBINE(T, scan_inclusive) NCPU_COMBINE(T, scan_exclusive)
NCPU_NARROW(char)
NCPU_NARROW(uchar)
NCPU_NARROW(short)
NCPU_NARROW(ushort)

#define NCPU_BLOCK_IN(T, N, SUFFIX, SPACE)                                                                             \
  T##N NCPU_COLLECTIVE intel_sub_group_block_read##SUFFIX##N(const SPACE T *);                                         \
  void NCPU_COLLECTIVE intel_sub_group_block_write##SUFFIX##N(SPACE T *, T##N);
#define NCPU_IMAGE_BLOCK(T, N, SUFFIX, READ, WRITE)                                                                    \
  T##N NCPU_COLLECTIVE intel_sub_group_block_read##SUFFIX##N(READ image2d_t, int2);                                    \
  void NCPU_COLLECTIVE intel_sub_group_block_write##SUFFIX##N(WRITE image2d_t, int2, T##N);
#if __OPENCL_C_VERSION__ >= 200
#define NCPU_READ_WRITE_BLOCK(T, N, SUFFIX) NCPU_IMAGE_BLOCK(T, N, SUFFIX, __read_write, __read_write)
#else
#define NCPU_READ_WRITE_BLOCK(T, N, SUFFIX)
#endif
#define NCPU_BLOCK(T, N, SUFFIX)                                                                                       \
  NCPU_BLOCK_IN(T, N, SUFFIX, __global) NCPU_BLOCK_IN(T, N, SUFFIX, __local)                                           \
  NCPU_IMAGE_BLOCK(T, N, SUFFIX, __read_only, __write_only) NCPU_READ_WRITE_BLOCK(T, N, SUFFIX)
#define NCPU_TYPED_BLOCK(T, N, SUFFIX)                                                                                 \
  NCPU_BLOCK(T, N, SUFFIX) void NCPU_COLLECTIVE intel_sub_group_block_prefetch##SUFFIX##N(const __global T *);
NCPU_BLOCKS_TO_8(NCPU_BLOCK, uint, )
NCPU_BLOCKS_TO_16(NCPU_TYPED_BLOCK, uchar, _uc)
NCPU_BLOCKS_TO_16(NCPU_TYPED_BLOCK, ushort, _us)
NCPU_BLOCKS_TO_8(NCPU_TYPED_BLOCK, uint, _ui)
NCPU_BLOCKS_TO_8(NCPU_TYPED_BLOCK, ulong, _ul)

#define NCPU_BFLOAT16(T, N, ...)                                                                                       \
  ushort##N NCPU_PURE intel_convert_bfloat16##N##_as_ushort##N(float##N);                                              \
  float##N NCPU_PURE intel_convert_as_bfloat16##N##_float##N(ushort##N);
NCPU_VECTORS_TO_16(NCPU_BFLOAT16, float)

#pragma OPENCL EXTENSION cl_khr_fp16 : disable
