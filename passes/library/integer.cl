// The integer functions, with those of cl_khr_extended_bit_ops and cl_khr_integer_dot_product.

typedef _BitInt(128) wide_long;
typedef unsigned _BitInt(128) wide_ulong;

// T is the type, S and U its signed and unsigned forms, W the type of twice its width.
#define DEFINE(T, S, U, W, LOWEST, HIGHEST)                                                        \
  ROUTINE T min(T x, T y) { return y < x ? y : x; }                                                \
  ROUTINE T max(T x, T y) { return x < y ? y : x; }                                                \
  ROUTINE T clamp(T x, T low, T high) { return min(max(x, low), high); }                           \
  ROUTINE U abs(T x) { return x < 0 ? -(U)x : (U)x; }                                              \
  ROUTINE U abs_diff(T x, T y) { return (U)max(x, y) - (U)min(x, y); }                             \
  ROUTINE T add_sat(T x, T y) { return __builtin_elementwise_add_sat(UNPROMOTED(x), UNPROMOTED(y)); } \
  ROUTINE T sub_sat(T x, T y) { return __builtin_elementwise_sub_sat(UNPROMOTED(x), UNPROMOTED(y)); } \
  ROUTINE T hadd(T x, T y) { return (x & y) + ((x ^ y) >> 1); }                                    \
  ROUTINE T rhadd(T x, T y) { return (x | y) - ((x ^ y) >> 1); }                                   \
  ROUTINE T mul_hi(T x, T y) { return (T)((W)x * (W)y >> BITS(T)); }                               \
  ROUTINE T mad_hi(T x, T y, T z) { return (U)mul_hi(x, y) + (U)z; }                               \
  ROUTINE T mad_sat(T x, T y, T z) {                                                               \
    W exact = (W)x * (W)y + (W)z;                                                                  \
    return exact < (W)(LOWEST) ? (T)(LOWEST) : exact > (W)(HIGHEST) ? (T)(HIGHEST) : (T)exact;     \
  }                                                                                                \
  ROUTINE T clz(T x) { return __builtin_clzg((U)x, BITS(T)); }                                     \
  ROUTINE T ctz(T x) { return __builtin_ctzg((U)x, BITS(T)); }                                     \
  ROUTINE T popcount(T x) { return __builtin_popcountg((U)x); }                                    \
  ROUTINE T bit_reverse(T x) { return __builtin_elementwise_bitreverse(UNPROMOTED(x)); }           \
  ROUTINE T rotate(T x, T by) {                                                                    \
    U left = (U)by & (BITS(T) - 1);                                                                \
    return (U)x << left | (U)x >> (-left & (BITS(T) - 1));                                         \
  }                                                                                                \
  ROUTINE T bitselect(T x, T y, T mask) { return (x & ~mask) | (y & mask); }                       \
  ROUTINE T bitfield_insert(T base, T field, uint offset, uint count) {                            \
    U mask = count == 0 ? 0 : (U)-1 >> (BITS(T) - count) << offset;                                \
    return bitselect(base, (T)((U)field << offset), (T)mask);                                      \
  }                                                                                                \
  ROUTINE S bitfield_extract_signed(T x, uint offset, uint count) {                                \
    return count == 0 ? 0 : (S)((U)x << (BITS(T) - offset - count)) >> (BITS(T) - count);          \
  }                                                                                                \
  ROUTINE U bitfield_extract_unsigned(T x, uint offset, uint count) {                              \
    return count == 0 ? 0 : (U)((U)x << (BITS(T) - offset - count)) >> (BITS(T) - count);          \
  }
#define DEFINE_BOTH_SIGNS(S, U, WIDE_S, WIDE_U)                                                    \
  DEFINE(S, S, U, WIDE_S, -(S)((U)-1 >> 1) - 1, (U)-1 >> 1)                                        \
  DEFINE(U, S, U, WIDE_U, 0, (U)-1)
DEFINE_BOTH_SIGNS(char, uchar, int, uint)
DEFINE_BOTH_SIGNS(short, ushort, int, uint)
DEFINE_BOTH_SIGNS(int, uint, long, ulong)
DEFINE_BOTH_SIGNS(long, ulong, wide_long, wide_ulong)
#undef DEFINE

#define DEFINE(S, U, WIDE_S, WIDE_U)                                                               \
  ROUTINE WIDE_U upsample(U high, U low) { return (WIDE_U)high << BITS(U) | low; }                 \
  ROUTINE WIDE_S upsample(S high, U low) { return upsample((U)high, low); }
DEFINE(char, uchar, short, ushort)
DEFINE(short, ushort, int, uint)
DEFINE(int, uint, long, ulong)
#undef DEFINE

// Past 24 bits the result is ours to define, and a full product is the cheapest.
#define DEFINE(T)                                                                                  \
  ROUTINE T mul24(T x, T y) { return (uint)x * (uint)y; }                                          \
  ROUTINE T mad24(T x, T y, T z) { return (uint)x * (uint)y + (uint)z; }
DEFINE(int)
DEFINE(uint)
#undef DEFINE

#define DEFINE(R, A, B, SIGNS)                                                                     \
  ROUTINE R dot(A a, B b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }                \
  ROUTINE R dot_acc_sat(A a, B b, R sum) { return add_sat(dot(a, b), sum); }                       \
  ROUTINE R dot_4x8packed_##SIGNS##_##R(uint a, uint b) { return dot(AS(A, a), AS(B, b)); }        \
  ROUTINE R dot_acc_sat_4x8packed_##SIGNS##_##R(uint a, uint b, R sum) {                           \
    return dot_acc_sat(AS(A, a), AS(B, b), sum);                                                   \
  }
DEFINE(uint, uchar4, uchar4, uu)
DEFINE(int, char4, char4, ss)
DEFINE(int, uchar4, char4, us)
DEFINE(int, char4, uchar4, su)
#undef DEFINE

// C's div and ldiv, which return a pair through a pointer.
#define DEFINE(T)                                                                                  \
  ROUTINE void __ncpu_div(void *result, T x, T y) {                                                \
    ((T *)result)[0] = x / y;                                                                      \
    ((T *)result)[1] = x % y;                                                                      \
  }
DEFINE(int)
DEFINE(long)
#undef DEFINE

#define DEFINE(scope)                                                                              \
  ROUTINE ulong clock_read_##scope(void) { return __builtin_readcyclecounter(); }                  \
  ROUTINE uint2 clock_read_hilo_##scope(void) { return AS(uint2, clock_read_##scope()); }
DEFINE(device)
DEFINE(work_group)
DEFINE(sub_group)
#undef DEFINE
