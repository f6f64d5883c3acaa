// What a benchmark is, and the memory that it works in.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <random>
#include <sycl/sycl.hpp>
#include <vector>

// The array that a benchmark computes, and how closely two runtimes must agree on it.
struct Result {
  template <typename T>
  Result(const T *values, size_t count, double tolerance = 0, double share_of_outliers = 0)
      : data(values), count(count), bytes(count * sizeof(T)), tolerance(tolerance),
        share_of_outliers(share_of_outliers),
        element([](const void *array, size_t i) { return double(static_cast<const T *>(array)[i]); }) {}

  const void *data;
  size_t count, bytes;
  double tolerance;
  double share_of_outliers; // for chaotic results, which one rounding can change altogether
  double (*element)(const void *array, size_t index);
};

// The work of one run, where a peak rate limits it; else 0.
struct Work {
  double flops = 0; // in single precision
  double bytes = 0; // to and from main memory
};

struct Benchmark {
  std::function<void()> submit;
  Result result;
  Work work = {};
};

// Owns one benchmark's arrays, and fills them alike in every process.
class Workspace {
public:
  explicit Workspace(sycl::queue queue) : queue(queue) {}

  // Hides a size from the compiler, as reading it from the user's input would.
  static size_t at_run_time(size_t size) {
    volatile size_t hidden = size;
    return hidden;
  }

  // Filled with a value that no kernel computes, so that an element left unwritten shows.
  template <typename T> T *output(size_t count) {
    T *array = sycl::malloc_shared<T>(count, queue);
    if (!array)
      throw std::bad_alloc();
    arrays.emplace_back(array, [queue = queue](void *memory) { sycl::free(memory, queue); });
    std::memset(static_cast<void *>(array), 0x7f, count * sizeof(T));
    return array;
  }

  template <typename T> T *input(size_t count, double low, double high) {
    T *array = output<T>(count);
    for (size_t i = 0; i < count; i++)
      array[i] = T(uniform(low, high));
    return array;
  }

  double uniform(double low, double high) { return low + (high - low) * (engine() * 0x1p-32); }

  sycl::queue queue;

private:
  std::mt19937 engine;
  std::vector<std::shared_ptr<void>> arrays;
};

inline size_t round_up(size_t size, size_t multiple) { return (size + multiple - 1) / multiple * multiple; }
