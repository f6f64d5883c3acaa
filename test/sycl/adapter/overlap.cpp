// The host runs beside its kernels. A case that waits for something ends only if that happens.
// REQUIRES: dpcpp
// RUN: %ncpu-cxx -fsycl -O1 -Wl,--gc-sections -s %s -o %t
// RUN: env SYCL_NATIVE_CPU_HOST_THREADS=2 %t 2>%t.errors
// RUN: FileCheck %s < %t.errors
// RUN: env SYCL_NATIVE_CPU_HOST_THREADS=16 %t

// Commands finish inside `submit` on request.
// RUN: env NCPU_SYNCHRONOUS=1 EXPECT_SYNCHRONOUS=1 %t submit_waits_only_on_request

#include "Inputs/cases.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using Flag = sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::system>;
using Status = sycl::info::event_command_status;
const sycl::property::queue::in_order in_order;

static Status status(const sycl::event &event) {
  return event.get_info<sycl::info::event::command_execution_status>();
}

static void poll(int &flag) {
  while (!__atomic_load_n(&flag, __ATOMIC_ACQUIRE))
    std::this_thread::yield();
}

// A kernel that is running, and that ends when it is let go.
struct Held {
  Shared<int> flags;
  sycl::event event;

  explicit Held(sycl::queue &queue, sycl::buffer<int> *buffer = nullptr) : flags(3, 0, queue) {
    event = queue.submit([&](sycl::handler &handler) {
      auto output = buffer ? sycl::accessor(*buffer, handler) : sycl::accessor<int>();
      handler.single_task([output, flags = flags.data()] {
        Flag(flags[0]).store(1);
        while (!Flag(flags[1]).load()) {
        }
        (output.empty() ? flags[2] : output[0]) = 7;
      });
    });
    poll(flags[0]);
  }

  void let_go() { __atomic_store_n(&flags[1], 1, __ATOMIC_RELEASE); }
};

CASE(states_are_true_while_a_kernel_waits_for_its_host) {
  sycl::queue queue(in_order);
  Held held(queue);
  sycl::event behind = queue.single_task([flags = held.flags.data()] { flags[2] *= 2; });
  bool was_busy = status(held.event) == Status::running && status(behind) == Status::submitted;
  was_busy &= !queue.ext_oneapi_empty();
  int seen = 0;
  std::thread other([&] { queue.wait(), seen = held.flags[2]; });
  held.let_go();
  other.join();
  EXPECT(was_busy && seen == 14 && status(behind) == Status::complete && queue.ext_oneapi_empty());
}

CASE(a_kernel_behind_a_host_task_keeps_its_queue_busy) {
  sycl::queue queue;
  Shared<int> flags(3, 0, queue);
  sycl::event task = queue.submit([&](sycl::handler &handler) { handler.host_task([&] { poll(flags[2]); }); });
  queue.single_task(task, [flags = flags.data()] {
    for (Flag(flags[0]).store(1); !Flag(flags[1]).load();) {
    }
  });
  bool was_busy = !queue.ext_oneapi_empty();
  __atomic_store_n(&flags[2], 1, __ATOMIC_RELEASE);
  poll(flags[0]);
  was_busy &= !queue.ext_oneapi_empty();
  __atomic_store_n(&flags[1], 1, __ATOMIC_RELEASE);
  queue.wait();
  EXPECT(was_busy && queue.ext_oneapi_empty());
}

CASE(a_kernel_with_an_accessor_blocks_nothing_unrelated) {
  sycl::queue queue, other;
  sycl::buffer<int> used(1), unrelated(1);
  Held held(queue, &used);
  sycl::host_accessor{unrelated}[0] = 1;
  other.submit([](sycl::handler &handler) { handler.host_task([] {}); }).wait();
  sycl::free(sycl::malloc_shared<int>(1, queue), queue);
  Held same_kernel(other);
  same_kernel.let_go();
  other.wait();
  held.let_go();
  EXPECT(sycl::host_accessor(used)[0] == 7 && same_kernel.flags[2] == 7);
}

// Each group waits until `awaited` groups have begun.
static void meet(sycl::queue &queue, int groups, int awaited) {
  Shared<int> arrived(1, 0, queue);
  queue.parallel_for(sycl::nd_range<1>(groups * 16, 16), [=, count = arrived.data()](sycl::nd_item<1> item) {
    if (item.get_local_id(0) == 0)
      for (++Flag(*count); Flag(*count).load() < awaited;) {
      }
    sycl::group_barrier(item.get_group());
  });
  queue.wait();
  EXPECT(arrived[0] == groups);
}

static int units(const sycl::device &device) { return device.get_info<sycl::info::device::max_compute_units>(); }

CASE(a_kernel_that_was_cheap_still_gets_every_compute_unit) {
  sycl::queue queue;
  int all = units(queue.get_device());
  for (int awaited : {all, 0, 0, 0, 0, 0, all})
    meet(queue, all, awaited);
}

