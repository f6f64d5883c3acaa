// -fncpu-check and -fsanitize=address catch a kernel's faults, and let a correct one run.
//
// RUN: %ncpu-cxx -O2 -fncpu-check %s -o %t.checked
// RUN: %t.checked none | FileCheck %s --check-prefix=NONE
// RUN: not --crash %t.checked barrier 2>&1 | FileCheck %s --check-prefix=BARRIER
//
// RUN: %ncpu-cxx -O1 -g -fsanitize=address %s -o %t.sanitized
// RUN: env ASAN_OPTIONS=detect_leaks=0 %t.sanitized none | FileCheck %s --check-prefix=NONE
// RUN: not %t.sanitized kernel 2>&1 | FileCheck %s --check-prefixes=OVERFLOW,KERNEL
// RUN: not %t.sanitized host 2>&1 | FileCheck %s --check-prefixes=OVERFLOW,HOST
// RUN: not %t.sanitized local 2>&1 | FileCheck %s --check-prefixes=OVERFLOW,LOCAL
//
// RUN: %ncpu-cxx -O0 -g -fncpu-check %s -o %t.debug
// RUN: %t.debug race
// RUN: env SYCL_NATIVE_CPU_HOST_THREADS=1 not --crash %t.debug local 2>&1 | FileCheck %s --check-prefixes=LOCAL,BOUNDS
//
// RUN: %ncpu-cxx -O2 -fncpu-check=races %s -o %t.races
// RUN: %t.races none | FileCheck %s --check-prefix=NONE
// RUN: not --crash %t.races race 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: %ncpu-cxx -O0 -g -fncpu-check=races %s -o %t.races
// RUN: %t.races none | FileCheck %s --check-prefix=NONE
// RUN: not --crash %t.races race 2>&1 | FileCheck %s --check-prefix=RACE
// NONE: last value: 63
// OVERFLOW: AddressSanitizer: heap-buffer-overflow

#include <sycl/sycl.hpp>

int main(int, char **argv) {
  std::string fault = argv[1];
  const size_t count = 64, reach = count + (fault == "kernel"), waiting = fault == "barrier" ? 3 : count;
  sycl::queue queue;
  int *values = sycl::malloc_shared<int>(count, queue);
  // KERNEL: checking.cpp:[[@LINE+1]]
  queue.parallel_for(reach, [=](sycl::id<1> i) { values[i] = i; }).wait();
  queue.parallel_for(sycl::nd_range<1>(count, count), [=](sycl::nd_item<1> item) {
    if (item.get_local_id(0) < waiting)
      sycl::group_barrier(item.get_group()); // BARRIER: checking.cpp:[[@LINE]]
  }).wait();
  const bool overruns = fault == "local", races = fault == "race";
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<int> first(32, handler), second(32, handler);
    handler.parallel_for<class Tiles>(sycl::nd_range<1>(count, 32), [=](sycl::nd_item<1> item) {
      size_t own = item.get_local_id(0);
      second[own] = 0;
      // LOCAL: checking.cpp:[[@LINE+2]]
      // BOUNDS-SAME: in kernel 'main::{{.*}}Tiles': work-item (31, 0, 0) accesses local memory out of bounds
      first[own + overruns] = values[item.get_global_id(0)];
      if (!races)
        sycl::group_barrier(item.get_group());
      // RACE: checking.cpp:[[@LINE+2]]: in kernel 'main::{{.*}}Tiles': data race: work-item (1, 0, 0) writes local memory
      // RACE-SAME: that work-item (0, 0, 0) wrote at {{.*}}checking.cpp:[[@LINE-7]]
      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group>(second[0]) += own;
      values[item.get_global_id(0)] = first[own];
    });
  }).wait();
  // HOST: checking.cpp:[[@LINE+1]]
  std::printf("last value: %d\n", values[count - 1 + (fault == "host")]);
  sycl::free(values, queue);
}
