// gdb stops at a source line of a kernel, and prints its variables.
//
// RUN: %ncpu-cxx -O0 -g %s -o %t
// RUN: gdb -batch -nx -ex 'set breakpoint pending on' -ex 'break debugger.cpp:18 if index == 5' -ex run \
// RUN:   -ex 'print square' -ex delete -ex continue %t 2>&1 | FileCheck %s
// CHECK: Breakpoint 1{{.*}}debugger.cpp:18
// CHECK: $1 = 25
// CHECK: exited normally

#include <sycl/sycl.hpp>

int main() {
  sycl::queue queue;
  int *values = sycl::malloc_shared<int>(8, queue);
  auto body = [=](sycl::id<1> id) {
    int index = id[0];
    int square = index * index;
    values[index] = square + 1;
  };
  queue.parallel_for(8, body).wait();
  return values[7] != 50;
}
