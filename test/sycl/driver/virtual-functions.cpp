// Objects are made in one kernel and called in others, of another source or with other requirements.
// RUN: %ncpu-cxx -O2 -fPIC -DSECOND_SOURCE -c %s -o %t.second.o
// RUN: %ncpu-cxx -O2 -c %s -o %t.o
// RUN: %ncpu-cxx %t.o %t.second.o -o %t 2>&1 | count 0
// RUN: %t
// RUN: %ncpu-cxx -fsycl-device-code-split=per_kernel %t.o %t.second.o -o %t && %t
// RUN: %ncpu-cxx -fsycl-device-code-split=off %t.o %t.second.o -o %t && %t
// RUN: %ncpu-cxx -shared %t.second.o -o %t.so && %ncpu-cxx %t.o %t.so -o %t && %t

#include <sycl/sycl.hpp>

namespace oneapi = sycl::ext::oneapi::experimental;
#define ON_DEVICE SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(oneapi::indirectly_callable)

struct Operation {
  ON_DEVICE virtual int apply(int x) const { return 2 * x; }
};
void make_remote(sycl::queue &queue, Operation *place);

#ifdef SECOND_SOURCE

struct AddsItsId : Operation {
  ON_DEVICE int apply(int x) const override {
    return 100 * x + sycl::ext::oneapi::this_work_item::get_nd_item<1>().get_local_id(0);
  }
};

void make_remote(sycl::queue &queue, Operation *place) {
  queue.single_task([=] { new (place) AddsItsId; }).wait();
}

#else

#include "../adapter/Inputs/cases.hpp"

static oneapi::device_global<int> bias;
oneapi::device_global<int> scale;
oneapi::device_global<int, decltype(oneapi::properties(oneapi::device_image_scope))> made;

namespace {
struct Biased : Operation {
  ON_DEVICE int apply(int x) const override { return x * scale + bias; }
};
} // namespace

template <int sub_group_size> struct Apply {
  Operation *operations;
  int *out;
  void operator()(sycl::nd_item<1> item) const {
    int i = item.get_global_id(0);
    out[i] = std::launder(operations + i % 3)->apply(i) - bias;
  }
  auto get(oneapi::properties_tag) const {
    return oneapi::properties{oneapi::assume_indirect_calls, oneapi::sub_group_size<sub_group_size>};
  }
};

CASE(calls_reach_the_override) {
  sycl::queue queue{sycl::property::queue::in_order()};
  Operation *operations = sycl::malloc_device<Operation>(3, queue);
  const int seven = 7, five = 5;
  queue.copy(&seven, bias);
  queue.copy(&five, scale);
  queue.single_task([=] {
    new (operations) Operation;
    new (operations + 1) Biased;
    made = 2;
  });
  int count = 0;
  queue.copy(made, &count).wait();
  EXPECT(count == 2);
  make_remote(queue, operations + 2);

  Shared<int> first(120, 0, queue), second(120, 0, queue);
  // This kernel has nothing to do with virtual functions, and stays in a module of its own.
  queue.parallel_for(sycl::nd_range<1>(120, 40), [out = first.data()](sycl::nd_item<1> item)
                     [[sycl::reqd_work_group_size(40)]] { out[item.get_global_id(0)] = bias; }).wait();
  EXPECT(first[119] == 7);
  queue.parallel_for(sycl::nd_range<1>(120, 40), Apply<8>{operations, first.data()});
  queue.parallel_for(sycl::nd_range<1>(120, 40), Apply<16>{operations, second.data()}).wait();
  auto expected = [](int i) { return std::array{2 * i, 5 * i + 7, 100 * i + i % 40}[i % 3] - 7; };
  EXPECT(all_equal(first, 120, expected) && all_equal(second, 120, expected));
  sycl::free(operations, queue);

  // A virtual function cannot tell from which context it is called.
  sycl::queue other{sycl::context(queue.get_device()), queue.get_device()};
  expect_exception("cannot have a second instance because a virtual function uses it",
                   [&] { other.parallel_for(sycl::nd_range<1>(0, 40), Apply<8>{}).wait(); });
}

#endif
