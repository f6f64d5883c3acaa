// erf, as 16 polynomials. The end and the number of terms are those for which fit_avx512.py made them.

MATH T __ncpu_avx512_erf(T x) {
  const T end = PICK(4, 6);
  const int last = PICK(5, 12);
  T size = at_most(FABS(x), end), rounded = size * (15 / end) + ROUNDER, r = (rounded - ROUNDER) * -(end / 15) + size;
  T sum = LOOK_UP(ERF, last, AS(U, rounded));
#pragma unroll
  for (int row = last - 1; row >= 0; row--)
    sum = sum * r + LOOK_UP(ERF, row, AS(U, rounded));
  return COPYSIGN(sum, x);
}
