// The inverses of the trigonometric functions.

#define RIGHT_ANGLE ((T)(PI / 2))

// asin(size) up to 1/2. Above that it is acos(size) / 2, which is asin(sqrt((1 - size) / 2)).
HELPER T folded_asin(T size) {
  T near = size * size, far = (T)0.5 - (T)0.5 * size, root = SQRT(far);
  T z = size > (T)0.5 ? far : near, s = size > (T)0.5 ? root : size;
  return s * z * asin_tail(z) + s;
}

MATH T asin(T x) {
  T angle = folded_asin(FABS(x)), steep = RIGHT_ANGLE - 2 * angle;
  return COPYSIGN(FABS(x) > (T)0.5 ? steep : angle, x);
}

MATH T acos(T x) {
  T angle = COPYSIGN(folded_asin(FABS(x)), x);
  T middle = RIGHT_ANGLE - angle, end = 2 * angle + (x < 0 ? (T)PI : 0);
  return FABS(x) > (T)0.5 ? end : middle;
}

// For a slope from 0 to 1.
HELPER T reduced_atan(T slope) { return slope * (slope * slope) * atan_tail(slope * slope) + slope; }

MATH T atan(T x) {
  T size = FABS(x), inverse = 1 / size;
  // What the right angle loses as a T is taken off the small terms.
  T slope = size > 1 ? inverse : size, lost = size > 1 ? PICK(-0x1.777a5cp-25f, 0x1.1a62633145c07p-54) : 0;
  T angle = (slope * (slope * slope) * atan_tail(slope * slope) - lost) + slope, steep = RIGHT_ANGLE - angle;
  return COPYSIGN(size > 1 ? steep : angle, x);
}

MATH T atan2(T y, T x) {
  T height = FABS(y), width = FABS(x);
  bool is_steep = height > width;
  T slope = (is_steep ? width : height) / (is_steep ? height : width);
  // That is NaN for two zeros and for two infinities.
  T of_equals = width == 0 ? 0 : RIGHT_ANGLE / 2, of_others = reduced_atan(slope);
  T angle = flip_sign(height == width ? of_equals : of_others, AS(U, x));
  T steep = RIGHT_ANGLE - angle, flat = angle + (AS(U, x) & SIGN_BIT ? (T)PI : 0);
  return COPYSIGN(is_steep ? steep : flat, y);
}

ROUTINE T acospi(T x) { return acos(x) / (T)PI; }
ROUTINE T asinpi(T x) { return asin(x) / (T)PI; }
ROUTINE T atanpi(T x) { return atan(x) / (T)PI; }
ROUTINE T atan2pi(T y, T x) { return atan2(y, x) / (T)PI; }
