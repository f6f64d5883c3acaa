// Kernels whose indices are not affine in the ids.
#pragma once

#include "benchmark.hpp"

inline Benchmark mirrored_window(Workspace &space) {
  int width = space.at_run_time(1'000), height = space.at_run_time(600), radius = space.at_run_time(3);
  float *image = space.input<float>(width * height, 0, 1), *smooth = space.output<float>(width * height);
  auto submit = [=, q = space.queue]() mutable {
    sycl::nd_range<2> range({round_up(height, 16), round_up(width, 16)}, {16, 16});
    q.parallel_for<class MirroredWindow>(range, [=](sycl::nd_item<2> item) {
      int y = item.get_global_id(0), x = item.get_global_id(1);
      if (x >= width || y >= height)
        return;
      auto mirror = [](int at, int size) { return at < 0 ? -at : at >= size ? 2 * size - 2 - at : at; };
      float sum = 0;
      for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
          sum += image[mirror(y + dy, height) * width + mirror(x + dx, width)] * (20 - dx * dx - dy * dy);
      smooth[y * width + x] = sum;
    });
  };
  return {submit, {smooth, size_t(width * height), 1e-5}};
}

inline Benchmark wrapped_life(Workspace &space) {
  int side = space.at_run_time(1'500);
  int *cells = space.input<int>(side * side, 0, 2), *next = space.output<int>(side * side);
  auto submit = [=, q = space.queue]() mutable {
    sycl::nd_range<2> range({round_up(side, 8), round_up(side, 32)}, {8, 32});
    q.parallel_for<class WrappedLife>(range, [=](sycl::nd_item<2> item) {
      int y = item.get_global_id(0), x = item.get_global_id(1);
      if (x >= side || y >= side)
        return;
      int left = x == 0 ? side - 1 : x - 1, right = x + 1 == side ? 0 : x + 1, around = -cells[y * side + x];
      for (int row : {(y + side - 1) % side, y, (y + 1) % side})
        around += cells[row * side + left] + cells[row * side + x] + cells[row * side + right];
      next[y * side + x] = around == 3 || (around == 2 && cells[y * side + x]);
    });
  };
  return {submit, {next, size_t(side * side)}};
}

// The last merge of a bitonic sort, with a launch for each distance.
inline Benchmark bitonic_step(Workspace &space) {
  int n = space.at_run_time(1 << 18);
  int *given = space.input<int>(n, 0, 1e9), *keys = space.output<int>(n);
  auto submit = [=, q = space.queue]() mutable {
    q.copy(given, keys, n);
    for (int distance = n / 2; distance > 0; distance /= 2)
      q.parallel_for<class BitonicStep>(sycl::nd_range<1>(n, 256), [=](sycl::nd_item<1> item) {
        int own = item.get_global_id(0), other = own ^ distance;
        if (other > own && keys[own] > keys[other])
          std::swap(keys[own], keys[other]);
      });
  };
  return {submit, {keys, size_t(n)}};
}

// A Walsh-Hadamard transform of each group's values.
inline Benchmark butterflies(Workspace &space) {
  size_t group = space.at_run_time(256), n = space.at_run_time(4'000) * group;
  float *values = space.input<float>(n, -1, 1), *spectra = space.output<float>(n);
  auto submit = [=, q = space.queue]() mutable {
    q.submit([&](sycl::handler &handler) {
      sycl::local_accessor<float> shared(group, handler);
      handler.parallel_for<class Butterflies>(sycl::nd_range<1>(n, group), [=](sycl::nd_item<1> item) {
        int own = item.get_local_id(0), size = item.get_local_range(0);
        float value = values[item.get_global_id(0)];
        for (int distance = 1; distance < size; distance *= 2) {
          shared[own] = value;
          sycl::group_barrier(item.get_group());
          value = shared[own ^ distance] + (own & distance ? -value : value);
          sycl::group_barrier(item.get_group());
        }
        spectra[item.get_global_id(0)] = value;
      });
    });
  };
  return {submit, {spectra, n, 1e-5}};
}

inline Benchmark table_lookup(Workspace &space) {
  size_t n = space.at_run_time(2'000'003), entries = space.at_run_time(4'096);
  float *table = space.input<float>(entries + 1, 0, 1), *places = space.input<float>(n, 0, entries - 1);
  float *values = space.output<float>(n);
  auto submit = [=, q = space.queue]() mutable {
    q.parallel_for<class TableLookup>(sycl::nd_range<1>(round_up(n, 256), 256), [=](sycl::nd_item<1> item) {
      size_t i = item.get_global_id(0);
      if (i < n) {
        int below = places[i];
        values[i] = table[below] + (places[i] - below) * (table[below + 1] - table[below]);
      }
    });
  };
  return {submit, {values, n, 1e-5}};
}
