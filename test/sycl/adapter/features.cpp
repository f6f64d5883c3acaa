// Features of SYCL that need both the compiler and the adapter.
// REQUIRES: dpcpp
// RUN: %ncpu-cxx -fsycl -O1 -fsycl-range-rounding=disable %s -o %t
// RUN: %t | FileCheck %s

#include "Inputs/cases.hpp"

#include <numeric>

namespace oneapi = sycl::ext::oneapi::experimental;

struct Pair {
  char small;
  double large;
};
constexpr sycl::specialization_id<int> factor(3);
constexpr sycl::specialization_id<Pair> pair(Pair{1, 0.5});
class Specialised;

CASE(specialisation_constants) {
  sycl::queue queue;
  Shared<double> result(1, 0, queue);
  auto run = [&, out = result.data()](auto prepare) {
    queue.submit([&](sycl::handler &handler) {
      prepare(handler);
      handler.single_task<Specialised>([=](sycl::kernel_handler constants) {
        Pair both = constants.get_specialization_constant<pair>();
        *out = constants.get_specialization_constant<factor>() * (both.small + both.large);
      });
    }).wait();
    return result[0];
  };
  using Prepare = std::function<void(sycl::handler &)>;
  EXPECT(run(Prepare([](sycl::handler &) {})) == 4.5);
  EXPECT(run(Prepare([](sycl::handler &handler) { handler.set_specialization_constant<factor>(10); })) == 15);
  auto input = sycl::get_kernel_bundle<Specialised, sycl::bundle_state::input>(queue.get_context());
  input.set_specialization_constant<pair>(Pair{2, 0.25});
  EXPECT(run(Prepare([&](sycl::handler &handler) { handler.use_kernel_bundle(sycl::build(input)); })) == 6.75);
}


oneapi::device_global<int[4]> behind_pointer;

CASE(device_globals) {
  sycl::queue queue{sycl::property::queue::in_order()};
  const int values[] = {5, 6};
  queue.copy(values, behind_pointer, 2, 1);
  for (int round = 0; round < 2; ++round)
    queue.parallel_for(4, [](size_t i) { behind_pointer[i] += 10; });
  std::vector<int> result(4);
  queue.copy(behind_pointer, result.data()).wait();
  EXPECT(result == std::vector{20, 25, 26, 20});
}

oneapi::device_global<int, decltype(oneapi::properties(oneapi::device_image_scope))> in_one, in_another;

// A kernel that requires a size gets an image of its own. Both images define both variables.
CASE(device_globals_in_several_images) {
  sycl::queue queue{sycl::property::queue::in_order()};
  int one = 7, another = 8;
  queue.copy(&one, in_one);
  queue.copy(&another, in_another);
  queue.parallel_for(sycl::nd_range<1>(1, 1),
                     [](sycl::nd_item<1>) [[sycl::reqd_work_group_size(1)]] { in_one = in_one * 10; });
  queue.single_task([] { in_another = in_another * 100; });
  queue.copy(in_one, &one);
  queue.copy(in_another, &another).wait();
  EXPECT(one == 70 && another == 800);
}

CASE(work_group_scratch_memory) {
  sycl::queue queue;
  Shared<size_t> results(96 * 100, 0, queue);
  size_t *out = results.data();
  for (size_t group : {32, 96}) {
    oneapi::launch_config launch(sycl::nd_range<1>(results.size(), group),
                                 oneapi::properties(oneapi::work_group_scratch_size(group * sizeof(size_t))));
    oneapi::nd_launch(queue, launch, [=](sycl::nd_item<1> item) {
      auto *scratch = static_cast<size_t *>(oneapi::get_work_group_scratch_memory());
      scratch[item.get_local_id(0)] = item.get_global_id(0);
      sycl::group_barrier(item.get_group());
      out[item.get_global_id(0)] = scratch[group - 1 - item.get_local_id(0)];
    });
    queue.wait();
    EXPECT(all_equal(results, results.size(), [&](size_t i) { return i / group * group + group - 1 - i % group; }));
  }
}

CASE(streams) {
  sycl::queue queue;
  queue.submit([](sycl::handler &handler) {
    sycl::stream out(1024, 64, handler);
    handler.parallel_for(3, [=](size_t i) { out << "item " << i << " of " << 3 << sycl::endl; });
  });
  queue.wait();
  // CHECK-DAG: item 0 of 3
  // CHECK-DAG: item 1 of 3
  // CHECK-DAG: item 2 of 3
}

CASE(reductions) {
  sycl::queue queue;
  Shared<long> sum(1, 0, queue);
  for (long count : {1, 1009, 1000003}) {
    sum[0] = 7;
    queue.parallel_for(sycl::range<1>(count), sycl::reduction(sum.data(), sycl::plus<>()),
                       [](sycl::id<1> i, auto &sum) { sum += i[0]; }).wait();
    EXPECT(sum[0] == 7 + count * (count - 1) / 2);
  }
  int lowest = 5;
  float total = 0;
  {
    sycl::buffer<int> lowest_buffer(&lowest, 1);
    sycl::buffer<float> total_buffer(&total, 1);
    queue.submit([&](sycl::handler &handler) {
      handler.parallel_for(sycl::nd_range<1>(6400, 64), sycl::reduction(lowest_buffer, handler, sycl::minimum<>()),
                           sycl::reduction(total_buffer, handler, sycl::plus<>()),
                           [](sycl::nd_item<1> item, auto &lowest, auto &total) {
                             lowest.combine(100 - int(item.get_global_id(0) % 1000));
                             total += 0.5f;
                           });
    });
  }
  EXPECT(lowest == -899 && total == 3200);
}

CASE(the_largest_group_with_kilobytes_for_each_item) {
  sycl::queue queue;
  const size_t group = queue.get_device().get_info<sycl::info::device::max_work_group_size>();
  constexpr unsigned words = 1024;
  Shared<unsigned> results(3 * group, 0, queue);
  std::iota(results.begin(), results.end(), 0);
  unsigned *data = results.data();
  queue.parallel_for(sycl::nd_range<1>(results.size(), group), [=](sycl::nd_item<1> item) {
    unsigned own[words], id = item.get_global_id(0);
    for (unsigned i = 0; i < words; ++i)
      own[i] = id + i;
    sycl::group_barrier(item.get_group());
    data[id] = own[data[id] % words];
  }).wait();
  EXPECT(all_equal(results, results.size(), [](unsigned i) { return i + i % words; }));
}
