// A program from ncpu-cxx is checked and profiled as it is, and so is one from icpx.
// REQUIRES: dpcpp
// RUN: %ncpu-cxx -O2 -g %s -o %t.ours
// RUN: not %ncpu check -- sh -c %t.ours 2>&1 | FileCheck %s --check-prefixes=CHECK,LINES

// RUN: env NCPU_TUNE=off %ncpu profile -- %t.ours fine 2>&1 | FileCheck %s --check-prefix=PROFILE
// PROFILE-DAG: 2 {{.*}} ahead general, width {{.*}} Shift{{$}}
// PROFILE-DAG: 1 {{.*}} ahead general, {{.*}} Count{{$}}
// PROFILE-DAG: (fill, 256 B)
// RUN: env NCPU_OPTIONS=-fno-vectorize %ncpu profile -- %t.ours fine 2>&1 | FileCheck %s --check-prefix=SCALAR
// SCALAR: general, scalar Shift{{$}}

// It needs no setting for DPC++'s libraries either.
// RUN: %dpcpp/bin/icpx -fsycl -O2 %s -o %t.theirs
// RUN: not %ncpu check -- %t.theirs 2>&1 | FileCheck %s
// RUN: %ncpu check -- %t.theirs fine
// RUN: %ncpu run --as-gpu -- %t.theirs fine | FileCheck %s --check-prefix=GPU
// RUN: %ncpu run --as-gpu -- %t.ours fine | FileCheck %s --check-prefix=GPU
// GPU: a GPU

#include <cassert>
#include <cstdio>
#include <sycl/sycl.hpp>

class Shift;
class Count;
class Add;
sycl::ext::oneapi::experimental::device_global<int> total;

int main(int argc, char **) {
  bool is_faulty = argc == 1;
  sycl::queue queue(sycl::property::queue::in_order{});
  std::puts(queue.get_device().is_gpu() ? "a GPU" : "a CPU");
  int *in = sycl::malloc_device<int>(64, queue), *out = sycl::malloc_shared<int>(64, queue);
  auto shift = [&](int by) {
    queue.parallel_for<Shift>(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> item) {
      out[item.get_global_id(0)] = in[item.get_global_id(0) + by] + 1;
    }).wait();
  };

  // CHECK: in kernel 'Shift': uninitialised value: work-item (0, 0, 0) reads byte 0 of argument
  // LINES-NEXT: | out[item.get_global_id(0)] = in[item.get_global_id(0) + by] + 1;
  if (is_faulty)
    shift(0);
  queue.memset(in, 0, 64 * sizeof(int));
  shift(0);
  // CHECK: in kernel 'Shift': out of bounds: work-item (63, 0, 0) reads 4 bytes at byte 256 of argument
  shift(is_faulty);

  // The checked code has the program's own variables.
  int number = 5;
  queue.copy(&number, total);
  queue.single_task<Count>([=] { total.get() += out[0]; });
  queue.copy(total, &number).wait();
  assert(number == 6);

  // CHECK: in kernel 'Add': out of bounds: work-item (3, 0, 0) writes 4 bytes at byte 16 of argument
  int numbers[4] = {};
  sycl::buffer<int> buffer(numbers, 4);
  queue.submit([&](sycl::handler &handler) {
    sycl::accessor all(buffer, handler);
    handler.parallel_for<Add>(sycl::range(4), [=](size_t i) { all[i + is_faulty] = i; });
  }).wait();

  // CHECK: in kernel 'Shift': use after free
  sycl::free(in, queue);
  if (is_faulty)
    shift(0);
  // CHECK: ncpu: checked 3 kernels: 4 faults
}
