// An argument is split into 2^n * (1 + f), where 1 + f lies between the square roots of 1/2 and 2.

#define ROOT_OF_HALF AS(U, (T)0x1.6a09e667f3bcdp-1)
#define FRACTION_MASK (((U)1 << FRACTION_BITS) - 1)

// Its exponent field is that of 2^n.
HELPER U centred_bits(T x) { return AS(U, x) + (AS(U, (T)1) - ROOT_OF_HALF); }

// The field less `bias`. Before AVX-512, x86 cannot convert a vector of 64-bit integers.
HELPER T exponent_field(U bits, T bias) {
  const T whole = (U)1 << FRACTION_BITS;
  return AS(T, bits >> FRACTION_BITS | AS(U, whole)) - (whole + bias);
}

// Whether x is finite, above 0 and not subnormal.
HELPER bool is_regular(T x) {
  const U least = (U)1 << FRACTION_BITS;
  return AS(U, x) - least < AS(U, (T)INFINITY) - least;
}

// Gives f, for a regular x.
HELPER T split_regular(T x, T *n) {
  U bits = PICK(AS(U, x) - ROOT_OF_HALF, centred_bits(x));
  *n = PICK((T)((int)bits >> FRACTION_BITS), exponent_field(bits, (T)BIAS));
  return AS(T, (bits & FRACTION_MASK) + ROOT_OF_HALF) - 1;
}

// Gives f, for a finite x above 0.
HELPER T split_exponent(T x, T *n) {
  bool is_subnormal = x < PICK(0x1p-126f, 0x1p-1022);
  T scaled = x * ((U)1 << FRACTION_BITS);
  U bits = centred_bits(is_subnormal ? scaled : x);
  *n = exponent_field(bits, is_subnormal ? (T)(BIAS + FRACTION_BITS) : (T)BIAS);
  return AS(T, (bits & FRACTION_MASK) + ROOT_OF_HALF) - 1;
}

// log(1 + f). A double's polynomial would be too long, so that is 2 * atanh(s), with 2 * s written as f - s * f.
HELPER T reduced_log1p(T f) {
#if PICK(1, 0)
  return f * f * log_tail(f) + f;
#else
  T s = f / (2 + f), z = s * s;
  return s * ((z + z) * atanh_tail(z) - f) + f;
#endif
}

// `regular` is the logarithm of x, if that is finite and above 0.
HELPER T any_logarithm(T x, T regular) {
  T irregular = x == 0 ? -INFINITY : NAN;
  regular = x == INFINITY ? x : regular;
  return x > 0 ? regular : irregular;
}

// The logarithm to the base in which that of 2 is `of_two`.
MATH T __ncpu_rare_logarithm(bool is_irregular, T otherwise, T x, T of_two) {
  T n, rest = reduced_log1p(split_exponent(x, &n)), logarithm = any_logarithm(x, (rest * (T)(1 / LN2) + n) * of_two);
  return is_irregular ? logarithm : otherwise;
}

HELPER T finish_logarithm(T x, T of_two, T regular) { return __ncpu_rare_logarithm(!is_regular(x), regular, x, of_two); }

MATH T log(T x) {
  T n, rest = reduced_log1p(split_regular(x, &n));
  return finish_logarithm(x, (T)LN2, n * (T)LN2 + rest);
}

MATH T log2(T x) {
  T n, rest = reduced_log1p(split_regular(x, &n));
  return finish_logarithm(x, (T)1, rest * (T)(1 / LN2) + n);
}

// As for ln(2), the high part is short. So the last sum alone rounds, and powers of ten give whole numbers.
#define LOG10_2_HIGH PICK(0x1.3441p-2f, 0x1.34413509f78p-2)
#define LOG10_2_LOW PICK(0x1.a84fbcp-21f, 0x1.fef311f12b358p-46)
#define LOG10_2 (LOG10_2_HIGH + LOG10_2_LOW)
#define LOG10_E ((T)0x1.bcb7b1526e50ep-2)

MATH T log10(T x) {
  T n, rest = reduced_log1p(split_regular(x, &n));
  return finish_logarithm(x, LOG10_2, n * LOG10_2_HIGH + (rest * LOG10_E + n * LOG10_2_LOW));
}

// log(2^extra * (1 + x)). f is made from x and not from 1 + x, which has rounded.
HELPER T shifted_log1p(T x, T extra) {
  U bits = centred_bits(1 + x);
  // This is 4 * 2^-n, since 2^-n itself may be subnormal.
  T factor = AS(T, ((U)(2 * BIAS + 2) << FRACTION_BITS) - (bits & ~FRACTION_MASK));
  T f = x * factor * (T)0.25 + (factor * (T)0.25 - 1);
  return any_logarithm(1 + x, exponent_field(bits, BIAS - extra) * (T)LN2 + reduced_log1p(f));
}

MATH T log1p(T x) {
  T result = shifted_log1p(x, (T)0);
  return x == 0 ? x : result;
}
