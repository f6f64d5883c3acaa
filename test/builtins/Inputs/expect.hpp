// Compares what a SYCL kernel computes with what the host expects.

#include <cmath>
#include <cstdio>
#include <sycl/sycl.hpp>

inline int failures = 0;

inline void expect_near(const char *what, double found, double expected, double tolerance = 0) {
  if (!(found == expected || std::fabs(found - expected) <= tolerance * std::fmax(1, std::fabs(expected)))) {
    std::printf("%s: found %.17g, expected %.17g\n", what, found, expected);
    failures++;
  }
}

template <typename T> T *shared(sycl::queue &queue, size_t count, T value = {}) {
  T *memory = sycl::malloc_shared<T>(count, queue);
  std::fill_n(memory, count, value);
  return memory;
}
