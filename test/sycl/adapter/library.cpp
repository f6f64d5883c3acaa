// A shared library with kernels is loaded and unloaded again and again. One that was built for another
// processor gets an error.
// REQUIRES: dpcpp
// RUN: %ncpu-cxx -fsycl -O1 -fPIC -c %s -o %t.o
// RUN: %ncpu-cxx -fsycl -shared %t.o -o %t.so
// RUN: clang %S/Inputs/load-and-unload.c -o %t
// RUN: %t %t.so

// The host lacks either AMD's SSE4a or Intel's AVX512-FP16.
// RUN: %ncpu-cxx -fsycl -shared -march=amdfam10 %t.o -o %t.amd.so
// RUN: %ncpu-cxx -fsycl -shared -march=sapphirerapids %t.o -o %t.intel.so
// RUN: not %t %t.amd.so %t.intel.so | FileCheck %s
// CHECK: built for instructions that this processor lacks ({{.*(sse4a|avx512fp16)}}

#include <sycl/sycl.hpp>

#include <cstdio>

namespace oneapi = sycl::ext::oneapi::experimental;
oneapi::device_global<int, decltype(oneapi::properties(oneapi::device_image_scope))> start, calls;

extern "C" int fill(int *data, int count, int first) try {
  sycl::queue queue{sycl::property::queue::in_order()};
  // Each load of the library starts afresh.
  int earlier_calls = -1;
  queue.copy(calls, &earlier_calls);
  queue.copy(&first, start);
  queue.parallel_for(count, [=](size_t i) { data[i] = start + i; });
  queue.single_task([] { start = start + 100, calls = calls + 1; });
  int changed = 0;
  queue.copy(start, &changed).wait();
  return changed != first + 100 || earlier_calls != 0;
} catch (const sycl::exception &error) {
  std::puts(error.what());
  return 1;
}

// It returns while its kernel runs, and the library is then unloaded.
extern "C" void start_counting(volatile int *count, int times) {
  sycl::queue().single_task([=] {
    for (int i = 0; i < times; ++i)
      *count = i + 1;
  });
}
