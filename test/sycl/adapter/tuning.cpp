// A program from ncpu-cxx carries what its kernels need to be specialised: fields of their lambdas and specialisation
// constants become constants, and all versions share a device_global.
// REQUIRES: dpcpp
// RUN: rm -rf %t && mkdir -p %t && cd %t && %ncpu-cxx -O2 %s -o program
// RUN: env NCPU_TUNE=eager NCPU_LOG=tuning ./program 2>&1 | FileCheck %s --implicit-check-not='cannot have'
// CHECK: kernel {{.*}}Powers: {{.*}} asks for 'specialised': {{.*}}value={{[0-9]+}}/0:i32:3
// CHECK: kernel {{.*}}Powers: {{.*}} asks for 'specialised': {{.*}}value={{[0-9]+}}/0:i32:4
// CHECK: kernel {{.*}}Counts: {{.*}} asks for 'specialised': local-size=16x1x1;{{.*}}value={{[0-9+]+}}:i32:40

// Where there is no compiler it runs as it was built.
// RUN: mkdir lib && cp %stage/lib/libur_adapter_native_cpu.so.0 lib
// RUN: env LD_PRELOAD=%t/lib/libur_adapter_native_cpu.so.0 NCPU_TUNE=eager NCPU_LOG=tuning ./program 2>&1 | FileCheck %s --check-prefix=ALONE
// ALONE-NOT: {{wins|dropped}}, {{.*}}specialised
// ALONE: done

#include <cassert>
#include <cstdio>
#include <sycl/sycl.hpp>

constexpr sycl::specialization_id<int> exponent(1);
sycl::ext::oneapi::experimental::device_global<int[64]> counts;

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  int *values = sycl::malloc_shared<int>(64, queue);
  for (int wanted : {3, 3, 3, 4, 4, 3}) {
    queue.submit([&](sycl::handler &commands) {
      commands.set_specialization_constant<exponent>(wanted);
      commands.parallel_for<class Powers>(64, [=](sycl::id<1> i, sycl::kernel_handler constants) {
        values[i] = 1;
        for (int round = 0; round < constants.get_specialization_constant<exponent>(); round++)
          values[i] *= i;
      });
    });
    queue.wait();
    assert(values[5] == (wanted == 3 ? 125 : 625) && values[63] == (wanted == 3 ? 250047 : 15752961));
  }

  for (int limit : {40, 40, 40, 40, 50, 40})
    queue.parallel_for<class Counts>(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> item) {
      int i = item.get_group(0) * 16 + item.get_local_id(0);
      if (i < limit)
        counts[i]++;
    });
  queue.copy(counts, values).wait();
  assert(values[0] == 6 && values[39] == 6 && values[40] == 1 && values[50] == 0);
  std::puts("done");
}
