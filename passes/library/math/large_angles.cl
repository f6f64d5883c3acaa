// Reduces an angle of any size, by the method of Payne and Hanek.

typedef struct {
  double rest;
  ulong quadrant;
} Reduction;

HELPER ulong inverse_right_angle_from(uint bit) {
  wide_ulong pair = (wide_ulong)INVERSE_RIGHT_ANGLE[bit / 64] << 64 | INVERSE_RIGHT_ANGLE[bit / 64 + 1];
  return pair << bit % 64 >> 64;
}

// `size` is taken to be 1 or more. It is an integer times 2^e, so the first e - 2 bits of 2 / pi add only whole turns.
HELPER Reduction reduce_large_angle(double size) {
  wide_ulong integer = (AS(ulong, size) & ((1ul << 52) - 1)) | 1ul << 52;
  uint first = max((uint)(AS(ulong, size) >> 52) & 0x7ff, 1023u) - 1075 - 2 + 64;
  wide_ulong turns = (integer * inverse_right_angle_from(first) << 64) + integer * inverse_right_angle_from(first + 64) +
                     (integer * inverse_right_angle_from(first + 128) >> 64);
  // The distance from the nearest right angle, in units of 2^-127 of one.
  wide_long fraction = (wide_long)(turns << 2) >> 1;
  long top = fraction >> 64;
  double high = top, low = (top - (long)high) + (long)((ulong)fraction >> 1) * 0x1p-63;
  double rest = fused(high, PI / 2, high * 0x1.1a62633145c07p-54 + low * (PI / 2)) * 0x1p-63;
  return (Reduction){size == INFINITY ? NAN : rest, (turns + ((wide_ulong)1 << 125)) >> 126};
}
