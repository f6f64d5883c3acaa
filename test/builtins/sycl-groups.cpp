// SYCL's atomics, group algorithms and asynchronous copies, as DPC++ spells them at -O2 and at -O0.
// REQUIRES: dpcpp
// RUN: %ncpu-cxx -fsycl -O2 %s -o %t && %t
// RUN: %ncpu-cxx -fsycl -O0 %s -o %t.O0 && %t.O0

#include "Inputs/expect.hpp"

using sycl::access::address_space;

constexpr int GROUP = 24, LANES = 8, ITEMS = 200 * GROUP, BINS = 5;

template <typename T, address_space Space = address_space::generic_space>
using Atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device, Space>;

void atomics(sycl::queue &queue) {
  int *bins = shared(queue, BINS, 0), *lowest = shared(queue, 1, 0);
  unsigned long *highest = shared(queue, 1, 0ul);
  float *sum = shared(queue, 1, 0.f);
  double *exchanged = shared(queue, 1, 0.0), *least = shared(queue, 1, 0.0);
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<int> counts(BINS, handler);
    handler.parallel_for(sycl::nd_range<1>(ITEMS, GROUP), [=](sycl::nd_item<1> item) {
      int i = item.get_global_id(0), own = item.get_local_id(0);
      if (own < BINS) counts[own] = 0;
      sycl::group_barrier(item.get_group());
      Atomic<int, address_space::local_space>(counts[i % BINS])++;
      sycl::group_barrier(item.get_group());
      if (own < BINS) Atomic<int, address_space::global_space>(bins[own]) += counts[own];
      Atomic<int>(*lowest).fetch_min(100 - i);
      Atomic<unsigned long>(*highest).fetch_max(i % 2 ? 1ul << 63 : i, sycl::memory_order::acq_rel);
      Atomic<float>(*sum) += 0.5f;
      Atomic<double>(*least).fetch_min(-0.5 * i);
      sycl::atomic_fence(sycl::memory_order::seq_cst, sycl::memory_scope::device);
      double seen = Atomic<double>(*exchanged).load();
      while (!Atomic<double>(*exchanged).compare_exchange_weak(seen, seen + 2)) {
      }
    });
  }).wait();
  for (int bin = 0; bin < BINS; bin++) expect_near("histogram", bins[bin], ITEMS / BINS);
  expect_near("signed minimum", *lowest, 101 - ITEMS);
  expect_near("unsigned maximum", *highest, 0x1p63);
  expect_near("float sum", *sum, ITEMS / 2);
  expect_near("double minimum", *least, -0.5 * (ITEMS - 1));
  expect_near("compare and exchange", *exchanged, 2 * ITEMS);
}

// Notes the line of a check that fails in a kernel.
struct Checker {
  int *failed_line;
  void operator()(bool holds, int line = __builtin_LINE()) const {
    if (!holds) Atomic<int>(*failed_line).store(line);
  }
};

template <typename Group> void algorithms(Group group, int size, const int *numbers, Checker check) {
  int own = group.get_local_linear_id();
  check(sycl::reduce_over_group(group, own, sycl::plus<>()) == size * (size - 1) / 2);
  check(sycl::reduce_over_group(group, 3 - own, sycl::minimum<>()) == 4 - size);
  check(sycl::reduce_over_group(group, 3u - own, sycl::maximum<>()) == ~0u);
  check(sycl::reduce_over_group(group, own != 2, sycl::logical_and<>()) == false);
  check(sycl::inclusive_scan_over_group(group, 0.5, sycl::plus<>()) == 0.5 * (own + 1));
  check(sycl::exclusive_scan_over_group(group, 2l, sycl::multiplies<>()) == 1l << own);
  check(sycl::inclusive_scan_over_group(group, 1 << own, sycl::bit_xor<>()) == (2 << own) - 1);
  check(sycl::group_broadcast(group, 1.5f * own, 7) == 10.5f);
  check(sycl::any_of_group(group, own == 5) && !sycl::all_of_group(group, own != 5));
  check(sycl::joint_reduce(group, numbers, numbers + 50, sycl::plus<>()) == 150);
}

void sub_group_exchanges(sycl::sub_group lanes, Checker check) {
  int lane = lanes.get_local_linear_id();
  check(sycl::select_from_group(lanes, sycl::float4(lane), LANES - 1 - lane).w() == LANES - 1 - lane);
  check(sycl::permute_group_by_xor(lanes, char(lane), 5) == (lane ^ 5));
  long left = sycl::shift_group_left(lanes, long(lane), 2), right = sycl::shift_group_right(lanes, long(lane), 3);
  check((lane >= LANES - 2 || left == lane + 2) && (lane < 3 || right == lane - 3));
  check(sycl::ext::oneapi::group_ballot(lanes, lane % 3 == 0).count() == 3);
}

void collectives(sycl::queue &queue) {
  Checker check{shared(queue, 1, 0)};
  int *numbers = shared(queue, 50, 3);
  sycl::int2 *pairs = shared(queue, 2 * GROUP, sycl::int2(0));
  for (int i = 0; i < 2 * GROUP; i++) pairs[i] = sycl::int2(i, -i);
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<sycl::int2> copy(GROUP, handler);
    sycl::nd_range<2> range({6, 16}, {3, 8});
    handler.parallel_for(range, [=](sycl::nd_item<2> item) [[sycl::reqd_sub_group_size(LANES)]] {
      algorithms(item.get_group(), GROUP, numbers, check);
      algorithms(item.get_sub_group(), LANES, numbers, check);
      sub_group_exchanges(item.get_sub_group(), check);
      auto source = sycl::address_space_cast<address_space::global_space, sycl::access::decorated::yes>(pairs);
      auto destination = copy.get_multi_ptr<sycl::access::decorated::yes>();
      item.wait_for(item.async_work_group_copy(destination, source, GROUP, 2));
      int other = GROUP - 1 - item.get_local_linear_id();
      check(copy[other].y() == -2 * other);
    });
  }).wait();
  expect_near("the line of a failed check", *check.failed_line, 0);
}

int main() {
  sycl::queue queue;
  atomics(queue);
  collectives(queue);
  return failures != 0;
}
