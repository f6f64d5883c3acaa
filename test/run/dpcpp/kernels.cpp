// Bitcode from the real DPC++.
// REQUIRES: dpcpp
// DEFINE: %{compile} = %dpcpp/bin/icpx -fsycl -fsycl-device-only %s
// RUN: %{compile} -O2 -o %t.bc
// RUN: %run-kernels %t.bc --twin %S/Inputs/twins.cl
// RUN: %{compile} -O2 -fsycl-targets=spir64_x86_64 -fno-inline -o %t.outlined.bc
// RUN: %run-kernels %t.outlined.bc --twin %S/Inputs/twins.cl --only default,O0

#include <sycl/sycl.hpp>

// Each is named so that its symbol is `_ZTS` and the mangled class name.
class Scale;
class Mirror;
class Sum;

void submit(sycl::queue &queue, size_t count, float *data, float factor, int *values, int *sums) {
  queue.parallel_for<Scale>(sycl::range<1>(count),
                            [=](sycl::id<1> i) { data[i] = data[i] * factor + i[0]; });

  queue.parallel_for<Mirror>(sycl::nd_range<2>({6, 14}, {3, 7}), [=](sycl::nd_item<2> item) {
    auto &tile = *sycl::ext::oneapi::group_local_memory_for_overwrite<int[3][7]>(item.get_group());
    size_t row = item.get_local_id(0), column = item.get_local_id(1);
    tile[row][column] = values[item.get_global_linear_id()];
    sycl::group_barrier(item.get_group());
    values[item.get_global_linear_id()] = tile[2 - row][6 - column];
  });

  queue.parallel_for<Sum>(sycl::nd_range<1>(count, 50), [=](sycl::nd_item<1> item) {
    int sum = sycl::reduce_over_group(item.get_group(), values[item.get_global_id(0)], sycl::plus<>());
    if (item.get_group().leader())
      sums[item.get_group(0)] = sum;
  });
}
