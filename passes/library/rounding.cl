// Conversions to a floating-point type that do not round to nearest, and bfloat16.

// As `Rounding` in src/stages/builtins/builtin.rs.
enum { TO_NEAREST, TOWARD_ZERO, UPWARD, DOWNWARD };

// Whether `rounded` is above (1), below (-1) or equal to the value that it was rounded from.
HELPER int compare(double rounded, double exact) { return (rounded > exact) - (rounded < exact); }
HELPER int compare(double rounded, long exact) {
  long back = (long)FMIN(FMAX(rounded, -0x1p63), 0x1.fffffffffffffp62);
  return rounded >= 0x1p63 ? 1 : rounded < -0x1p63 ? -1 : (back > exact) - (back < exact);
}
HELPER int compare(double rounded, ulong exact) {
  ulong back = (ulong)FMIN(rounded, 0x1.fffffffffffffp63);
  return rounded >= 0x1p64 ? 1 : (back > exact) - (back < exact);
}

// Rounds to nearest, then steps back if that went the wrong way. The first rounding need only give
// one of the two neighbours, so it may pass through a wider type.
#define DEFINE(T, U, VIA, SOURCE)                                                                  \
  ROUTINE T __ncpu_round_to_##T(SOURCE x, int mode) {                                              \
    T near = (T)(VIA)x;                                                                            \
    bool is_negative = x < 0;                                                                      \
    int excess = is_negative ? -compare((double)near, x) : compare((double)near, x);               \
    bool outward = mode == (is_negative ? DOWNWARD : UPWARD);                                      \
    return AS(T, (U)(AS(U, near) + (outward ? excess < 0 : -(excess > 0))));                       \
  }
#define DEFINE_FOR_EACH_SOURCE(T, U, VIA)                                                          \
  DEFINE(T, U, VIA, long) DEFINE(T, U, VIA, ulong) DEFINE(T, U, VIA, double)
DEFINE_FOR_EACH_SOURCE(half, ushort, float)
DEFINE_FOR_EACH_SOURCE(float, uint, float)
DEFINE_FOR_EACH_SOURCE(double, ulong, double)
#undef DEFINE

ROUTINE float __ncpu_from_bfloat16(ushort x) { return AS(float, (uint)x << 16); }

ROUTINE ushort __ncpu_to_bfloat16(float x) {
  uint bits = AS(uint, x), ties_to_even = 0x7fff + (bits >> 16 & 1);
  return x != x ? bits >> 16 | 0x40 : (bits + ties_to_even) >> 16;
}
