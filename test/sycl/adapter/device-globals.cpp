// A device_global has one instance for each device of each context, in the program and in a shared library.
// REQUIRES: dpcpp
// RUN: %ncpu-cxx -std=c++20 -O0 -fPIC -shared -DLIBRARY %s -o %t.so
// RUN: %ncpu-cxx -std=c++20 -O2 %s %t.so -o %t
// RUN: env SYCL_NATIVE_CPU_HOST_THREADS=2 %t

#include <sycl/sycl.hpp>

namespace oneapi = sycl::ext::oneapi::experimental;
using InImage = decltype(oneapi::properties(oneapi::device_image_scope));

SYCL_EXTERNAL int library_add(int more);
int add_in_library(sycl::queue &queue, int more), add_to_library_image(sycl::queue &queue, int more);
int add_in_both_from_library(sycl::queue &queue, int more);

template <typename Body> int run(sycl::queue &queue, Body body) {
  int result, *out = &result;
  queue.single_task([=] { *out = body(); }).wait();
  return result;
}

// The program and the library each have this variable and this kernel.
inline oneapi::device_global<int> in_both;
inline int add_in_both(sycl::queue &queue, int more) {
  return run(queue, [=] { return in_both.get() += more; });
}

#ifdef LIBRARY

oneapi::device_global<int> of_library;
oneapi::device_global<int, InImage> of_library_image{50};

SYCL_EXTERNAL int library_add(int more) { return of_library.get() += more; }

int add_in_library(sycl::queue &queue, int more) {
  return run(queue, [=] { return library_add(more); });
}

int add_to_library_image(sycl::queue &queue, int more) {
  return run(queue, [=] { return of_library_image.get() += more; });
}

int add_in_both_from_library(sycl::queue &queue, int more) {
  return add_in_both(queue, more) + run(queue, [] { return in_both.get(); });
}

#else

#include "Inputs/cases.hpp"

oneapi::device_global<int> behind_pointer;
static oneapi::device_global<int, InImage> in_image{40};
oneapi::device_global<int[1000], InImage> table;

sycl::queue in_new_context() {
  sycl::device device;
  return {sycl::context(device), device, sycl::property::queue::in_order()};
}

[[gnu::noinline]] int add_to_both(int more) { return 1000 * (behind_pointer.get() += more) + (in_image.get() += more); }

int add(sycl::queue &queue, int more) {
  return run(queue, [=] { return add_to_both(more); });
}

int on_host(sycl::queue &queue) {
  int first, second;
  queue.copy(behind_pointer, &first).wait();
  queue.copy(in_image, &second).wait();
  return 1000 * first + second;
}

void expect_apart(sycl::queue one, sycl::queue other) {
  EXPECT(add(one, 1) == 1041 && add(other, 2) == 2042 && add(one, 3) == 4044);
  EXPECT(on_host(one) == 4044 && on_host(other) == 2042);
}

CASE(two_contexts) {
  // The second round finds the first values again.
  for (int round = 0; round < 2; ++round)
    expect_apart(in_new_context(), in_new_context());
}

CASE(two_sub_devices) {
  auto parts = sycl::device().create_sub_devices<sycl::info::partition_property::partition_equally>(1);
  sycl::context context(parts);
  expect_apart({context, parts[0]}, {context, parts[1]});
}

CASE(a_context_outlives_another) {
  for (bool first_goes : {false, true}) {
    std::optional<sycl::queue> queues[] = {in_new_context(), in_new_context()};
    EXPECT(add(*queues[0], 1) == 1041 && add(*queues[1], 1) == 1041);
    queues[first_goes ? 0 : 1].reset();
    sycl::queue &left = *queues[first_goes ? 1 : 0], later = in_new_context();
    EXPECT(add(later, 5) == 5045 && add(left, 1) == 2042 && on_host(left) == 2042);
  }
}

CASE(kernels_run_side_by_side) {
  sycl::queue queues[] = {in_new_context(), in_new_context()};
  for (int round = 0; round < 50; ++round)
    for (int which : {0, 1})
      queues[which].parallel_for(sycl::nd_range<1>(1000, 100), [=](sycl::nd_item<1> item) {
        int own = table[item.get_global_id(0)];
        sycl::group_barrier(item.get_group());
        table[item.get_global_id(0)] = own + 1 + which;
      });
  for (int which : {0, 1}) {
    std::vector<int> values(1000);
    queues[which].copy(table, values.data()).wait();
    EXPECT(all_equal(values, 1000, [&](int) { return 50 * (1 + which); }));
  }
}

CASE(in_a_shared_library) {
  sycl::queue one = in_new_context(), other = in_new_context();
  auto add_here = [](sycl::queue &queue, int more) { return run(queue, [=] { return library_add(more); }); };
  EXPECT(add_here(one, 1) == 1 && add_in_library(other, 2) == 2);
  EXPECT(add_in_library(one, 10) == 11 && add_here(other, 20) == 22);
  EXPECT(add_to_library_image(one, 1) == 51 && add_to_library_image(other, 2) == 52);
  EXPECT(add_in_both_from_library(one, 1) == 2 && add_in_both(other, 2) == 2);
  EXPECT(add_in_both(one, 10) == 11 && add_in_both_from_library(other, 20) == 44);
}

#endif
