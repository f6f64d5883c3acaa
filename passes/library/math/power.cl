// Powers and roots.

// n + log2(1 + f), less `*rest`. An exponent multiplies the logarithm's error, so that is kept as a sum of two numbers.
// It is n + 2 * atanh(s) / ln(2), whose terms in s and s^3 are added without loss. With `is_rough` only the first is.
HELPER T long_log2(T n, T f, bool is_rough, T *rest) {
  const T linear = 2 / LN2, linear_low = PICK(0x1.4ae0cp-25f, 0x1.777d0ffda0d24p-55);
  const T cubic = 0x1.ec709dc3a03fdp-1, cubic_low = PICK(-0x1.e2fe02p-28f, 0x1.d27f05548af0cp-55);
  T s = f / (2 + f), z = s * s, cube = s * z;
  T s_low = fused(-s, f, f - 2 * s) * (linear / 2 - linear / 2 * s);
  T high = linear * s + n, low = s * linear_low + fused(linear, s, n - high);
  low += s_low * z + s_low;
  if (is_rough) {
    low = cube * (z * power_tail(z) + cubic) + low;
  } else {
    T cube_low = s * fused(s, s, -z) + fused(s, z, -cube), sum = cubic * cube + high;
    low = cube * (z * power_tail(z) + cubic_low) + (cubic * cube_low + (fused(cubic, cube, high - sum) + low));
    high = sum;
  }
  *rest = low;
  return high;
}

// 2^((y + y_low) * log2(size))
HELPER T power_of_size(T size, T y, T y_low) {
  T n, low, f = split_exponent(size, &n), high = long_log2(n, f, false, &low);
  T logarithm = high + low, irregular = size == 0 ? -INFINITY : size;
  T exponent = y * (((size > 0) & (size < INFINITY)) ? logarithm : irregular), limited = limit_exponent(exponent, (T)1);
  T rounded = limited + EXPONENT_ROUNDER, r = y * low + fused(y, high, EXPONENT_ROUNDER - rounded);
  if (!__builtin_constant_p(y_low))
    r += y_low * logarithm;
  return scaled_exp2(rounded, __builtin_islessgreater(limited, exponent) ? 0 : r);
}

// x^y, from 2^(y * log2(|x|)).
HELPER T any_power(T power, T x, T y) {
  bool is_integer = FLOOR(y) == y;
  power = ((y == 0) | (FABS(x) == 1)) ? 1 : power;
  power = flip_sign(power, AS(U, x) & ((is_integer & is_odd(y)) ? SIGN_BIT : 0));
  return (!is_integer & (x < 0) & (x > -INFINITY)) ? NAN : power;
}

MATH T __ncpu_rare_pow(bool is_irregular, T otherwise, T x, T y) {
  T power = any_power(power_of_size(FABS(x), y, (T)0), x, y);
  return is_irregular ? power : otherwise;
}

// A negative base stays so, and so is not regular, unless it has a power.
HELPER T size_of_base(T x, T y) { return AS(T, AS(U, x) & (FLOOR(y) == y ? ~SIGN_BIT : ~(U)0)); }

// A power is 2^(n + r), where n is in the low bits of `rounded`. Gives r.
HELPER T reduce_power(T size, T y, bool is_rough, T *rounded) {
  T n, low, f = split_regular(size, &n), high = long_log2(n, f, is_rough, &low);
  *rounded = y * (high + low) + FIELD_ROUNDER;
  return y * low + fused(y, high, FIELD_ROUNDER - *rounded);
}

HELPER bool has_regular_power(T size, T rounded, T r) { return is_regular(size) & (FABS(rounded - FIELD_ROUNDER + r) < BIAS - 2); }
HELPER T regular_power(T rounded, T r, T slope) { return (r * slope + 1) * power_of_two(rounded); }

// x^y, where 2^r is 1 + r * slope.
HELPER T finish_power(T x, T y, T rounded, T r, T slope) {
  T power = flip_sign(regular_power(rounded, r, slope), AS(U, x) & (is_odd(y) ? SIGN_BIT : 0));
  return __ncpu_rare_pow(!has_regular_power(size_of_base(x, y), rounded, r), power, x, y);
}

HELPER T power_by_long_log2(T x, T y, bool is_rough) {
  T rounded, r = reduce_power(size_of_base(x, y), y, is_rough, &rounded);
  return finish_power(x, y, rounded, r, exp2_tail(r));
}

MATH T pow(T x, T y) { return power_by_long_log2(x, y, false); }
MATH T __ncpu_fast_pow(T x, T y) { return power_by_long_log2(x, y, true); }

MATH T __ncpu_rare_powr(bool is_irregular, T otherwise, T x, T y) {
  T power = power_of_size(FABS(x), y, (T)0);
  power = ((x == 1) & (FABS(y) < INFINITY)) ? 1 : power;
  power = x >= 0 ? power : NAN;
  return is_irregular ? power : otherwise;
}

MATH T powr(T x, T y) {
  T rounded, r = reduce_power(x, y, false, &rounded);
  return __ncpu_rare_powr(!has_regular_power(x, rounded, r), regular_power(rounded, r, exp2_tail(r)), x, y);
}

// What n loses as a T.
HELPER T lost_of(int n, T type) { return ((T)(n & ~0xff) - (T)n) + (T)(n & 0xff); }

MATH T pown(T x, int n) {
  T power = flip_sign(power_of_size(FABS(x), (T)n, lost_of(n, x)), AS(U, x) & (U)n << (BITS(T) - 1));
  return n == 0 ? 1 : power;
}

MATH T rootn(T x, int n) {
  T inverse = 1 / (T)n, lost = (fused(-inverse, (T)n, (T)1) - inverse * lost_of(n, x)) * inverse;
  T root = power_of_size(FABS(x), inverse, lost), of_even = ((n == 0) | (x < 0)) ? NAN : root;
  return n & 1 ? COPYSIGN(root, x) : of_even;
}

// |x| is 8^k * a, where a is 2^j * (1 + f) and j is -1, 0 or 1. Newton's method then needs no division.
HELPER T cube_root(T x, bool has_last_step) {
  T n, f = split_exponent(FABS(x), &n), rounded = n * (T)(1.0 / 3) + ROUNDER, j = n - 3 * (rounded - ROUNDER);
  T a = (1 + f) * (j * (j * (T)0.25 + (T)0.75) + 1);
  T inverse = inverse_cube_root(f) * (j * (j * (T)0.026810787939486502 - (T)0.23311026195538673) + 1);
#if PICK(0, 1)
  T error = 1 - a * inverse * (inverse * inverse);
  inverse += inverse * error * (error * (2.0 / 9) + 1.0 / 3);
#endif
  T root = a * (inverse * inverse);
  // The last step rounds only once, so the root of a perfect cube is exact.
  T square = root * root, missing = fused(-square, root, a) - fused(root, root, -square) * root;
  if (has_last_step)
    root += missing * (inverse * inverse * (T)(1.0 / 3));
  root = COPYSIGN(AS(T, AS(U, root) + (AS(U, rounded) << FRACTION_BITS)), x);
  return ((FABS(x) > 0) & (FABS(x) < INFINITY)) ? root : x + x;
}

MATH T cbrt(T x) { return cube_root(x, true); }
