// The functions for one type, each file after those that it uses.

// They keep a NaN.
HELPER T at_most(T x, T limit) { return x > limit ? limit : x; }
HELPER T at_least(T x, T limit) { return x < limit ? limit : x; }
HELPER T flip_sign(T x, U by) { return AS(T, AS(U, x) ^ (by & SIGN_BIT)); }
HELPER bool is_odd(T integer) { return FLOOR(integer * (T)0.5) * 2 != integer; }

#include "exponential.cl"
#include "logarithm.cl"

#include "error_function.cl"
#include "hyperbolic.cl"
#include "inverse_trigonometric.cl"
#include "others.cl"
#include "power.cl"
#include "trigonometric.cl"

#include "relaxed.cl"

#include "avx512/avx512.cl"

#undef T
#undef U
#undef PICK
