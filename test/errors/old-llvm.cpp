// An ncpu whose LLVM is too old for DPC++'s bitcode names the remedy.
// REQUIRES: unreadable-dpcpp
// RUN: not %ncpu-cxx -O2 %s -o %t 2>&1 | FileCheck %s
// CHECK: To read DPC++'s bitcode, build ncpu with LLVM 21 or later

#include <sycl/sycl.hpp>

int main() {
  sycl::queue queue;
  int *values = sycl::malloc_shared<int>(8, queue);
  queue.parallel_for(8, [=](sycl::id<1> id) { values[id] = 1; }).wait();
}
