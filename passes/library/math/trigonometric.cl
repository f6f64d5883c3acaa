// An angle is split into a number of right angles, the `quadrant`, and a rest r of at most half of one. The functions
// that do that alike share the work for one angle once they are inlined.

// Up to here, three parts of pi / 2 are enough.
#define LARGE_ANGLE PICK(0x1p17f, 0x1p38)
#define RIGHT_ANGLE_MIDDLE PICK(-0x1.777a5cp-25f, 0x1.1a62633145c07p-54)
#define RIGHT_ANGLE_LOW PICK(-0x1.ee59dap-50f, -0x1.f1976b7ed8fbcp-110)

HELPER T reduce_angle(T size, U *quadrant) {
  T rounded = size * (T)(2 / PI) + ROUNDER, n = rounded - ROUNDER;
  *quadrant = AS(U, rounded);
  T rest = fused(n, -RIGHT_ANGLE_MIDDLE, fused(n, -(T)(PI / 2), size));
  return n * -RIGHT_ANGLE_LOW + rest;
}

HELPER T reduced_sin(T r) { return r * (r * r) * sin_tail(r * r) + r; }
HELPER T reduced_cos(T r) { return r * r * cos_tail(r * r) + 1; }

HELPER T sine(T r, U quadrant) {
  T of_even = reduced_sin(r), of_odd = reduced_cos(r);
  return flip_sign(quadrant & 1 ? of_odd : of_even, quadrant << (BITS(T) - 2));
}

HELPER T cosine(T r, U quadrant) {
  T of_even = reduced_cos(r), of_odd = reduced_sin(r);
  return flip_sign(quadrant & 1 ? of_odd : of_even, (quadrant + 1) << (BITS(T) - 2));
}

// Lambert's continued fraction, cut after five terms or after nine.
HELPER T tangent(T r, U quadrant) {
  T z = r * r;
#if PICK(1, 0)
  T above = z * (1.0f / 945) - 1.0f / 9, below = z * (1.0f / 63) - 4.0f / 9;
#else
  T above = ((z * (1.0 / 34459425) - 2.0 / 69615) * z + 1.0 / 255) * z - 7.0 / 51;
  T below = ((z * (1.0 / 765765) - 4.0 / 9945) * z + 7.0 / 255) * z - 8.0 / 17;
#endif
  T opposite = r * z * above + r, adjacent = z * below + 1;
  return (quadrant & 1 ? -adjacent : opposite) / (quadrant & 1 ? opposite : adjacent);
}

// The sine of `size` and so many more right angles.
MATH T __ncpu_rare_sin(bool is_large, T otherwise, T size, uint more) {
  if (!is_large)
    return otherwise;
  Reduction angle = reduce_large_angle(size);
  return sine((T)angle.rest, (U)angle.quadrant + more);
}

MATH T __ncpu_rare_tan(bool is_large, T otherwise, T size) {
  if (!is_large)
    return otherwise;
  Reduction angle = reduce_large_angle(size);
  return tangent((T)angle.rest, (U)angle.quadrant);
}

// The function of x, given that of |x| for an angle that is not large.
HELPER T finish_sin(T x, T value) { return flip_sign(__ncpu_rare_sin(FABS(x) > LARGE_ANGLE, value, FABS(x), 0), AS(U, x)); }
HELPER T finish_cos(T x, T value) { return __ncpu_rare_sin(FABS(x) > LARGE_ANGLE, value, FABS(x), 1); }
HELPER T finish_tan(T x, T value) { return flip_sign(__ncpu_rare_tan(FABS(x) > LARGE_ANGLE, value, FABS(x)), AS(U, x)); }

MATH T sin(T x) {
  U quadrant;
  T r = reduce_angle(FABS(x), &quadrant);
  return finish_sin(x, sine(r, quadrant));
}

MATH T cos(T x) {
  U quadrant;
  T r = reduce_angle(FABS(x), &quadrant);
  return finish_cos(x, cosine(r, quadrant));
}

#if PICK(0, 1)
// A double's two polynomials would take half as long again as one for half a turn. This is the sine of `size` less so
// many half turns. Its fit is a little high, so that the peak is 1 whatever the rounding.
HELPER T sine_past(T size, T half_turns) {
  T r = fused(half_turns, -2 * RIGHT_ANGLE_MIDDLE, fused(half_turns, -PI, size));
  r = half_turns * (-2 * RIGHT_ANGLE_LOW) + r;
  return at_least(at_most(r * (r * r) * wide_sin_tail(r * r) + r, (T)1), (T)-1);
}

// These share nothing, so src/stages/arithmetic/angles.rs puts the others back where both of one angle are wanted.
MATH T __ncpu_fast_sin(T x) {
  T rounded = FABS(x) * (1 / PI) + ROUNDER;
  return finish_sin(x, flip_sign(sine_past(FABS(x), rounded - ROUNDER), AS(U, rounded) << 63));
}

MATH T __ncpu_fast_cos(T x) {
  T rounded = (FABS(x) * (1 / PI) + 0.5) + ROUNDER;
  return finish_cos(x, flip_sign(sine_past(FABS(x), (rounded - ROUNDER) - 0.5), AS(U, rounded) << 63));
}
#endif

MATH T tan(T x) {
  U quadrant;
  T r = reduce_angle(FABS(x), &quadrant);
  return finish_tan(x, tangent(r, quadrant));
}

ROUTINE T sincos(T x, T *cosine) {
  *cosine = cos(x);
  return sin(x);
}

// As `reduce_angle`, for pi * size. Only the last product rounds.
HELPER T reduce_half_turns(T size, U *quadrant) {
  T within_turn = size - 2 * RINT(size * (T)0.5), rounded = 2 * within_turn + ROUNDER;
  *quadrant = AS(U, rounded);
  T rest = within_turn - (T)0.5 * (rounded - ROUNDER);
  return rest * (T)PI + rest * PICK(-0x1.777a5cp-24f, 0x1.1a62633145c07p-53);
}

// Adding 0 makes a zero positive.
MATH T sinpi(T x) {
  U quadrant;
  T r = reduce_half_turns(FABS(x), &quadrant);
  return flip_sign(sine(r, quadrant) + 0, AS(U, x));
}

MATH T cospi(T x) {
  U quadrant;
  T r = reduce_half_turns(FABS(x), &quadrant);
  return cosine(r, quadrant) + 0;
}

// At a multiple of a right angle, OpenCL wants the sign of the sine, or for a zero that of the cosine.
MATH T tanpi(T x) {
  U quadrant;
  T r = reduce_half_turns(FABS(x), &quadrant), value = tangent(r, quadrant);
  T at_multiple = flip_sign(FABS(value), quadrant << (BITS(T) - 2));
  return flip_sign(r == 0 ? at_multiple : value, AS(U, x));
}
