// The functions in long double, with the special cases of the OpenCL C specification.

#include <math.h>

typedef long double real;

#define FROM_LIBM(name) static real exact_##name(real x, real y) { return name##l(x); }
FROM_LIBM(acos) FROM_LIBM(acosh) FROM_LIBM(asin) FROM_LIBM(asinh) FROM_LIBM(atan) FROM_LIBM(atanh)
FROM_LIBM(cbrt) FROM_LIBM(cos) FROM_LIBM(cosh) FROM_LIBM(erf) FROM_LIBM(erfc) FROM_LIBM(exp)
FROM_LIBM(exp10) FROM_LIBM(exp2) FROM_LIBM(expm1) FROM_LIBM(lgamma) FROM_LIBM(log) FROM_LIBM(log10)
FROM_LIBM(log1p) FROM_LIBM(log2) FROM_LIBM(sin) FROM_LIBM(sinh) FROM_LIBM(sqrt) FROM_LIBM(tan)
FROM_LIBM(tanh) FROM_LIBM(tgamma)

static real exact_atan2(real x, real y) { return atan2l(x, y); }
static real exact_hypot(real x, real y) { return hypotl(x, y); }
static real exact_pow(real x, real y) { return powl(x, y); }
static real exact_pown(real x, real n) { return powl(x, n); }
static real exact_divide(real x, real y) { return x / y; }
static real exact_recip(real x, real y) { return 1 / x; }
static real exact_rsqrt(real x, real y) { return 1 / sqrtl(x); }
static real exact_acospi(real x, real y) { return acosl(x) / M_PIl; }
static real exact_asinpi(real x, real y) { return asinl(x) / M_PIl; }
static real exact_atanpi(real x, real y) { return atanl(x) / M_PIl; }
static real exact_atan2pi(real x, real y) { return atan2l(x, y) / M_PIl; }
static real exact_sincos(real x, real second) { return second ? cosl(x) : sinl(x); }

static real exact_sinpi(real x, real y) {
  real turn = remainderl(x, 2);
  real folded = fabsl(turn) > 0.5 ? copysignl(1, turn) - turn : turn;
  return folded == 0 ? copysignl(0, x) : sinl(M_PIl * folded);
}

static real exact_cospi(real x, real y) { return sinl(M_PIl * (0.5 - fabsl(remainderl(x, 2)))); }
static real exact_tanpi(real x, real y) { return exact_sinpi(x, y) / exact_cospi(x, y); }

static real exact_powr(real x, real y) {
  real logarithm = y * logl(x);
  return isnan(logarithm) ? NAN : powl(fabsl(x), y);
}

static real exact_rootn(real x, real n) {
  int is_odd = fmodl(n, 2) != 0;
  real size = n == 0 || (x < 0 && !is_odd) ? NAN : powl(fabsl(x), 1 / n);
  return is_odd ? copysignl(size, x) : size;
}

static real exact_lgamma_r(real x, real second) {
  int sign;
  real size = lgammal_r(x, &sign);
  return !second ? size : x <= 0 && x == floorl(x) ? 0 : sign;
}
