// Atomics and fences. Only one fibre runs at a time, so an atomic is a plain update.
// A fibre runs until its next meeting, so it may wait only for what earlier work-items did.

#define BUILTIN __attribute__((overloadable))

BUILTIN void mem_fence(cl_mem_fence_flags flags) {}
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) {}
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) {}
BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order o, memory_scope s) {}

#define UPDATE(T, space, result)                                                                   \
  {                                                                                                \
    T old = *(volatile space T *)p;                                                                \
    *(volatile space T *)p = result;                                                               \
    return old;                                                                                    \
  }

// ---- OpenCL C 1.2 ----

#define LEGACY(name, T, space, result, ...)                                                        \
  BUILTIN T name(volatile space T *p, ##__VA_ARGS__) UPDATE(T, space, result)
#define LEGACY_IN(prefix, T, space)                                                                \
  LEGACY(prefix##_inc, T, space, old + 1)                                                          \
  LEGACY(prefix##_dec, T, space, old - 1)                                                          \
  LEGACY(prefix##_add, T, space, old + x, T x)                                                     \
  LEGACY(prefix##_sub, T, space, old - x, T x)                                                     \
  LEGACY(prefix##_and, T, space, old & x, T x)                                                     \
  LEGACY(prefix##_or, T, space, old | x, T x)                                                      \
  LEGACY(prefix##_xor, T, space, old ^ x, T x)                                                     \
  LEGACY(prefix##_min, T, space, x < old ? x : old, T x)                                           \
  LEGACY(prefix##_max, T, space, x > old ? x : old, T x)                                           \
  LEGACY(prefix##_xchg, T, space, x, T x)                                                          \
  LEGACY(prefix##_cmpxchg, T, space, old == expected ? x : old, T expected, T x)
#define LEGACY_ATOMICS(prefix, T) LEGACY_IN(prefix, T, global) LEGACY_IN(prefix, T, local)

LEGACY_ATOMICS(atomic, int)
LEGACY_ATOMICS(atomic, uint)
LEGACY_ATOMICS(atom, int)
LEGACY_ATOMICS(atom, uint)
LEGACY_ATOMICS(atom, long)
LEGACY_ATOMICS(atom, ulong)
LEGACY(atomic_xchg, float, global, x, float x)
LEGACY(atomic_xchg, float, local, x, float x)

// ---- C11 ----

#define FORMS(R, name, body, ...)                                                                  \
  BUILTIN R name(__VA_ARGS__) body                                                                 \
  BUILTIN R name##_explicit(__VA_ARGS__, memory_order o) body                                      \
  BUILTIN R name##_explicit(__VA_ARGS__, memory_order o, memory_scope s) body
#define FETCH(name, T, space, result)                                                              \
  FORMS(T, atomic_##name, UPDATE(T, space, result), volatile space atomic_##T *p, T x)

// Values are compared by their bits, and the weak form never fails without cause.
#define COMPARE(T, Bits, space)                                                                    \
  {                                                                                                \
    T old = *(volatile space T *)p;                                                                \
    bool is_equal = as_##Bits(old) == as_##Bits(*expected);                                        \
    if (is_equal)                                                                                  \
      *(volatile space T *)p = x;                                                                  \
    else                                                                                           \
      *expected = old;                                                                             \
    return is_equal;                                                                               \
  }
#define COMPARE_FORMS(name, body, ...)                                                             \
  BUILTIN bool name(__VA_ARGS__) body                                                              \
  BUILTIN bool name##_explicit(__VA_ARGS__, memory_order o, memory_order f) body                   \
  BUILTIN bool name##_explicit(__VA_ARGS__, memory_order o, memory_order f, memory_scope s) body
#define COMPARISON(strength, T, Bits, space, other)                                                \
  COMPARE_FORMS(atomic_compare_exchange_##strength, COMPARE(T, Bits, space),                       \
                volatile space atomic_##T *p, other T *expected, T x)
#define COMPARISONS(T, Bits, space, other)                                                         \
  COMPARISON(strong, T, Bits, space, other) COMPARISON(weak, T, Bits, space, other)

#define ARITHMETIC(T, Bits, space)                                                                 \
  BUILTIN void atomic_init(volatile space atomic_##T *p, T x) { *(volatile space T *)p = x; }      \
  FORMS(T, atomic_load, { return *(volatile space T *)p; }, volatile space atomic_##T *p)          \
  FORMS(void, atomic_store, { *(volatile space T *)p = x; }, volatile space atomic_##T *p, T x)    \
  COMPARISONS(T, Bits, space, generic)                                                             \
  COMPARISONS(T, Bits, space, global)                                                              \
  COMPARISONS(T, Bits, space, local)                                                               \
  COMPARISONS(T, Bits, space, private)                                                             \
  FETCH(exchange, T, space, x)                                                                     \
  FETCH(fetch_add, T, space, old + x)                                                              \
  FETCH(fetch_sub, T, space, old - x)                                                              \
  FETCH(fetch_min, T, space, x < old || old != old ? x : old)                                      \
  FETCH(fetch_max, T, space, x > old || old != old ? x : old)
#define INTEGER(T, space)                                                                          \
  ARITHMETIC(T, T, space)                                                                          \
  FETCH(fetch_and, T, space, old & x)                                                              \
  FETCH(fetch_or, T, space, old | x)                                                               \
  FETCH(fetch_xor, T, space, old ^ x)
#define C11_ATOMICS(space)                                                                         \
  INTEGER(int, space)                                                                              \
  INTEGER(uint, space)                                                                             \
  INTEGER(long, space)                                                                             \
  INTEGER(ulong, space)                                                                            \
  ARITHMETIC(float, uint, space)                                                                   \
  ARITHMETIC(double, ulong, space)                                                                 \
  FORMS(bool, atomic_flag_test_and_set, UPDATE(int, space, 1), volatile space atomic_flag *p)      \
  FORMS(void, atomic_flag_clear, { *(volatile space int *)p = 0; }, volatile space atomic_flag *p)

C11_ATOMICS(generic)
C11_ATOMICS(global)
C11_ATOMICS(local)
