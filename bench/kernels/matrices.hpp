// Dense and sparse linear algebra.
#pragma once

#include "benchmark.hpp"

inline Benchmark matmul_naive(Workspace &space) {
  size_t rows = space.at_run_time(750), columns = space.at_run_time(1000), depth = space.at_run_time(600);
  float *a = space.input<float>(rows * depth, -1, 1), *b = space.input<float>(depth * columns, -1, 1);
  float *c = space.output<float>(rows * columns);
  auto submit = [=, q = space.queue]() mutable {
    q.parallel_for<class MatmulNaive>(sycl::range(rows, columns), [=](sycl::id<2> at) {
      size_t row = at[0], column = at[1];
      float sum = 0;
      for (size_t k = 0; k < depth; k++)
        sum += a[row * depth + k] * b[k * columns + column];
      c[row * columns + column] = sum;
    });
  };
  return {submit, {c, rows * columns, 1e-4}, {.flops = 2.0 * rows * columns * depth}};
}

inline Benchmark matmul_tiled(Workspace &space) {
  constexpr size_t tile = 16;
  size_t n = space.at_run_time(47 * tile);
  float *a = space.input<float>(n * n, -1, 1), *b = space.input<float>(n * n, -1, 1);
  float *c = space.output<float>(n * n);
  auto submit = [=, q = space.queue]() mutable {
    q.submit([&](sycl::handler &handler) {
      sycl::local_accessor<float, 2> a_tile({tile, tile}, handler), b_tile({tile, tile}, handler);
      handler.parallel_for<class MatmulTiled>(sycl::nd_range<2>({n, n}, {tile, tile}), [=](sycl::nd_item<2> item) {
        size_t row = item.get_global_id(0), column = item.get_global_id(1);
        size_t y = item.get_local_id(0), x = item.get_local_id(1);
        float sum = 0;
        for (size_t start = 0; start < n; start += tile) {
          a_tile[y][x] = a[row * n + start + x];
          b_tile[y][x] = b[(start + y) * n + column];
          sycl::group_barrier(item.get_group());
          for (size_t k = 0; k < tile; k++)
            sum += a_tile[y][k] * b_tile[k][x];
          sycl::group_barrier(item.get_group());
        }
        c[row * n + column] = sum;
      });
    });
  };
  return {submit, {c, n * n, 1e-4}, {.flops = 2.0 * n * n * n}};
}

inline Benchmark matvec(Workspace &space) {
  size_t rows = space.at_run_time(5000), columns = space.at_run_time(4099);
  float *matrix = space.input<float>(rows * columns, -1, 1), *x = space.input<float>(columns, -1, 1);
  float *y = space.output<float>(rows);
  auto submit = [=, q = space.queue]() mutable {
    q.parallel_for<class Matvec>(rows, [=](sycl::id<1> row) {
      float sum = 0;
      for (size_t column = 0; column < columns; column++)
        sum += matrix[row * columns + column] * x[column];
      y[row] = sum;
    });
  };
  return {submit, {y, rows, 1e-4}, {.bytes = 4.0 * rows * columns}};
}

// Rows of 4 to 60 entries, in a band around the diagonal.
inline Benchmark sparse_csr(Workspace &space) {
  int rows = space.at_run_time(200'003), band = 5000;
  int *starts = space.output<int>(rows + 1);
  starts[0] = 0;
  for (int row = 0; row < rows; row++)
    starts[row + 1] = starts[row] + int(space.uniform(4, 61));
  int *columns = space.output<int>(starts[rows]);
  for (int row = 0; row < rows; row++) {
    for (int entry = starts[row]; entry < starts[row + 1]; entry++)
      columns[entry] = space.uniform(std::max(row - band, 0), std::min(row + band, rows));
    std::sort(columns + starts[row], columns + starts[row + 1]);
  }
  float *values = space.input<float>(starts[rows], -1, 1), *x = space.input<float>(rows, -1, 1);
  float *y = space.output<float>(rows);
  auto submit = [=, q = space.queue]() mutable {
    q.parallel_for<class SparseCsr>(rows, [=](sycl::id<1> row) {
      float sum = 0;
      for (int entry = starts[row]; entry < starts[row + 1]; entry++)
        sum += values[entry] * x[columns[entry]];
      y[row] = sum;
    });
  };
  return {submit, {y, size_t(rows), 1e-5}, {.bytes = 8.0 * starts[rows] + 12.0 * rows}};
}
