// The inverses of the trigonometric functions.

#define RIGHT_ANGLE ((T)(PI / 2))

// An s of at most 1/2, and its square. asin(s) is asin(|x|) up to 1/2, and above that acos(|x|) / 2.
HELPER T fold_sine(T x, T *square) {
  T size = FABS(x), near = size * size, far = (T)0.5 - (T)0.5 * size, root = SQRT(far);
  *square = size > (T)0.5 ? far : near;
  return size > (T)0.5 ? root : size;
}

HELPER T folded_asin(T x) {
  T z, s = fold_sine(x, &z);
  return s * z * asin_tail(z) + s;
}

HELPER T unfold_asin(T x, T angle) {
  T steep = RIGHT_ANGLE - 2 * angle;
  return COPYSIGN(FABS(x) > (T)0.5 ? steep : angle, x);
}

HELPER T unfold_acos(T x, T folded) {
  T angle = COPYSIGN(folded, x), middle = RIGHT_ANGLE - angle, end = 2 * angle + (x < 0 ? (T)PI : 0);
  return FABS(x) > (T)0.5 ? end : middle;
}

MATH T asin(T x) { return unfold_asin(x, folded_asin(x)); }
MATH T acos(T x) { return unfold_acos(x, folded_asin(x)); }

// For a slope from 0 to 1.
HELPER T reduced_atan(T slope) { return slope * (slope * slope) * atan_tail(slope * slope) + slope; }

#if PICK(1, 0)
MATH T atan(T x) {
  T size = FABS(x), angle = reduced_atan(at_most(size, 1 / size));
  return COPYSIGN((size > 1 ? RIGHT_ANGLE : 0) - angle, x);
}
#else
// Turns the slope |x| back by 0, 1 or 2 eighths of a turn, which leaves at most a sixteenth.
HELPER T turn_back(T x, T *turned) {
  const T sixteenth = 0x1.a827999fcef32p-2;
  T size = at_most(FABS(x), 0x1p60), rise = size > sixteenth ? 1 : 0, run = size < 1 / sixteenth ? 1 : 0;
  *turned = (rise - run) * (PI / 4) + PI / 4;
  return (run * size - rise) / (rise * size + run);
}

MATH T atan(T x) {
  T turned, slope = turn_back(x, &turned);
  return COPYSIGN(turned + (slope * (slope * slope) * low_atan_tail(slope * slope) + slope), x);
}
#endif

// From 0 to 1, but NaN for two zeros and for two infinities.
HELPER T fold_slope(T y, T x) {
  T height = FABS(y), width = FABS(x);
  return (height > width ? width : height) / (height > width ? height : width);
}

HELPER T unfold_atan2(T y, T x, T folded) {
  T height = FABS(y), width = FABS(x), of_equals = width == 0 ? 0 : RIGHT_ANGLE / 2;
  T angle = flip_sign(height == width ? of_equals : folded, AS(U, x));
  T steep = RIGHT_ANGLE - angle, flat = angle + (AS(U, x) & SIGN_BIT ? (T)PI : 0);
  return COPYSIGN(height > width ? steep : flat, y);
}

MATH T atan2(T y, T x) { return unfold_atan2(y, x, reduced_atan(fold_slope(y, x))); }

ROUTINE T acospi(T x) { return acos(x) / (T)PI; }
ROUTINE T asinpi(T x) { return asin(x) / (T)PI; }
ROUTINE T atanpi(T x) { return atan(x) / (T)PI; }
ROUTINE T atan2pi(T y, T x) { return atan2(y, x) / (T)PI; }
