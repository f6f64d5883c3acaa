// The geometric functions.

#define DEFINE(T, U)                                                                               \
  ROUTINE T dot(T p, T q) { return p * q; }                                                        \
  ROUTINE T dot(T##2 p, T##2 q) { return p.x * q.x + p.y * q.y; }                                  \
  ROUTINE T dot(T##3 p, T##3 q) { return p.z * q.z + dot(p.xy, q.xy); }                            \
  ROUTINE T dot(T##4 p, T##4 q) { return p.w * q.w + dot(p.xyz, q.xyz); }                          \
  ROUTINE T##3 cross(T##3 p, T##3 q) { return p.yzx * q.zxy - p.zxy * q.yzx; }                     \
  ROUTINE T##4 cross(T##4 p, T##4 q) { return (T##4)(cross(p.xyz, q.xyz), 0); }
EACH_WIDE_FLOAT(DEFINE)
#undef DEFINE

// A power of two that brings a vector with this sum of squares to where the sum is exact enough, or
// with a `direction` of -1 brings it back.
HELPER float safe_scale(float squares, int direction) {
  float unless_huge = squares < 0x1p-100f ? power_of_two(squares, 100 * direction) : 1;
  return squares == INFINITY ? power_of_two(squares, -70 * direction) : unless_huge;
}
HELPER double safe_scale(double squares, int direction) {
  double unless_huge = squares < 0x1p-900 ? power_of_two(squares, 600 * direction) : 1;
  return squares == INFINITY ? power_of_two(squares, -600 * direction) : unless_huge;
}

#define DEFINE(T, V)                                                                               \
  ROUTINE T fast_length(V p) { return SQRT(dot(p, p)); }                                           \
  ROUTINE T fast_distance(V p, V q) { return fast_length(p - q); }                                 \
  ROUTINE V fast_normalize(V p) {                                                                  \
    T size = fast_length(p);                                                                       \
    return p * (1 / (size == 0 ? 1 : size));                                                       \
  }                                                                                                \
  ROUTINE T length(V p) {                                                                          \
    T squares = dot(p, p);                                                                         \
    return fast_length(p * safe_scale(squares, 1)) * safe_scale(squares, -1);                      \
  }                                                                                                \
  ROUTINE T distance(V p, V q) { return length(p - q); }                                           \
  ROUTINE V normalize(V p) {                                                                       \
    T squares = dot(p, p);                                                                         \
    V scaled = p * safe_scale(squares, 1);                                                         \
    V infinities = FABS(p) == (V)INFINITY ? COPYSIGN((V)1, p) : p * 0;                             \
    bool is_infinite = dot(scaled, scaled) == INFINITY, is_huge = squares == INFINITY && !is_infinite;\
    V direction = is_infinite ? infinities : scaled;                                               \
    /* The whole scale would cost the small elements of a huge vector their digits. */             \
    T size = fast_length(direction), root = is_huge ? SQRT(safe_scale((T)INFINITY, 1)) : 1;        \
    return (is_huge ? p * root : direction) * (root / (size == 0 ? 1 : size));                     \
  }
#define DEFINE_FOR_EACH_LENGTH(T, U) DEFINE(T, T) DEFINE(T, T##2) DEFINE(T, T##3) DEFINE(T, T##4)
EACH_WIDE_FLOAT(DEFINE_FOR_EACH_LENGTH)
#undef DEFINE