CASE(sub_devices) {
  using namespace sycl::info;
  sycl::device whole;
  auto halves = whole.create_sub_devices<partition_property::partition_equally>(units(whole) / 2);
  auto uneven = whole.create_sub_devices<partition_property::partition_by_counts>({1, size_t(units(whole) - 1)});
  auto nodes = whole.create_sub_devices<partition_property::partition_by_affinity_domain>(partition_affinity_domain::numa);
  EXPECT(halves.size() == 2 && units(halves[1]) == units(whole) / 2 && units(uneven[1]) == units(whole) - 1);
  EXPECT(uneven[0].get_info<device::parent_device>() == whole);
  EXPECT(uneven[0].get_info<device::partition_type_property>() == partition_property::partition_by_counts);
  EXPECT(nodes[0].get_info<device::partition_type_affinity_domain>() == partition_affinity_domain::numa);

  sycl::context both(halves);
  sycl::queue first(both, halves[0]), second(both, halves[1]), of_node(nodes[0]);
  Held held(first);
  meet(second, units(halves[1]), units(halves[1]));
  held.let_go();
  meet(of_node, units(nodes[0]), units(nodes[0]));
  EXPECT(sycl::get_pointer_device(held.flags.data(), both) == halves[0]);
}

CASE(submit_waits_only_on_request) {
  sycl::queue queue;
  Shared<int> flags(2, 0, queue);
  bool is_synchronous = std::getenv("EXPECT_SYNCHRONOUS");
  // It gives up only where the host cannot answer.
  queue.single_task([=, flags = flags.data()] {
    for (int tries = 0; !Flag(flags[0]).load() && tries < 10'000'000; tries += is_synchronous) {
    }
    flags[1] = 1 + Flag(flags[0]).load();
  });
  __atomic_store_n(&flags[0], 1, __ATOMIC_RELEASE);
  queue.wait();
  EXPECT(flags[1] == (is_synchronous ? 1 : 2));
}

// While it lives, the launch of `submit` fails once it starts: its groups need 64 GiB of private memory.
struct Shortage {
  rlimit before;

  Shortage() {
    getrlimit(RLIMIT_AS, &before);
    rlimit lower = {std::min<rlim_t>(before.rlim_cur, 48ul << 30), before.rlim_max};
    setrlimit(RLIMIT_AS, &lower);
  }

  ~Shortage() { setrlimit(RLIMIT_AS, &before); }

  void submit(sycl::queue &queue, int *flags, sycl::buffer<int> *buffer = nullptr) {
    queue.submit([&](sycl::handler &handler) {
      auto output = buffer ? sycl::accessor(*buffer, handler) : sycl::accessor<int>();
      handler.parallel_for(sycl::nd_range<1>(8192, 8192), [=](sycl::nd_item<1> item) {
        int own[2 << 20];
        for (int i = 0; i < flags[0]; ++i)
          own[i] = i;
        sycl::group_barrier(item.get_group());
        (output.empty() ? flags[2] : output[0]) = own[flags[1] - 1];
      });
    });
  }
};

CASE(a_later_failure_is_thrown_once_by_a_wait) {
  sycl::queue queue(in_order);
  Held held(queue);
  int *flags = held.flags.data();
  Shortage shortage;
  shortage.submit(queue, flags);
  queue.single_task([=] { flags[2] = 0; });
  held.let_go();
  expect_exception("bytes of local and private memory", [&] { queue.wait_and_throw(); });
  queue.single_task([=] { flags[2] += 1; });
  queue.wait_and_throw();
  EXPECT(flags[2] == 8);
}

// CHECK: only a destructor waits
// CHECK-NEXT: ncpu: a command failed: cannot launch kernel {{.*}} bytes of local and private memory
CASE(a_failure_that_a_destructor_drops_is_printed) {
  sycl::queue queue;
  Shared<int> flags(3, 1, queue);
  Shortage shortage;
  int result = 5;
  {
    sycl::buffer<int> buffer(&result, 1);
    std::fputs("only a destructor waits\n", stderr);
    shortage.submit(queue, flags.data(), &buffer);
  }
  EXPECT(result == 5);
}

static sycl::event count_up(sycl::queue &queue, int *count) {
  return queue.single_task([=] { ++*count; });
}

CASE(a_context_goes_while_another_has_its_kernel_queued) {
  sycl::queue queue(in_order);
  Held held(queue);
  int counts[2] = {};
  count_up(queue, counts);
  {
    sycl::queue passing(sycl::context(queue.get_device()), queue.get_device());
    count_up(passing, counts + 1).wait();
  }
  held.let_go();
  queue.wait();
  EXPECT(counts[0] == 1 && counts[1] == 1);
}

CASE(a_child_is_forked_beside_a_kernel) {
  sycl::queue queue;
  Held held(queue);
  if (pid_t child = fork()) {
    int result = -1;
    waitpid(child, &result, 0);
    held.let_go();
    queue.wait();
    EXPECT(result == 0 && held.flags[2] == 7);
  } else {
    expect_exception("forked", [&] { queue.wait(); });
    meet(queue, units(queue.get_device()), units(queue.get_device()));
    // The SYCL library's own exit handler would wait for the parent's thread for host tasks.
    _exit(0);
  }
}

// This case is the last. Its queue and context go, and the program exits, while the kernel waits.
CASE(exit_with_a_kernel_that_never_ends) {
  sycl::device device;
  sycl::queue queue(sycl::context(device), device, in_order);
  int *flags = sycl::malloc_shared<int>(16 << 20, queue);
  queue.fill(flags, 0, 16 << 20);
  queue.single_task([=] {
    while (!Flag(*flags).load()) {
    }
  });
  queue.fill(flags, 1, 16 << 20);
}
