// The cube root, and the reciprocal of the square root.

// |x| is 8^k * 2^j times its mantissa, where j is 0, 1 or 2. Gives k + j / 3, rounded as by SIXTEENTHS.
HELPER T third_of_exponent(T x) { return exponent_of(x) * (T)(1.0 / 3) + SIXTEENTHS; }

// Newton's method. Its last step errs by under half an ULP before it rounds, so the root of a perfect cube is exact.
MATH T __ncpu_avx512_cbrt(T x) {
  T rounded = third_of_exponent(x), mantissa = mantissa_of(FABS(x));
  T a = mantissa * LOOK_UP(THIRDS, 1, AS(U, rounded));
  T ratio = cube_root_ratio(mantissa) * LOOK_UP(THIRDS, 2, AS(U, rounded));
  T root = a * ratio, slope = ratio * (T)(1.0 / 3);
#if PICK(0, 1)
  ratio += slope * (1 - root * root * ratio);
  root = a * ratio, slope = ratio * (1.0 / 3);
#endif
  root += slope * (a - root * root * root);
  return COPYSIGN(scale_by(root, rounded - SIXTEENTHS), x);
}

// The series of (1 - error)^(-1/2). The error is NaN for 0 and for infinity, whose estimates any small number keeps.
MATH T __ncpu_avx512_rsqrt(T x) {
  T estimate = estimate_reciprocal_root(x), error = 1 - x * estimate * estimate;
  error = error < (T)0.5 ? error : (T)0.5;
  return estimate * error * PICK(0.5f, (error * (error * 0.3125 + 0.375) + 0.5)) + estimate;
}
