// What a SYCL program may expect under the default options, which include fast math, and without optimisation.
// REQUIRES: dpcpp
// RUN: %ncpu-cxx -O2 %s -o %t && %t | FileCheck %s
// RUN: %ncpu-cxx -O0 -g %s -o %t && %t | FileCheck %s

#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <set>
#include <sycl/sycl.hpp>
#include <unistd.h>

static void subnormals(sycl::queue &queue) {
  float *v = sycl::malloc_shared<float>(8, queue);
  v[0] = 1e-40f, v[1] = 3e-25f, v[2] = 3e20f;
  errno = 0;
  queue.single_task([=] {
    v[3] = sycl::log(v[0]);
    v[4] = sycl::cbrt(v[0]);
    v[5] = sycl::length(sycl::float2(v[1], 4e-25f));
    v[6] = sycl::length(sycl::float2(v[2], 4e20f));
    v[7] = sycl::normalize(sycl::float2(v[2], 4e20f)).x();
    v[0] = sycl::log(-v[2]);
  }).wait();
  // CHECK: -92.1 4.64e-14 5e-25 5e+20 0.6, errno 0
  std::printf("%.3g %.3g %.3g %.3g %.3g, errno %d\n", v[3], v[4], v[5], v[6], v[7], errno);
}

static void random_numbers(sycl::queue &queue) {
  int *drawn = sycl::malloc_shared<int>(256, queue);
  srand(99);
  int hosts_next = rand();
  srand(99);
  queue.parallel_for(sycl::nd_range<1>(64, 16), [=](sycl::nd_item<1> item) {
    int own = item.get_global_id(0);
    srand(own + 1);
    sycl::group_barrier(item.get_group());
    drawn[own] = rand();
    sycl::group_barrier(item.get_group());
    srand(own + 1);
    drawn[64 + own] = rand();
  }).wait();
  for (int launch = 2; launch < 4; launch++)
    queue.parallel_for(64, [=](sycl::id<1> own) { drawn[64 * launch + own] = rand(); }).wait();
  std::set<int> distinct(drawn, drawn + 256);
  // CHECK: seeds repeat: 1, distinct: 192, negative: 0, host's sequence kept: 1
  std::printf("seeds repeat: %d, distinct: %zu, negative: %d, host's sequence kept: %d\n",
              std::equal(drawn, drawn + 64, drawn + 64), distinct.size(), *distinct.begin() < 0, rand() == hosts_next);
}

static void unused_quotients(sycl::queue &queue) {
  int *values = sycl::malloc_shared<int>(40, queue);
  for (int i = 0; i < 40; i++)
    values[i] = i % 4;
  queue.parallel_for(40, [=](sycl::id<1> i) { values[i] = 100 % values[i] + 60 / values[i]; }).wait();
  // CHECK: 60 30 21
  std::printf("%d %d %d\n", values[37], values[38], values[39]);
}

// Each group waits for the last work-item of the one to its left, and reads only global ids.
static void earlier_group(sycl::queue &queue) {
  using Step = sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device>;
  const size_t size = 32;
  int *steps = sycl::malloc_shared<int>(size * size, queue);
  std::fill_n(steps, size * size, 0);
  queue.parallel_for(sycl::nd_range<2>({size, size}, {4, 4}), [=](sycl::nd_item<2> item) {
    size_t y = item.get_global_id(0), x = item.get_global_id(1);
    int before = 0;
    while (x >= 4 && !before)
      before = Step(steps[(y | 3) * size + x / 4 * 4 - 1]).load();
    Step(steps[y * size + x]).store(before + 1);
  }).wait();
  // CHECK: steps: 8
  std::printf("steps: %d\n", steps[size * size - 1]);
}

int main() {
  alarm(120); // A wait that never ends fails the test.
  sycl::queue queue;
  subnormals(queue);
  random_numbers(queue);
  unused_quotients(queue);
  earlier_group(queue);
}
