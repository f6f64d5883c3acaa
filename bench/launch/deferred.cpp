// Times kernels that do not run inside `submit`. Each line is a name and nanoseconds, or for `growth` bytes.
#include <sycl/sycl.hpp>

#include <chrono>
#include <cstdio>
#include <fstream>
#include <thread>
#include <unistd.h>

using Clock = std::chrono::steady_clock;

// With these, `stir` takes about 100 microseconds on two cores.
constexpr int items = 1 << 14, steps = 384;

// The compiler cannot bound its time, since that depends on an argument.
static sycl::event stir(sycl::queue &queue, unsigned *data, int count, int times) {
  return queue.parallel_for(count, [=](size_t i) {
    unsigned value = data[i];
    for (int step = 0; step < times; ++step)
      value = (value ^ value >> 7) + 1;
    data[i] = value;
  });
}

template <typename Action> static void measure(const char *name, Action action) {
  auto start = Clock::now();
  action();
  std::printf("%s %f\n", name, std::chrono::duration<double, std::nano>(Clock::now() - start).count());
}

static long resident_bytes() {
  long size, resident;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  unsigned *data = sycl::malloc_shared<unsigned>(items, queue);
  queue.fill(data, 0u, items).wait();
  for (int round = 0; round < 3000; ++round)
    measure("medium", [&] { stir(queue, data, items, steps).wait(); });
  for (int round = 0; round < 300; ++round)
    measure("ten", [&] {
      for (int launch = 0; launch < 10; ++launch)
        stir(queue, data, items, steps);
      queue.wait();
    });
  for (int round = 0; round < 20000; ++round)
    measure("small", [&] { stir(queue, data, 256, 1).wait(); });
  auto submit_long = [&](const char *name) {
    measure(name, [&] { stir(queue, data, items, 20 * steps); });
    queue.wait();
  };
  auto submit_short = [&] { queue.parallel_for(256, [=](size_t i) { ++data[i]; }); };
  auto rest = [] { std::this_thread::sleep_for(std::chrono::milliseconds(30)); };
  for (int round = 0; round < 30; ++round) {
    for (int launch = 0; launch < 10; ++launch)
      stir(queue, data, items, steps / 8).wait();
    submit_long("submit");
    // Short launches bring the SYCL library back into the caches, and wake no worker.
    rest();
    for (int launch = 0; launch < 10; ++launch)
      submit_short();
    submit_long("submit-asleep");
    rest();
    submit_long("submit-cold");
    rest();
    measure("short-cold", submit_short);
  }

  // Nothing waits within a batch, so the host gets as far ahead as the queue lets it.
  auto batch = [&](int launches) {
    for (int launch = 0; launch < launches; ++launch)
      stir(queue, data, 256, 100);
    queue.wait();
    return resident_bytes();
  };
  long before = batch(50'000);
  std::printf("growth %ld\n", batch(1'000'000) - before);
  sycl::free(data, queue);
}
