// atan(x) is atan(c) + atan(r), for a slope c of the table that leaves an r of at most 1/8.

HELPER T rest_of_slope(T slope, T c) { return (slope - c) / (slope * c + 1); }

// `of_atan` is the polynomial of r^2.
HELPER T stepped_atan(U column, T r, T of_atan) { return LOOK_UP(SLOPES, 1, column) + (r * (r * r) * of_atan + r); }

// c is 1 + |x|, rounded to three bits, less 1. The table ends at 13.
MATH T __ncpu_avx512_atan(T x) {
  U column = (AS(U, 1 + at_most(FABS(x), (T)13)) + ((U)1 << (FRACTION_BITS - 3))) >> (FRACTION_BITS - 2);
  T r = rest_of_slope(FABS(x), LOOK_UP(SLOPES, 0, column)), angle = stepped_atan(column, r, near_atan_tail(r * r));
  // The sum would miss the right angle by an ULP.
  return COPYSIGN(FABS(x) > (U)1 << FRACTION_BITS ? RIGHT_ANGLE : angle, x);
}

// For floats, a second division would cost more than the shorter polynomial saves.
#if PICK(0, 1)
// Gives r, for a slope of up to 1. There c is a multiple of 1/4, and the columns start at 12.
HELPER T split_slope(T slope, U *column) {
  const T quarters = ROUNDER / 4 + 3;
  *column = AS(U, slope + quarters);
  return rest_of_slope(slope, (slope + quarters) - quarters);
}

MATH T __ncpu_avx512_atan2(T y, T x) {
  U column;
  T r = split_slope(fold_slope(y, x), &column);
  return unfold_atan2(y, x, stepped_atan(column, r, near_atan_tail(r * r)));
}
#endif
