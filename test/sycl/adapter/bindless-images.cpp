// Bindless images.
// REQUIRES: dpcpp
// RUN: %ncpu-cxx -O1 %s -o %t 2>&1 | count 0
// RUN: %t

#include "Inputs/cases.hpp"

#include <numeric>

namespace oneapi = sycl::ext::oneapi::experimental;
using type = sycl::image_channel_type;
using addressing = sycl::addressing_mode;

template <typename T> std::vector<T> counting(size_t count) {
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

CASE(pixels_of_any_width_are_fetched_and_written) {
  sycl::queue queue;
  oneapi::image_descriptor floats({37, 3}, 1, type::fp32), bytes({37, 3}, 2, type::unsigned_int8), shorts({37, 3}, 1, type::signed_int16);
  oneapi::image_mem from(floats, queue), to(bytes, queue), other(shorts, queue);
  EXPECT(from.get_range() == sycl::range(37, 3, 0) && to.get_num_channels() == 2 && to.get_channel_type() == type::unsigned_int8);
  auto given = counting<float>(111);
  queue.ext_oneapi_copy(given.data(), from.get_handle(), floats).wait();
  auto in = oneapi::create_image(from, floats, queue), out = oneapi::create_image(to, bytes, queue), negated = oneapi::create_image(other, shorts, queue);
  queue.parallel_for(sycl::range(3, 37), [=](sycl::id<2> i) {
    sycl::int2 at(i[1], i[0]);
    int value = oneapi::fetch_image<float>(in, at);
    oneapi::write_image(out, at, sycl::uchar2(value, 255 - value));
    oneapi::write_image(negated, at, short(-value));
  }).wait();
  unsigned char pairs[222];
  short negatives[111];
  queue.ext_oneapi_copy(to.get_handle(), pairs, bytes);
  queue.ext_oneapi_copy(other.get_handle(), negatives, shorts);
  queue.wait();
  EXPECT(all_equal(pairs, 222, [](int i) { return i % 2 ? 255 - i / 2 : i / 2; }));
  EXPECT(all_equal(negatives, 111, [](int i) { return -i; }));
  for (auto handle : {in, out, negated})
    oneapi::destroy_image_handle(handle, queue);
}

CASE(each_item_samples_its_own_image_in_pitched_memory) {
  sycl::queue queue;
  oneapi::image_descriptor description({4, 2}, 1, type::fp32);
  size_t pitch;
  void *memory = oneapi::pitched_alloc_device(&pitch, description, queue);
  auto given = counting<float>(8);
  queue.ext_oneapi_copy(given.data(), memory, description, pitch).wait();
  Shared<oneapi::sampled_image_handle> images(queue);
  for (auto mode : {addressing::repeat, addressing::clamp_to_edge, addressing::clamp}) {
    oneapi::bindless_image_sampler how(mode, sycl::coordinate_normalization_mode::normalized, sycl::filtering_mode::linear);
    images.push_back(oneapi::create_image(memory, pitch, how, description, queue));
  }
  Shared<float> results(40, queue);
  queue.parallel_for(40, [images = images.data(), results = results.data()](size_t i) {
    results[i] = oneapi::sample_image<float>(images[i % 3], sycl::float2(1, 0.75)) +
                 100 * oneapi::fetch_image<float>(images[i % 3], sycl::int2(i % 4, 0));
  }).wait();
  EXPECT(all_equal(results, 40, [](int i) { return std::array{5.5f, 7.f, 3.5f}[i % 3] + i % 4 * 100; }));
  for (auto handle : images)
    oneapi::destroy_image_handle(handle, queue);
  sycl::free(memory, queue);
}

CASE(arrays_have_layers) {
  sycl::queue queue;
  oneapi::image_descriptor rows({5}, 1, type::signed_int32, oneapi::image_type::array, 1, 3),
      planes({5, 2}, 1, type::signed_int32, oneapi::image_type::array, 1, 3);
  oneapi::image_mem from(rows, queue), to(planes, queue);
  auto values = counting<int>(30);
  queue.ext_oneapi_copy(values.data(), from.get_handle(), rows).wait();
  auto in = oneapi::create_image(from, rows, queue), out = oneapi::create_image(to, planes, queue);
  queue.parallel_for(sycl::range(3, 2, 5), [=](sycl::id<3> i) {
    oneapi::write_image_array(out, sycl::int2(i[2], i[1]), i[0], oneapi::fetch_image_array<int>(in, int(i[2]), i[0]) + 100 * int(i[1]));
  }).wait();
  queue.ext_oneapi_copy(to.get_handle(), values.data(), planes).wait();
  EXPECT(all_equal(values, 30, [](int i) { return i / 10 * 5 + i % 5 + i / 5 % 2 * 100; }));
  oneapi::destroy_image_handle(in, queue);
  oneapi::destroy_image_handle(out, queue);
}

CASE(boxes_are_copied) {
  sycl::queue queue;
  oneapi::image_descriptor description({4, 4, 4}, 1, type::signed_int32);
  oneapi::image_mem first(description, queue), second(description, queue);
  auto given = counting<int>(6 * 5 * 4);
  std::vector<int> got(3 * 3 * 3, -1);
  queue.ext_oneapi_copy(given.data(), {2, 2, 1}, {6, 5, 4}, first.get_handle(), {1, 0, 2}, description, {2, 2, 2}).wait();
  queue.ext_oneapi_copy(first.get_handle(), {1, 0, 2}, description, second.get_handle(), {0, 2, 1}, description, {2, 2, 2}).wait();
  queue.ext_oneapi_copy(second.get_handle(), {0, 2, 1}, description, got.data(), {1, 1, 1}, {3, 3, 3}, {2, 2, 2}).wait();
  EXPECT(all_equal(got, 27, [](int i) {
    int x = i % 3, y = i / 3 % 3, z = i / 9;
    return x && y && z ? x + 1 + 6 * (y + 1) + 30 * z : -1;
  }));
}

CASE(what_is_absent_or_does_not_fit_is_refused) {
  sycl::queue queue;
  oneapi::image_descriptor small({4, 4}, 1, type::fp32), large({400, 400}, 1, type::fp32),
      levels({4, 4}, 1, type::fp32, oneapi::image_type::mipmap, 2);
  auto kind = oneapi::image_memory_handle_type::opaque_handle;
  EXPECT(oneapi::is_image_handle_supported<oneapi::sampled_image_handle>(small, kind, queue));
  EXPECT(!oneapi::is_image_handle_supported<oneapi::sampled_image_handle>(levels, kind, queue));
  expect_exception("no mipmaps", [&] { oneapi::alloc_image_mem(levels, queue); });
  oneapi::image_mem memory(small, queue);
  expect_exception("", [&] { oneapi::create_image(memory, large, queue); });
  addressing modes[3] = {addressing::repeat, addressing::clamp, addressing::none};
  oneapi::bindless_image_sampler how(modes, sycl::coordinate_normalization_mode::normalized, sycl::filtering_mode::linear);
  expect_exception("same addressing mode", [&] { oneapi::create_image(memory, how, small, queue); });
}
