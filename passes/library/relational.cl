// The relational functions. The resolver turns the 1 of a true element into all ones.

#define DEFINE(T, U)                                                                               \
  ROUTINE int isequal(T x, T y) { return x == y; }                                                 \
  ROUTINE int isnotequal(T x, T y) { return x != y; }                                              \
  ROUTINE int isgreater(T x, T y) { return x > y; }                                                \
  ROUTINE int isgreaterequal(T x, T y) { return x >= y; }                                          \
  ROUTINE int isless(T x, T y) { return x < y; }                                                   \
  ROUTINE int islessequal(T x, T y) { return x <= y; }                                             \
  ROUTINE int islessgreater(T x, T y) { return x < y || x > y; }                                   \
  ROUTINE int isordered(T x, T y) { return x == x && y == y; }                                     \
  ROUTINE int isunordered(T x, T y) { return x != x || y != y; }                                   \
  ROUTINE int isfinite(T x) { return FABS(x) < INFINITY; }                                         \
  ROUTINE int isinf(T x) { return IS_INFINITE(x); }                                                \
  ROUTINE int isnan(T x) { return x != x; }                                                        \
  ROUTINE int isnormal(T x) { return isfinite(x) && (AS(U, x) & AS(U, (T)INFINITY)) != 0; }        \
  ROUTINE int signbit(T x) { return AS(U, x) >> (BITS(T) - 1); }                                   \
  ROUTINE T bitselect(T x, T y, T mask) { return AS(T, bitselect(AS(U, x), AS(U, y), AS(U, mask))); }
EACH_FLOAT(DEFINE)
#undef DEFINE
