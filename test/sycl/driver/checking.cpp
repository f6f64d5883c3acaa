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
  // HOST: checking.cpp:[[@LINE+1]]
  std::printf("last value: %d\n", values[count - 1 + (fault == "host")]);
  sycl::free(values, queue);
}
