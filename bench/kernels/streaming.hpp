// Kernels that do little arithmetic on each element of a large array.
#pragma once

#include "benchmark.hpp"

inline Benchmark triad(Workspace &space) {
  size_t n = space.at_run_time(24'000'001);
  float *a = space.output<float>(n), *b = space.input<float>(n, 0, 1), *c = space.input<float>(n, 0, 1);
  float scale = space.uniform(1, 2);
  auto submit = [=, q = space.queue]() mutable {
    q.parallel_for<class Triad>(n, [=](sycl::id<1> i) { a[i] = b[i] + scale * c[i]; });
  };
  return {submit, {a, n, 1e-6}, {.bytes = 12.0 * n}};
}

inline Benchmark transpose(Workspace &space) {
  size_t rows = space.at_run_time(3000), columns = space.at_run_time(2500);
  float *in = space.input<float>(rows * columns, 0, 1), *out = space.output<float>(rows * columns);
  auto submit = [=, q = space.queue]() mutable {
    q.parallel_for<class Transpose>(sycl::range(rows, columns), [=](sycl::id<2> at) {
      out[at[1] * rows + at[0]] = in[at[0] * columns + at[1]];
    });
  };
  return {submit, {out, rows * columns}, {.bytes = 8.0 * rows * columns}};
}

inline Benchmark stencil(Workspace &space) {
  int height = space.at_run_time(2050), width = space.at_run_time(2050);
  size_t n = size_t(height) * width;
  float *in = space.input<float>(n, 0, 1), *out = space.output<float>(n);
  auto submit = [=, q = space.queue]() mutable {
    q.parallel_for<class Stencil>(sycl::range<2>(height, width), [=](sycl::id<2> at) {
      int y = at[0], x = at[1], i = y * width + x;
      if (y > 0 && y < height - 1 && x > 0 && x < width - 1)
        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
      else
        out[i] = in[i];
    });
  };
  return {submit, {out, n, 1e-6}, {.bytes = 8.0 * n}};
}

// A 3 x 3 Gaussian blur of a grey image, whose edge is repeated.
inline Benchmark blur_bytes(Workspace &space) {
  int height = space.at_run_time(2160), width = space.at_run_time(3840);
  size_t n = size_t(height) * width;
  uint8_t *in = space.input<uint8_t>(n, 0, 256), *out = space.output<uint8_t>(n);
  auto submit = [=, q = space.queue]() mutable {
    q.parallel_for<class BlurBytes>(sycl::range<2>(height, width), [=](sycl::id<2> at) {
      int y = at[0], x = at[1], sum = 0;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
          int row = sycl::clamp(y + dy, 0, height - 1), column = sycl::clamp(x + dx, 0, width - 1);
          sum += in[row * width + column] * (dy == 0 ? 2 : 1) * (dx == 0 ? 2 : 1);
        }
      out[y * width + x] = (sum + 8) / 16;
    });
  };
  return {submit, {out, n}};
}

// One step of particles that fall under drag and bounce off the ground.
inline Benchmark particles_float4(Workspace &space) {
  size_t n = space.at_run_time(500'009);
  auto *position = reinterpret_cast<sycl::float4 *>(space.input<float>(4 * n, 0, 1));
  auto *velocity = reinterpret_cast<sycl::float4 *>(space.input<float>(4 * n, -1, 1));
  auto *moved = space.output<sycl::float4>(n);
  float step = space.uniform(0.1, 0.2);
  auto submit = [=, q = space.queue]() mutable {
    q.parallel_for<class Particles>(n, [=](sycl::id<1> i) {
      sycl::float4 v = velocity[i];
      v += (sycl::float4(0, -9.81f, 0, 0) - 0.1f * sycl::length(v) * v) * step;
      sycl::float4 p = position[i] + v * step;
      p.y() = sycl::fabs(p.y());
      moved[i] = p;
    });
  };
  return {submit, {reinterpret_cast<float *>(moved), 4 * n, 1e-5}};
}

inline Benchmark histogram(Workspace &space) {
  size_t n = space.at_run_time(4'000'037), bins = 256, group = 256, items = 64 * group;
  uint8_t *values = space.input<uint8_t>(n, 0, bins);
  uint32_t *counts = space.output<uint32_t>(bins);
  auto submit = [=, q = space.queue]() mutable {
    using sycl::memory_order, sycl::memory_scope, sycl::access::address_space;
    using LocalCount =
        sycl::atomic_ref<uint32_t, memory_order::relaxed, memory_scope::work_group, address_space::local_space>;
    using GlobalCount =
        sycl::atomic_ref<uint32_t, memory_order::relaxed, memory_scope::device, address_space::global_space>;
    q.memset(counts, 0, bins * sizeof *counts);
    q.submit([&](sycl::handler &handler) {
      sycl::local_accessor<uint32_t> local(bins, handler);
      handler.parallel_for<class Histogram>(sycl::nd_range<1>(items, group), [=](sycl::nd_item<1> item) {
        size_t first = item.get_local_id(0), step = item.get_local_range(0);
        for (size_t bin = first; bin < bins; bin += step)
          local[bin] = 0;
        sycl::group_barrier(item.get_group());
        for (size_t i = item.get_global_id(0); i < n; i += item.get_global_range(0))
          LocalCount(local[values[i]]) += 1;
        sycl::group_barrier(item.get_group());
        for (size_t bin = first; bin < bins; bin += step)
          GlobalCount(counts[bin]) += local[bin];
      });
    });
  };
  return {submit, {counts, bins}};
}
