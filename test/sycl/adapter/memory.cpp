// USM, buffers and local accessors.
// REQUIRES: dpcpp
// RUN: %ncpu-cxx -fsycl -O1 -fsycl-range-rounding=disable %s -o %t
// RUN: %t

#include "Inputs/cases.hpp"

#include <array>
#include <numeric>

using sycl::usm::alloc;

CASE(usm_of_each_kind) {
  sycl::queue queue{sycl::property::queue::in_order()};
  for (alloc kind : {alloc::host, alloc::device, alloc::shared})
    for (size_t count : {size_t{1}, size_t{1009}, size_t{1500007}}) {
      std::vector<int> host(count);
      std::iota(host.begin(), host.end(), 0);
      int *data = sycl::malloc<int>(count, queue, kind);
      queue.copy(host.data(), data, count);
      queue.prefetch(data, count * sizeof(int));
      queue.mem_advise(data, count * sizeof(int), 0);
      queue.parallel_for(count, [=](size_t i) { data[i] = 3 * data[i] + 1; });
      queue.copy(data, host.data(), count).wait();
      EXPECT(all_equal(host, count, [](int i) { return 3 * i + 1; }));

      auto context = queue.get_context();
      EXPECT(sycl::get_pointer_type(data + count - 1, context) == kind);
      EXPECT(sycl::get_pointer_type(data + count, context) == alloc::unknown);
      EXPECT(sycl::get_pointer_type(data, sycl::context(queue.get_device())) == alloc::unknown);
      EXPECT(sycl::get_pointer_device(data, context) == queue.get_device());
      sycl::free(data, queue);
      EXPECT(sycl::get_pointer_type(data, context) == alloc::unknown);
    }
}

CASE(usm_alignment) {
  sycl::queue queue;
  for (size_t alignment : {0, 8, 4096, 1 << 16, 1 << 23})
    for (size_t size : {1, 5 << 20}) {
      void *data = sycl::aligned_alloc_shared(alignment, size, queue);
      EXPECT(data && reinterpret_cast<uintptr_t>(data) % std::max<size_t>(alignment, 128) == 0);
      sycl::free(data, queue);
    }
}

CASE(usm_failures) {
  sycl::queue queue;
  EXPECT(sycl::malloc_device(size_t{1} << 60, queue) == nullptr);
  EXPECT(sycl::malloc_host(SIZE_MAX, queue) == nullptr);
  int not_usm = 0;
  expect_exception("no USM allocation of this context", [&] { sycl::free(&not_usm, queue); });
}

CASE(usm_fills) {
  sycl::queue queue;
  using Pattern = std::array<char, 7>;
  const Pattern pattern{1, 2, 3, 4, 5, 6, 7};
  const size_t count = 100003;
  Shared<Pattern> data(count, Pattern{}, queue);
  queue.fill(data.data() + 1, pattern, count - 2).wait();
  EXPECT(all_equal(data, count, [&](size_t i) { return i == 0 || i == count - 1 ? Pattern{} : pattern; }));
  queue.memset(data.data(), 0, 5 * sizeof(Pattern)).wait();
  EXPECT(data[4] == Pattern{} && data[5] == pattern);
}

CASE(usm_rows) {
  sycl::queue queue{sycl::property::queue::in_order()};
  Shared<int> source(10 * 6, 0, queue), target(13 * 6, -1, queue);
  std::iota(source.begin(), source.end(), 0);
  queue.ext_oneapi_fill2d(target.data(), 13, 77, 12, 5);
  queue.ext_oneapi_copy2d(source.data(), 10, target.data(), 13, 7, 4).wait();
  EXPECT(all_equal(target, 13 * 6, [](int i) {
    int x = i % 13, y = i / 13;
    return x < 7 && y < 4 ? 10 * y + x : x < 12 && y < 5 ? 77 : -1;
  }));
}

CASE(system_memory) {
  sycl::queue queue;
  EXPECT(queue.get_device().has(sycl::aspect::usm_system_allocations));
  int on_stack = 0, *pointer = &on_stack;
  queue.single_task([=] { *pointer = 5; }).wait();
  EXPECT(on_stack == 5);
}

static void add(sycl::queue &queue, sycl::buffer<int> &buffer, int amount) {
  queue.submit([&](sycl::handler &handler) {
    sycl::accessor data(buffer, handler);
    handler.parallel_for(buffer.get_range(), [=](sycl::id<1> i) { data[i] += amount; });
  });
}

CASE(buffers_write_back) {
  sycl::queue queue;
  std::vector<int> written(1000, 1), final_data(1000);
  const std::vector<int> read_only(1000, 2);
  {
    // The first starts at an address that is aligned only for its elements.
    sycl::buffer<int> in_place(written.data() + 1, 999), copied(read_only.data(), 1000);
    copied.set_final_data(final_data.data());
    add(queue, in_place, 10);
    add(queue, copied, 20);
  }
  EXPECT(all_equal(written, 1000, [](int i) { return i ? 11 : 1; }));
  EXPECT(read_only == std::vector(1000, 2) && final_data == std::vector(1000, 22));
}

