// Times launches of a kernel of 256 items. Each line is a name and nanoseconds for each launch.
#include <sycl/sycl.hpp>

#include "floor.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>

// Rounds are far shorter than a time slice, so that the median leaves out those that were interrupted.
constexpr int items = 256, rounds = 101, launches = 200;

static double time_launches(sycl::queue &queue, int *data, bool wait_for_each) {
  auto start = std::chrono::steady_clock::now();
  for (int launch = 0; launch < launches; ++launch) {
    sycl::event event = queue.parallel_for(items, [=](size_t i) { ++data[i]; });
    if (wait_for_each)
      event.wait();
  }
  queue.wait();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / launches;
}

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  int *data = sycl::malloc_shared<int>(items, queue);
  std::fill_n(data, items, 0);
  time_launches(queue, data, true);
  for (int round = 0; round < rounds; ++round)
    for (bool floor : {false, true}) {
      at_floor = floor;
      std::printf("wait%s %f\n", floor ? "-floor" : "", time_launches(queue, data, true));
      std::printf("stream%s %f\n", floor ? "-floor" : "", time_launches(queue, data, false));
    }
  at_floor = false;
  // Every real launch has run, and none at the floor.
  bool right = std::count(data, data + items, (1 + 2 * rounds) * launches) == items;
  sycl::free(data, queue);
  return !right;
}
