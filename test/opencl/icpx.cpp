// Programs that plain icpx built run on the driver, with DPC++'s own code for non-uniform groups.
// REQUIRES: dpcpp
// DEFINE: %{icpx} = %dpcpp/bin/icpx -fsycl -O1 -Xlinker -rpath -Xlinker %dpcpp/lib -DBACKEND=opencl
// RUN: %{icpx} %s -o %t && %t
// RUN: %{icpx} %S/../sycl/adapter/features.cpp -o %t.features
// RUN: %{icpx} -Wno-deprecated-declarations %S/../sycl/adapter/images-and-graphs.cpp -o %t.images
// RUN: %t.images an_image_is_sampled_into_another an_image_of_its_own_reaches_the_host a_graph_has_a_host_task
// RUN: %t.features specialisation_constants device_globals work_group_scratch_memory streams reductions \
// RUN:   | FileCheck %S/../sycl/adapter/features.cpp

#include "../sycl/adapter/Inputs/cases.hpp"

namespace oneapi = sycl::ext::oneapi::experimental;

constexpr int LANES = 16, ITEMS = 4 * LANES;

template <typename Value, typename Expected> void check(Value value, Expected expected) {
  sycl::queue queue;
  Shared<int> results(ITEMS, -1, queue);
  queue.parallel_for(sycl::nd_range<1>(ITEMS, 2 * LANES), [=, out = results.data()](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(LANES)]] {
    out[item.get_global_id(0)] = value(item.get_sub_group(), int(item.get_sub_group().get_local_linear_id()));
  }).wait();
  EXPECT(all_equal(results, ITEMS, [&](size_t i) { return expected(i % LANES); }));
}

CASE(the_platform_is_ours) { EXPECT(sycl::queue().get_device().get_platform().get_info<sycl::info::platform::name>() == "ncpu"); }

CASE(ballot_groups) {
  check([](sycl::sub_group all, int lane) { return reduce_over_group(oneapi::get_ballot_group(all, lane % 3 == 0), lane, sycl::plus<>()); },
        [](int lane) { return lane % 3 == 0 ? 45 : 75; });
}

CASE(fixed_size_groups) {
  check([](sycl::sub_group all, int lane) { return inclusive_scan_over_group(oneapi::get_fixed_size_group<4>(all), lane, sycl::plus<>()); },
        [](int lane) { return (lane % 4 + 1) * (2 * lane - lane % 4) / 2; });
}

CASE(tangle_groups) {
  check([](sycl::sub_group all, int lane) { return lane % 2 ? group_broadcast(oneapi::get_tangle_group(all), lane, 2) : 0; },
        [](int lane) { return lane % 2 ? 5 : 0; });
}

CASE(opportunistic_groups) {
  check([](sycl::sub_group, int) {
    auto group = oneapi::this_kernel::get_opportunistic_group();
    return sycl::exclusive_scan_over_group(group, 1, sycl::plus<>()) - int(group.get_local_linear_id());
  }, [](int) { return 0; });
}
