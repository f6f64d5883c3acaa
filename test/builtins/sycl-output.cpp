// printf and assert in a SYCL kernel.
// REQUIRES: dpcpp
// RUN: %ncpu-cxx -fsycl -O2 %s -o %t
// RUN: %t 100 | FileCheck %s --check-prefixes=CHECK,PASSES
// RUN: not --crash %t 13 2>&1 | FileCheck %s --check-prefixes=CHECK,FAILS

#include <cassert>
#include <cstdio>
#include <sycl/sycl.hpp>

int main(int, char **argv) {
  size_t forbidden = std::atoi(argv[1]);
  sycl::queue queue;
  // CHECK: -3 200 x 1.50 text 4886718345
  queue.single_task([] {
    sycl::ext::oneapi::experimental::printf("%d %d %c %.2f %s %lu\n", static_cast<signed char>(-3),
                                            static_cast<unsigned char>(200), 'x', 1.5f, "text", 0x123456789ul);
  }).wait();
  // FAILS: sycl-output.cpp:[[@LINE+1]]: {{.*}}: global id [13, 2, 0]: assertion `id[0] != 2 || id[1] != forbidden` failed
  queue.parallel_for(sycl::range<2>(4, 32), [=](sycl::id<2> id) { assert(id[0] != 2 || id[1] != forbidden); }).wait();
  // PASSES: finished
  // FAILS-NOT: finished
  std::puts("finished");
}
