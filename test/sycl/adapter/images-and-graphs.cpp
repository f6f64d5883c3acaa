// Images, samplers and command graphs.
// REQUIRES: dpcpp
// RUN: %ncpu-cxx -O1 -Wno-deprecated-declarations %s -o %t 2>&1 | count 0
// RUN: %t

#include "Inputs/cases.hpp"

namespace oneapi = sycl::ext::oneapi::experimental;
using mode = sycl::access::mode;
using order = sycl::image_channel_order;
using type = sycl::image_channel_type;

CASE(an_image_is_sampled_into_another) {
  sycl::queue queue;
  sycl::float4 wide[2][3] = {{{0, 1, 0, 1}, {1, 1, 0, 1}, {}}, {{0, 0, 0, 1}, {1, 0, 4, 1}, {}}};
  unsigned char narrow[2][4] = {};
  {
    sycl::image<2> from(wide, order::rgba, type::fp32, {2, 2}, sycl::range<1>(sizeof *wide));
    sycl::image<1> to(narrow, order::bgra, type::unorm_int8, sycl::range(2));
    sycl::sampler how(sycl::coordinate_normalization_mode::unnormalized, sycl::addressing_mode::clamp, sycl::filtering_mode::linear);
    queue.submit([&](sycl::handler &handler) {
      auto in = from.get_access<sycl::float4, mode::read>(handler);
      auto out = to.get_access<sycl::float4, mode::write>(handler);
      handler.parallel_for(sycl::range(2), [=](sycl::id<1> i) { out.write(int(i[0]), in.read(sycl::float2(1.f + i[0], 1.f), how)); });
    });
  }
  const unsigned char expected[] = {255, 128, 128, 255, 255, 64, 128, 128};
  EXPECT(all_equal(&narrow[0][0], 8, [&](size_t i) { return expected[i]; }));
}

CASE(an_image_of_its_own_reaches_the_host) {
  sycl::queue queue;
  sycl::image<3> volume(order::rgba, type::signed_int16, {5, 3, 2});
  queue.submit([&](sycl::handler &handler) {
    auto out = volume.get_access<sycl::int4, mode::write>(handler);
    handler.parallel_for(sycl::range(2, 3, 5), [=](sycl::id<3> i) {
      out.write(sycl::int4(i[2], i[1], i[0], 0), sycl::int4(-int(i[2]), i[0], out.get_range()[1], 1 << 20));
    });
  });
  sycl::int4 last = volume.get_access<sycl::int4, mode::read>().read(sycl::int4(4, 2, 1, 0));
  EXPECT(last.x() == -4 && last.y() == 1 && last.z() == 3 && last.w() == 32767);
}

CASE(a_recorded_graph_runs_each_time_that_it_is_submitted) {
  sycl::queue recorder{sycl::property::queue::in_order()};
  Shared<int> values(100000, 0, recorder), ones(values.size(), 0, recorder), copy(values.size(), 0, recorder);
  oneapi::command_graph graph(recorder);
  graph.begin_recording(recorder);
  recorder.fill(ones.data(), 1, ones.size());
  for (int factor : {2, 3})
    recorder.parallel_for(values.size(), [=, all = values.data(), one = ones.data()](sycl::id<1> i) { all[i] = all[i] * factor + one[i]; });
  recorder.prefetch(values.data(), 4);
  recorder.copy(values.data(), copy.data(), values.size());
  graph.end_recording();
  auto executable = graph.finalize(oneapi::property::graph::enable_profiling());
  EXPECT(values[0] == 0);

  // Submissions of one graph do not overlap, even where the queue has no order.
  sycl::queue queue(recorder.get_context(), recorder.get_device(), sycl::property::queue::enable_profiling());
  queue.ext_oneapi_graph(executable);
  sycl::event last = queue.ext_oneapi_graph(executable);
  last.wait();
  EXPECT(all_equal(copy, copy.size(), [](size_t) { return 28; }));
  namespace time = sycl::info::event_profiling;
  EXPECT(last.get_profiling_info<time::command_start>() < last.get_profiling_info<time::command_end>());
}

CASE(a_graph_has_buffers) {
  sycl::queue queue;
  int source[2][2] = {{1, 2}, {3, 4}}, result[2][3] = {};
  sycl::buffer<int, 2> first({2, 3}), second({2, 3});
  oneapi::command_graph graph(queue, {oneapi::property::graph::assume_buffer_outlives_graph()});
  graph.add([&](sycl::handler &handler) { handler.fill(sycl::accessor(first, handler, sycl::write_only), 9); });
  graph.add([&](sycl::handler &handler) {
    handler.copy(&source[0][0], sycl::accessor(first, handler, sycl::range(2, 2), sycl::id(0, 1), sycl::write_only));
  });
  graph.add([&](sycl::handler &handler) {
    handler.copy(sycl::accessor(first, handler, sycl::read_only), sycl::accessor(second, handler, sycl::write_only));
  });
  graph.add([&](sycl::handler &handler) {
    sycl::accessor all(second, handler);
    handler.parallel_for(second.get_range(), [=](sycl::id<2> i) { all[i] = -all[i]; });
  });
  graph.add([&](sycl::handler &handler) { handler.copy(sycl::accessor(second, handler, sycl::read_only), &result[0][0]); });
  queue.ext_oneapi_graph(graph.finalize());
  queue.wait();
  const int expected[] = {-9, -1, -2, -9, -3, -4};
  EXPECT(all_equal(&result[0][0], 6, [&](size_t i) { return expected[i]; }));
  expect_exception("", [&] { graph.finalize(oneapi::property::graph::updatable()); });
}

CASE(a_graph_has_a_host_task) {
  sycl::queue queue{sycl::property::queue::in_order()};
  Shared<int> value(1, 0, queue);
  oneapi::command_graph graph(queue);
  graph.begin_recording(queue);
  queue.single_task([at = value.data()] { *at += 1; });
  queue.submit([&](sycl::handler &handler) { handler.host_task([&] { value[0] *= 10; }); });
  queue.single_task([at = value.data()] { *at += 2; });
  graph.end_recording();
  auto executable = graph.finalize();
  for (int i = 0; i < 2; i++)
    queue.ext_oneapi_graph(executable).wait();
  EXPECT(value[0] == 132);
}
