// Kernels whose work-items cooperate.
#pragma once

#include "benchmark.hpp"

inline Benchmark dot_reduction(Workspace &space) {
  size_t n = space.at_run_time(12'000'017);
  float *a = space.input<float>(n, 0, 1), *b = space.input<float>(n, 0, 1), *dot = space.output<float>(1);
  auto submit = [=, q = space.queue]() mutable {
    auto sum = sycl::reduction(dot, sycl::plus<>(), sycl::property::reduction::initialize_to_identity());
    q.parallel_for<class Dot>(sycl::range(n), sum, [=](sycl::id<1> i, auto &partial) { partial += a[i] * b[i]; });
  };
  return {submit, {dot, 1, 1e-3}, {.bytes = 8.0 * n}};
}

inline Benchmark tree_reduction(Workspace &space) {
  size_t n = space.at_run_time(8'000'009), group = space.at_run_time(256), items = round_up(n, group);
  float *values = space.input<float>(n, 0, 1), *sums = space.output<float>(items / group);
  auto submit = [=, q = space.queue]() mutable {
    q.submit([&](sycl::handler &handler) {
      sycl::local_accessor<float> partial(group, handler);
      handler.parallel_for<class TreeReduction>(sycl::nd_range<1>(items, group), [=](sycl::nd_item<1> item) {
        size_t i = item.get_global_id(0), local = item.get_local_id(0);
        partial[local] = i < n ? values[i] : 0;
        for (size_t stride = item.get_local_range(0) / 2; stride > 0; stride /= 2) {
          sycl::group_barrier(item.get_group());
          if (local < stride)
            partial[local] += partial[local + stride];
        }
        if (local == 0)
          sums[item.get_group(0)] = partial[0];
      });
    });
  };
  return {submit, {sums, items / group, 1e-5}, {.bytes = 4.0 * n}};
}

// The running sum within each work-group: shuffles scan each sub-group, and local memory joins them.
inline Benchmark scan_shuffles(Workspace &space) {
  size_t group = space.at_run_time(256), n = space.at_run_time(15'625) * group;
  int *values = space.input<int>(n, 0, 100), *sums = space.output<int>(n);
  auto submit = [=, q = space.queue]() mutable {
    q.submit([&](sycl::handler &handler) {
      sycl::local_accessor<int> totals(group, handler);
      handler.parallel_for<class ScanShuffles>(sycl::nd_range<1>(n, group), [=](sycl::nd_item<1> item) {
        sycl::sub_group sub_group = item.get_sub_group();
        uint32_t lane = sub_group.get_local_linear_id(), lanes = sub_group.get_local_linear_range();
        int sum = values[item.get_global_id(0)];
        for (uint32_t distance = 1; distance < lanes; distance *= 2) {
          int earlier = sycl::shift_group_right(sub_group, sum, distance);
          if (lane >= distance)
            sum += earlier;
        }
        if (lane == lanes - 1)
          totals[sub_group.get_group_linear_id()] = sum;
        sycl::group_barrier(item.get_group());
        for (uint32_t before = 0; before < sub_group.get_group_linear_id(); before++)
          sum += totals[before];
        sums[item.get_global_id(0)] = sum;
      });
    });
  };
  return {submit, {sums, n}};
}

// One work-group normalises each row.
inline Benchmark layer_norm(Workspace &space) {
  size_t rows = space.at_run_time(4000), width = space.at_run_time(1000), group = space.at_run_time(128);
  float *in = space.input<float>(rows * width, -1, 3), *out = space.output<float>(rows * width);
  float *gain = space.input<float>(width, 0.5, 1.5), *bias = space.input<float>(width, -1, 1);
  auto submit = [=, q = space.queue]() mutable {
    q.parallel_for<class LayerNorm>(sycl::nd_range<1>(rows * group, group), [=](sycl::nd_item<1> item) {
      size_t start = item.get_group(0) * width, first = item.get_local_id(0), step = item.get_local_range(0);
      float sum = 0, squares = 0;
      for (size_t i = first; i < width; i += step)
        sum += in[start + i];
      float mean = sycl::reduce_over_group(item.get_group(), sum, sycl::plus<>()) / width;
      for (size_t i = first; i < width; i += step)
        squares += (in[start + i] - mean) * (in[start + i] - mean);
      float variance = sycl::reduce_over_group(item.get_group(), squares, sycl::plus<>()) / width;
      float scale = sycl::rsqrt(variance + 1e-5f);
      for (size_t i = first; i < width; i += step)
        out[start + i] = (in[start + i] - mean) * scale * gain[i] + bias[i];
    });
  };
  return {submit, {out, rows * width, 1e-4}};
}
