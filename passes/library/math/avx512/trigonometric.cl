// An angle is split into a multiple of pi / 8, whose sine and cosine are in a table, and a rest r. All the functions do
// that alike, so those of one angle share the work once they are inlined.

// Gives r, for a multiple of pi / `steps`, whose number is in the low bits of `column`. The last part of pi matters
// only near the zeros, for large angles.
HELPER T rest_of_angle(T size, int steps, bool has_last_part, U *column) {
  T rounded = size * (T)(steps / PI) + ROUNDER, n = rounded - ROUNDER;
  *column = AS(U, rounded);
  T rest = n * (-2 * RIGHT_ANGLE_MIDDLE / steps) + (n * (T)(-PI / steps) + size);
  return has_last_part ? n * (-2 * RIGHT_ANGLE_LOW / steps) + rest : rest;
}

HELPER T split_angle(T size, T *sine, T *cosine, bool has_last_part) {
  U column;
  T r = rest_of_angle(size, 8, has_last_part, &column);
  *sine = LOOK_UP(SINES, 0, column);
  *cosine = LOOK_UP(SINES, 1, column);
  return r;
}

// a * cos(r) + b * sin(r), from the polynomials of r^2. The small terms come first, since the large ones may cancel.
HELPER T rotate_by(T r, T a, T b, T of_cos, T of_sin) {
  T small = (b * (r * of_sin) + a * of_cos) * (r * r);
  return a + (b * r + small);
}

MATH T __ncpu_avx512_sin(T x) {
  T sine, cosine, r = split_angle(FABS(x), &sine, &cosine, true);
  return finish_sin(x, rotate_by(r, sine, cosine, near_cos_tail(r * r), near_sin_tail(r * r)));
}

MATH T __ncpu_avx512_cos(T x) {
  T sine, cosine, r = split_angle(FABS(x), &sine, &cosine, true);
  return finish_cos(x, rotate_by(r, cosine, -sine, near_cos_tail(r * r), near_sin_tail(r * r)));
}

ROUTINE T __ncpu_avx512_sincos(T x, T *cosine) {
  *cosine = __ncpu_avx512_cos(x);
  return __ncpu_avx512_sin(x);
}

MATH T __ncpu_avx512_tan(T x) {
  T sine, cosine, r = split_angle(FABS(x), &sine, &cosine, true);
  T slope = r * (r * r) * near_tan_tail(r * r) + r;
  return finish_tan(x, (cosine * slope + sine) / (cosine - sine * slope));
}
