// Kernels whose groups have shapes and sizes that suit a GPU.
#pragma once

#include "benchmark.hpp"

inline Benchmark tree_argmax(Workspace &space) {
  constexpr int group = 256;
  int rows = space.at_run_time(4'000), columns = space.at_run_time(300);
  float *scores = space.input<float>(rows * columns, 0, 1);
  int *winners = space.output<int>(rows);
  auto submit = [=, q = space.queue]() mutable {
    q.submit([&](sycl::handler &handler) {
      sycl::local_accessor<float> best(group, handler);
      sycl::local_accessor<int> places(group, handler);
      handler.parallel_for<class TreeArgmax>(sycl::nd_range<1>(rows * group, group), [=](sycl::nd_item<1> item) {
        int row = item.get_group(0), own = item.get_local_id(0), place = 0;
        float score = -1;
        for (int column = own; column < columns; column += group)
          if (scores[row * columns + column] > score)
            score = scores[row * columns + column], place = column;
        best[own] = score, places[own] = place;
        for (int stride = group / 2; stride > 0; stride /= 2) {
          sycl::group_barrier(item.get_group());
          if (own < stride && best[own + stride] > best[own])
            best[own] = best[own + stride], places[own] = places[own + stride];
        }
        if (own == 0)
          winners[row] = places[0];
      });
    });
  };
  return {submit, {winners, size_t(rows)}};
}

// Libraries that ask the device for its largest group leave most of each one idle.
inline Benchmark oversized_groups(Workspace &space) {
  int teams = space.at_run_time(1'000), group = space.at_run_time(4'096), length = space.at_run_time(64);
  float *values = space.input<float>(teams * length, 0, 1), *shares = space.output<float>(teams * length);
  auto submit = [=, q = space.queue]() mutable {
    q.submit([&](sycl::handler &handler) {
      sycl::local_accessor<float> shared(length + 1, handler);
      handler.parallel_for<class OversizedGroups>(sycl::nd_range<1>(teams * group, group), [=](sycl::nd_item<1> item) {
        int first = item.get_group(0) * length, own = item.get_local_id(0), size = item.get_local_range(0);
        for (int i = own; i < length; i += size)
          shared[i] = values[first + i];
        sycl::group_barrier(item.get_group());
        if (own == 0)
          shared[length] = 1 / (1 + shared[0] + shared[length - 1]);
        sycl::group_barrier(item.get_group());
        for (int i = own; i < length; i += size)
          shares[first + i] = shared[i] * shared[length];
      });
    });
  };
  return {submit, {shares, size_t(teams * length), 1e-5}};
}

inline Benchmark short_softmax(Workspace &space) {
  int rows = space.at_run_time(8'000), columns = space.at_run_time(200), group = space.at_run_time(128);
  float *scores = space.input<float>(rows * columns, -5, 5), *odds = space.output<float>(rows * columns);
  auto submit = [=, q = space.queue]() mutable {
    q.parallel_for<class ShortSoftmax>(sycl::nd_range<1>(rows * group, group), [=](sycl::nd_item<1> item) {
      int first = item.get_group(0) * columns, own = item.get_local_id(0), size = item.get_local_range(0);
      float top = -1e30f, sum = 0;
      for (int i = own; i < columns; i += size)
        top = sycl::fmax(top, scores[first + i]);
      top = sycl::reduce_over_group(item.get_group(), top, sycl::maximum<>());
      for (int i = own; i < columns; i += size)
        sum += sycl::exp(scores[first + i] - top);
      sum = sycl::reduce_over_group(item.get_group(), sum, sycl::plus<>());
      for (int i = own; i < columns; i += size)
        odds[first + i] = sycl::exp(scores[first + i] - top) / sum;
    });
  };
  return {submit, {odds, size_t(rows * columns), 1e-4}};
}

// Multiplies many pairs of 4 x 4 matrices, one in each group.
inline Benchmark narrow_groups(Workspace &space) {
  size_t pairs = space.at_run_time(60'000);
  float *left = space.input<float>(16 * pairs, -1, 1), *right = space.input<float>(16 * pairs, -1, 1);
  float *products = space.output<float>(16 * pairs);
  auto submit = [=, q = space.queue]() mutable {
    q.submit([&](sycl::handler &handler) {
      sycl::local_accessor<float> a(16, handler), b(16, handler);
      handler.parallel_for<class NarrowGroups>(sycl::nd_range<2>({4 * pairs, 4}, {4, 4}), [=](sycl::nd_item<2> item) {
        int y = item.get_local_id(0), x = item.get_local_id(1), at = item.get_group(0) * 16 + y * 4 + x;
        a[y * 4 + x] = left[at], b[y * 4 + x] = right[at];
        sycl::group_barrier(item.get_group());
        float sum = 0;
        for (int k = 0; k < 4; k++)
          sum += a[y * 4 + k] * b[k * 4 + x];
        products[at] = sum;
      });
    });
  };
  return {submit, {products, 16 * pairs, 1e-5}};
}

// CUDA's x was taken for SYCL's first dimension, which is the slowest. So each group is one work-item wide.
inline Benchmark column_groups(Workspace &space) {
  int planes = space.at_run_time(1'000), length = space.at_run_time(2'000);
  int *values = space.input<int>(planes * length, 0, 100), *energies = space.output<int>(planes);
  auto submit = [=, q = space.queue]() mutable {
    q.parallel_for<class ColumnGroups>(sycl::nd_range<2>({128, size_t(planes)}, {128, 1}), [=](sycl::nd_item<2> item) {
      int plane = item.get_group(1), energy = 0;
      for (int i = item.get_local_id(0); i < length; i += item.get_local_range(0))
        energy += values[plane * length + i] * values[plane * length + i];
      energy = sycl::reduce_over_group(item.get_group(), energy, sycl::plus<>());
      if (item.get_local_linear_id() == 0)
        energies[plane] = energy;
    });
  };
  return {submit, {energies, size_t(planes)}};
}