CASE(host_accessors_hold_kernels_back) {
  sycl::queue queue;
  sycl::buffer<int> buffer(100);
  queue.submit([&](sycl::handler &handler) { handler.fill(sycl::accessor(buffer, handler, sycl::write_only), 4); });
  {
    sycl::host_accessor data(buffer);
    add(queue, buffer, 1);
    EXPECT(data[7] == 4);
    data[7] = 50;
  }
  EXPECT(all_equal(sycl::host_accessor(buffer), 100, [](int i) { return i == 7 ? 51 : 5; }));
}

CASE(sub_buffers) {
  sycl::queue queue;
  std::vector<int> host(256, 0);
  {
    sycl::buffer<int> whole(host);
    sycl::buffer<int> part(whole, 64, 96);
    add(queue, whole, 1);
    add(queue, part, 10);
    EXPECT(sycl::host_accessor(part)[0] == 11);
  }
  EXPECT(all_equal(host, 256, [](int i) { return i >= 64 && i < 160 ? 11 : 1; }));
}

CASE(buffers_move_between_contexts) {
  sycl::device device;
  sycl::queue first(sycl::context(device), device), second(sycl::context(device), device);
  sycl::buffer<int> buffer(100);
  std::fill_n(sycl::host_accessor(buffer).begin(), 100, 0);
  add(first, buffer, 1);
  add(second, buffer, 10);
  add(first, buffer, 100);
  EXPECT(all_equal(sycl::host_accessor(buffer), 100, [](int) { return 111; }));
}

CASE(rectangular_copies) {
  sycl::queue queue;
  const sycl::range<3> box(2, 3, 4);
  std::vector<int> packed(box.size()), back(box.size()), large(5 * 6 * 7, -1), small(3 * 4 * 9, -1);
  std::iota(packed.begin(), packed.end(), 0);
  {
    sycl::buffer<int, 3> first(large.data(), {5, 6, 7}), second(small.data(), {3, 4, 9});
    const sycl::id<3> in_first(3, 1, 2), in_second(1, 0, 5);
    queue.submit([&](sycl::handler &handler) {
      handler.copy(packed.data(), sycl::accessor(first, handler, box, in_first, sycl::write_only));
    });
    queue.submit([&](sycl::handler &handler) {
      handler.copy(sycl::accessor(first, handler, box, in_first, sycl::read_only),
                   sycl::accessor(second, handler, box, in_second, sycl::write_only));
    });
    queue.submit([&](sycl::handler &handler) {
      handler.copy(sycl::accessor(second, handler, box, in_second, sycl::read_only), back.data());
    });
  }
  auto in_box = [](unsigned z, unsigned y, unsigned x) -> int { return z < 2 && y < 3 && x < 4 ? 12 * z + 4 * y + x : -1; };
  EXPECT(all_equal(large, large.size(), [&](int i) { return in_box(i / 42 - 3, i / 7 % 6 - 1, i % 7 - 2); }));
  EXPECT(all_equal(small, small.size(), [&](int i) { return in_box(i / 36 - 1, i / 9 % 4, i % 9 - 5); }));
  EXPECT(back == packed);
}

CASE(linear_copies) {
  sycl::queue queue;
  std::vector<int> host(10), back(4);
  std::iota(host.begin(), host.end(), 0);
  sycl::buffer<int> first(20), second(20);
  auto part = [](sycl::buffer<int> &buffer, sycl::handler &handler, size_t size, size_t offset) {
    return sycl::accessor(buffer, handler, sycl::range(size), sycl::id(offset));
  };
  queue.submit([&](sycl::handler &handler) { handler.copy(host.data(), part(first, handler, 10, 5)); });
  queue.submit([&](sycl::handler &handler) { handler.copy(part(first, handler, 6, 7), part(second, handler, 6, 1)); });
  queue.submit([&](sycl::handler &handler) { handler.copy(part(second, handler, 4, 2), back.data()); }).wait();
  EXPECT(back == std::vector{3, 4, 5, 6});
}

CASE(local_accessors_of_mixed_alignment) {
  sycl::queue queue;
  const size_t group = 24, count = 500 * group;
  Shared<double> results(count, 0, queue);
  double *out = results.data();
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<char> bytes(group + 1, handler), empty(0, handler);
    sycl::local_accessor<sycl::double16> wide(group, handler);
    handler.parallel_for(sycl::nd_range<1>(count, group), [=](sycl::nd_item<1> item) {
      size_t own = item.get_local_id(0), other = group - 1 - own;
      bytes[own] = own;
      wide[own] = sycl::double16(item.get_global_id(0));
      sycl::group_barrier(item.get_group());
      size_t misalignment = reinterpret_cast<uintptr_t>(&wide[0]) % 128;
      out[item.get_global_id(0)] = wide[other][15] + bytes[other] + misalignment + empty.size();
    });
  }).wait();
  EXPECT(all_equal(results, count, [&](size_t i) { return i / group * group + 2 * (group - 1 - i % group); }));
}
