// Kernels whose work-items are independent, and whose arithmetic is awkward for vectors.
#pragma once

#include "benchmark.hpp"

// One work-item for each index below `n`, in groups of 256 with a guard.
template <typename Name, typename Body> auto for_each_index(Workspace &space, int n, Body body) {
  return [=, q = space.queue]() mutable {
    q.parallel_for<Name>(sycl::nd_range<1>(round_up(n, 256), 256), [=](sycl::nd_item<1> item) {
      int i = item.get_global_id(0);
      if (i < n)
        body(i);
    });
  };
}

inline Benchmark powers(Workspace &space) {
  size_t n = space.at_run_time(300'007);
  double *heat = space.input<double>(n, 1e2, 1e6), *rates = space.output<double>(n);
  auto body = [=](int i) {
    double t = heat[i];
    rates[i] = sycl::pow(t / 300, -0.64) / (1 + sycl::pow(t / 4e5, 0.83)) + sycl::pow(t, 0.21) * sycl::exp(-900 / t);
  };
  return {for_each_index<class Powers>(space, n, body), {rates, n, 1e-10}};
}

inline Benchmark activations(Workspace &space) {
  size_t n = space.at_run_time(1'000'003);
  float *values = space.input<float>(n, -6, 6), *gated = space.output<float>(n);
  auto body = [=](int i) {
    float x = values[i];
    gated[i] = x * sycl::tanh(sycl::log(1 + sycl::exp(x))) + 1 / (1 + sycl::exp(-x));
  };
  return {for_each_index<class Activations>(space, n, body), {gated, n, 1e-4}};
}

inline Benchmark atomic_maximum(Workspace &space) {
  size_t n = space.at_run_time(1'000'003);
  float *errors = space.input<float>(n, -1, 1), *worst = space.output<float>(1);
  auto search = for_each_index<class AtomicMaximum>(space, n, [=](int i) {
    sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device>(*worst).fetch_max(sycl::fabs(errors[i]));
  });
  return {[=]() mutable { *worst = 0, search(); }, {worst, 1}};
}

inline Benchmark bytes_with_doubles(Workspace &space) {
  size_t n = space.at_run_time(4'000'037);
  uint8_t *front = space.input<uint8_t>(n, 0, 256), *back = space.input<uint8_t>(n, 0, 256);
  uint8_t *shown = space.output<uint8_t>(n);
  auto body = [=](int i) {
    if (front[i] > 40)
      shown[i] = 0.75 * front[i] + 0.25 * back[i];
  };
  return {for_each_index<class BytesWithDoubles>(space, n, body), {shown, n}};
}

// How often each column of a text has each of three letters.
inline Benchmark letter_counts(Workspace &space) {
  size_t rows = space.at_run_time(500), columns = space.at_run_time(20'011);
  char *text = space.input<char>(rows * columns, 'a', 'e');
  int *scores = space.output<int>(columns);
  auto body = [=](int column) {
    int counts[3] = {};
    for (size_t row = 0; row < rows; row++) {
      char letter = text[row * columns + column];
      if (letter == 'a')
        counts[0]++;
      else if (letter == 'b')
        counts[1]++;
      else if (letter == 'c')
        counts[2]++;
    }
    scores[column] = counts[0] * counts[1] - counts[2];
  };
  return {for_each_index<class LetterCounts>(space, columns, body), {scores, columns}};
}

inline Benchmark collatz(Workspace &space) {
  size_t n = space.at_run_time(100'003);
  int *lengths = space.output<int>(n);
  auto body = [=](int i) {
    int steps = 0;
    for (uint32_t value = i + 1; value != 1; steps++)
      value = value % 2 ? 3 * value + 1 : value / 2;
    lengths[i] = steps;
  };
  return {for_each_index<class Collatz>(space, n, body), {lengths, n}};
}

[[gnu::noinline]] inline float well_depth(float distance, float width) {
  float square = width * width / (distance * distance), sixth = square * square * square;
  return 4 * sixth * (sixth - 1);
}

inline Benchmark noinline_helper(Workspace &space) {
  size_t n = space.at_run_time(1'000'003);
  float *distances = space.input<float>(n, 1, 3), *energies = space.output<float>(n);
  auto body = [=](int i) { energies[i] = well_depth(distances[i], 0.9f) + well_depth(distances[i] + 1, 1.1f); };
  return {for_each_index<class NoinlineHelper>(space, n, body), {energies, n, 1e-4}};
}

inline Benchmark row_sums(Workspace &space) {
  size_t rows = space.at_run_time(1'001), columns = space.at_run_time(3'001);
  float *values = space.input<float>(rows * columns, 0, 1), *norms = space.output<float>(rows);
  auto body = [=](int row) {
    float sum = 0;
    for (size_t column = 0; column < columns; column++)
      sum += values[row * columns + column] * values[row * columns + column];
    norms[row] = sum;
  };
  return {for_each_index<class RowSums>(space, rows, body), {norms, rows, 1e-4}};
}
