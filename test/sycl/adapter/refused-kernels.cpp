// Kernels that cannot run here do not fail the link, and throw only when they are launched.
// REQUIRES: dpcpp
// RUN: %ncpu-cxx -O1 %s -o %t 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: %t
// CHECK-DAG: warning: {{.*}}ForGpu
// CHECK-DAG: warning: {{.*}}Wide

#include "Inputs/cases.hpp"

namespace oneapi = sycl::ext::oneapi::experimental;
using sycl::errc;

class ForGpu;
class Neighbour;
class Wide;
oneapi::device_global<int> counter;

// An instruction that only Intel's GPUs have.
extern SYCL_EXTERNAL int __spirv_SubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL(int, int);

static int for_another_device(int value) {
#ifdef __SYCL_DEVICE_ONLY__
  return __spirv_SubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL(value, value);
#else
  return value;
#endif
}

// Both kernels are in one image, of which the refused one is the first.
CASE(a_refused_kernel_leaves_its_image_usable) {
  sycl::queue queue{sycl::property::queue::in_order()};
  sycl::buffer<int> result(1);
  auto launch = [&] {
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor out(result, handler, sycl::write_only);
      handler.single_task<ForGpu>([=] { out[0] = for_another_device(counter); });
    });
  };
  EXPECT(expect_exception("SubgroupAvc", launch) == errc::kernel_not_supported);

  auto bundle = sycl::get_kernel_bundle<sycl::bundle_state::executable>(queue.get_context());
  EXPECT(bundle.has_kernel<ForGpu>());
  expect_exception("SubgroupAvc", [&] { bundle.get_kernel<ForGpu>(); });
  int value = 20;
  queue.copy(&value, counter);
  queue.submit([&](sycl::handler &handler) {
    handler.use_kernel_bundle(bundle);
    handler.single_task<Neighbour>([] { counter = counter + 22; });
  });
  queue.copy(counter, &value).wait();
  EXPECT(value == 42);
}

CASE(a_sub_group_size_that_the_device_lacks) {
  sycl::queue queue;
  sycl::buffer<unsigned> size(1);
  auto launch = [&] {
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor out(size, handler, sycl::write_only);
      handler.parallel_for<Wide>(sycl::nd_range<1>(128, 128), [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(128)]] {
        out[0] = item.get_sub_group().get_max_local_range()[0];
      });
    });
  };
  EXPECT(expect_exception("128", launch) == errc::kernel_not_supported);
  EXPECT(!sycl::is_compatible<Wide>(queue.get_device()));
}

// DPC++ grants these aspects by the back end's name.
CASE(non_uniform_groups_name_their_aspect) {
  sycl::queue queue;
  Shared<int> sums(8, 0, queue);
  auto expect_refusal = [&, out = sums.data()](const char *aspect, auto make_group) {
    auto launch = [&] {
      queue.parallel_for(sycl::nd_range<1>(8, 8), [=](sycl::nd_item<1> item) {
        auto group = make_group(item.get_sub_group());
        sycl::group_barrier(group);
        out[item.get_global_id(0)] = sycl::reduce_over_group(group, 1, sycl::plus<>());
      });
    };
    EXPECT(expect_exception(aspect, launch) == errc::kernel_not_supported);
  };
  using Parent = sycl::sub_group;
  expect_refusal("ballot_group", [](Parent all) { return oneapi::get_ballot_group(all, all.leader()); });
  expect_refusal("fixed_size_group", [](Parent all) { return oneapi::get_fixed_size_group<4>(all); });
  expect_refusal("tangle_group", [](Parent all) { return oneapi::get_tangle_group(all); });
  expect_refusal("opportunistic_group", [](Parent) { return oneapi::this_kernel::get_opportunistic_group(); });
}
