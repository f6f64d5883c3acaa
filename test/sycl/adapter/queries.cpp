// What the device and its kernels say of themselves, kernel bundles, and refusals.
// REQUIRES: dpcpp
// RUN: %ncpu-cxx -fsycl -O1 -fsycl-range-rounding=disable -Wno-deprecated-declarations %s -o %t 2>&1 | count 0
// RUN: env SYCL_NATIVE_CPU_HOST_THREADS=5 %t 2>&1 | count 0
// RUN: env SYCL_NATIVE_CPU_HOST_THREADS=many not %t ranges_of_any_size | FileCheck %s
// CHECK: SYCL_NATIVE_CPU_HOST_THREADS is "many", but must be a number

// As Kokkos does. It adds a kernel that asks for a pending assertion.
#define SYCL_FALLBACK_ASSERT 1
#include "Inputs/cases.hpp"

#include <cmath>
#include <cpuid.h>
#include <fstream>
#include <sstream>
#include <unistd.h>

namespace info = sycl::info;
namespace oneapi = sycl::ext::oneapi::experimental;
using sycl::aspect;

CASE(device_facts) {
  sycl::device device;
  std::stringstream cpuinfo;
  cpuinfo << std::ifstream("/proc/cpuinfo").rdbuf();
  auto mentions = [&](const std::string &text) { return cpuinfo.str().find(text) != std::string::npos; };
  EXPECT(device.is_cpu() && mentions(device.get_info<info::device::name>()));
  EXPECT(mentions("GenuineIntel") == (device.get_info<info::device::vendor_id>() == 0x8086));
  EXPECT(device.get_info<info::device::max_compute_units>() == 5);
  EXPECT(device.get_info<info::device::global_mem_size>() <= uint64_t(sysconf(_SC_PHYS_PAGES)) * getpagesize());
  EXPECT(device.get_info<info::device::sub_group_sizes>() == std::vector<size_t>{4, 8, 16, 32, 64});
  EXPECT(device.get_platform().get_info<info::platform::name>() == "ncpu");
  for (aspect each : {aspect::fp16, aspect::fp64, aspect::atomic64, aspect::queue_profiling, aspect::ext_intel_legacy_image,
                      aspect::ext_oneapi_bindless_images, aspect::ext_oneapi_bindless_images_2d_usm, aspect::ext_oneapi_image_array,
                      aspect::ext_oneapi_limited_graph})
    EXPECT(device.has(each));
  for (aspect each : {aspect::gpu, aspect::image, aspect::ext_oneapi_graph,
                      aspect::ext_oneapi_mipmap, aspect::ext_oneapi_virtual_mem, aspect::ext_intel_esimd})
    EXPECT(!device.has(each));
}

CASE(what_libraries_ask_at_start_up) {
  sycl::device device;
  unsigned signature, ignored;
  __cpuid(1, signature, ignored, ignored, ignored);
  EXPECT(device.get_info<sycl::ext::intel::info::device::device_id>() == signature);
  auto modes = device.get_info<info::device::double_fp_config>();
  using Mode = info::fp_config;
  for (auto mode : {Mode::fma, Mode::round_to_nearest, Mode::round_to_zero, Mode::round_to_inf, Mode::inf_nan, Mode::denorm})
    EXPECT(std::count(modes.begin(), modes.end(), mode) == 1);
  EXPECT(modes.size() == 6 && device.get_info<info::device::single_fp_config>().size() == 7);
}

extern "C" SYCL_EXTERNAL float cabsf(_Complex float);

// DPC++'s tools miss these functions in their own libraries, which must not show as a warning.
CASE(functions_of_the_c_library_link_quietly) {
  sycl::queue queue;
  Shared<double> values(6, 4, queue);
  queue.single_task([x = values.data()] {
    x[0] = std::erf(float(x[0]) / 4);
    x[1] = ::lgamma(x[1]);
    x[2] = ::scalbln(x[2], long(x[2]));
    x[3] = cabsf(__builtin_complex(3.0f, float(x[3])));
    x[4] = div(int(x[4]), 3).rem;
    srand(x[5]);
    int first = rand();
    srand(x[5]);
    x[5] = rand() == first;
  }).wait();
  EXPECT(std::abs(values[0] - 0.8427008) < 1e-6 && std::abs(values[1] - std::log(6)) < 1e-12);
  EXPECT(values[2] == 64 && std::abs(values[3] - 5) < 1e-6 && values[4] == 1 && values[5] == 1);
}

template <typename... Descriptors> void ask(const sycl::device &device) { (device.get_info<Descriptors>(), ...); }

CASE(every_standard_query_has_an_answer) {
  using namespace info::device;
  ask<device_type, max_work_item_dimensions, max_work_item_sizes<3>, max_num_sub_groups, max_clock_frequency,
      preferred_vector_width_char, preferred_vector_width_half, native_vector_width_float, native_vector_width_long,
      address_bits, max_mem_alloc_size, image_support, max_read_image_args, max_write_image_args, image2d_max_width,
      image3d_max_depth, image_max_buffer_size, max_samplers, max_parameter_size, mem_base_addr_align, half_fp_config,
      single_fp_config, double_fp_config, global_mem_cache_type, global_mem_cache_line_size, global_mem_cache_size,
      max_constant_buffer_size, max_constant_args, local_mem_type, error_correction_support, host_unified_memory,
      atomic_memory_order_capabilities, atomic_fence_order_capabilities, atomic_memory_scope_capabilities,
      atomic_fence_scope_capabilities, profiling_timer_resolution, is_endian_little, is_available,
      is_compiler_available, is_linker_available, queue_profiling, built_in_kernel_ids, platform, vendor,
      driver_version, version, backend_version, aspects, extensions, printf_buffer_size, partition_max_sub_devices,
      partition_properties, partition_affinity_domains, partition_type_property, partition_type_affinity_domain,
      sub_group_independent_forward_progress>(sycl::device());
}

CASE(ranges_of_any_size) {
  sycl::queue queue;
  for (sycl::range<3> range : {sycl::range(1, 1, 100003), sycl::range(1, 1009, 7), sycl::range(13, 17, 19),
                               sycl::range(1, 1, 1), sycl::range(4, 0, 4)}) {
    Shared<size_t> seen(range.size() + 1, 0, queue);
    size_t *out = seen.data();
    queue.parallel_for(range, [=](sycl::item<3> item) { out[item.get_linear_id()] += item.get_linear_id() + 1; }).wait();
    EXPECT(all_equal(seen, seen.size(), [&](size_t i) { return i < range.size() ? i + 1 : 0; }));
  }
}

template <int Size> class RequiresSubGroup;
class TakesAnySubGroup;

static void note_sub_group(sycl::nd_item<1> item, unsigned *out) {
  if (item.get_local_id(0) == 0) {
    out[0] = item.get_sub_group().get_max_local_range()[0];
    out[1] = item.get_sub_group().get_group_range()[0];
  }
}

template <typename Name, typename Body> void check_sub_group_queries(unsigned required, unsigned *seen, Body body) {
  using namespace info::kernel_device_specific;
  sycl::queue queue;
  sycl::device device = queue.get_device();
  auto bundle = sycl::get_kernel_bundle<Name, sycl::bundle_state::executable>(queue.get_context());
  sycl::kernel kernel = bundle.template get_kernel<Name>();
  size_t largest = kernel.get_info<work_group_size>(device);
  queue.parallel_for<Name>(sycl::nd_range<1>(largest, largest), body).wait();
  EXPECT(kernel.get_info<compile_sub_group_size>(device) == required && (required == 0 || seen[0] == required));
  EXPECT(kernel.get_info<max_sub_group_size>(device) == seen[0]);
  EXPECT(kernel.get_info<max_num_sub_groups>(device) == seen[1]);
}

CASE(sub_group_queries_agree_with_kernels) {
  Shared<unsigned> seen(2, 0, sycl::queue());
  unsigned *out = seen.data();
  using Item = sycl::nd_item<1>;
  check_sub_group_queries<TakesAnySubGroup>(0, out, [=](Item item) { note_sub_group(item, out); });
  check_sub_group_queries<RequiresSubGroup<4>>(
      4, out, [=](Item item) [[sycl::reqd_sub_group_size(4)]] { note_sub_group(item, out); });
  check_sub_group_queries<RequiresSubGroup<64>>(
      64, out, [=](Item item) [[sycl::reqd_sub_group_size(64)]] { note_sub_group(item, out); });
}

class FixedGroup;

static void launch_fixed(sycl::handler &handler, sycl::range<2> local, int *out) {
  handler.parallel_for<FixedGroup>(sycl::nd_range<2>({8, 16}, local),
                                   [=](sycl::nd_item<2> item) [[sycl::reqd_work_group_size(2, 8)]] {
                                     out[item.get_global_linear_id()] = item.get_group_linear_id();
                                   });
}

CASE(bundles_pass_through_their_states) {
  using namespace info::kernel_device_specific;
  sycl::queue queue;
  auto input = sycl::get_kernel_bundle<FixedGroup, sycl::bundle_state::input>(queue.get_context());
  for (const auto &bundle : {sycl::build(input), sycl::link(sycl::compile(input))}) {
    Shared<int> groups(8 * 16, -1, queue);
    queue.submit([&](sycl::handler &handler) {
      handler.use_kernel_bundle(bundle);
      launch_fixed(handler, {2, 8}, groups.data());
    }).wait();
    EXPECT(all_equal(groups, 8 * 16, [](int i) { return i / 32 * 2 + i % 16 / 8; }));
    sycl::kernel kernel = bundle.get_kernel<FixedGroup>();
    EXPECT(kernel.get_info<work_group_size>(queue.get_device()) == 16);
    EXPECT(kernel.get_info<compile_work_group_size>(queue.get_device()).size() == 16);
    EXPECT(kernel.get_info<preferred_work_group_size_multiple>(queue.get_device()) > 0);
  }
}

CASE(a_misaligned_sub_buffer_is_refused) {
  sycl::queue queue;
  auto fill = [&](sycl::buffer<int> buffer) {
    queue.submit([&](sycl::handler &handler) { handler.fill(sycl::accessor(buffer, handler, sycl::write_only), 5); }).wait();
  };
  auto add_one = [&](sycl::buffer<int> buffer) {
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor data(buffer, handler);
      handler.single_task([=] { data[0] += 1; });
    }).wait();
  };
  sycl::buffer<int> whole(64), other(64);
  fill(whole);
  add_one({whole, 32, 32});
  EXPECT(all_equal(sycl::host_accessor(whole), 64, [](size_t i) { return i == 32 ? 6 : 5; }));
  EXPECT(expect_exception("not aligned", [&] { add_one({whole, 1, 32}); }) == sycl::errc::invalid);
  expect_exception("MISALIGNED_SUB_BUFFER_OFFSET", [&] { fill({other, 1, 32}); });
}

CASE(invalid_launches_say_why_and_run_nothing) {
  sycl::queue queue;
  Shared<int> ran(8 * 16, 0, queue);
  auto launch = [&, out = ran.data()](sycl::range<2> global, sycl::range<2> local, size_t local_bytes) {
    queue.submit([&](sycl::handler &handler) {
      sycl::local_accessor<char> shared(local_bytes, handler);
      handler.parallel_for(sycl::nd_range<2>(global, local), [=](sycl::nd_item<2> item) {
        if (item.get_global_linear_id() == 0)
          shared[local_bytes - 1] = 1;
        sycl::group_barrier(item.get_group());
        out[item.get_local_id(1)] = shared[local_bytes - 1];
      });
    }).wait();
  };
  size_t local_limit = queue.get_device().get_info<info::device::local_mem_size>();
  EXPECT(expect_exception("", [&] { launch({3, 100}, {1, 7}, 1); }) == sycl::errc::nd_range);
  EXPECT(expect_exception("", [&] { launch({128, 128}, {128, 128}, 1); }) == sycl::errc::nd_range);
  expect_exception("needs 67108865 bytes of local memory", [&] { launch({1, 1}, {1, 1}, local_limit + 1); });
  EXPECT(expect_exception("8192", [&] { launch({1, 16384}, {1, 16384}, 1); }) == sycl::errc::nd_range);
  auto launch_other_size = [&] { queue.submit([&](sycl::handler &handler) { launch_fixed(handler, {4, 4}, ran.data()); }); };
  EXPECT(expect_exception("required work-group size", launch_other_size) == sycl::errc::nd_range);
  EXPECT(std::count(ran.begin(), ran.end(), 0) == 8 * 16);
  launch({1, 1}, {1, 1}, local_limit);
  EXPECT(ran[0] == 1);
}

CASE(what_is_missing_throws) {
  sycl::device device;
  auto partition = [&] {
    device.create_sub_devices<info::partition_property::partition_by_affinity_domain>(info::partition_affinity_domain::L1_cache);
  };
  EXPECT(expect_exception("", partition) == sycl::errc::feature_not_supported);
}

struct MirrorsOverRootGroup {
  int *values;
  void operator()(sycl::nd_item<1> item) const {
    auto root = item.ext_oneapi_get_root_group();
    size_t id = root.get_local_linear_id(), size = root.get_local_linear_range();
    values[size + id] = id;
    sycl::group_barrier(root);
    values[id] = values[2 * size - 1 - id];
  }
  auto get(oneapi::properties_tag) const { return oneapi::properties{oneapi::use_root_sync}; }
};

CASE(a_root_group_has_one_work_group) {
  sycl::queue queue;
  auto bundle = sycl::get_kernel_bundle<MirrorsOverRootGroup, sycl::bundle_state::executable>(queue.get_context());
  using Limit = oneapi::info::kernel_queue_specific::max_num_work_groups;
  EXPECT(bundle.get_kernel<MirrorsOverRootGroup>().ext_oneapi_get_info<Limit>(queue, sycl::range(100), 0) == 1);
  Shared<int> values(200, -1, queue);
  auto launch = [&](size_t group) {
    queue.parallel_for(sycl::nd_range<1>(100, group), MirrorsOverRootGroup{values.data()}).wait();
  };
  expect_exception("the range has 2 groups", [&] { launch(50); });
  EXPECT(std::count(values.begin(), values.end(), -1) == 200);
  launch(100);
  EXPECT(all_equal(values, 100, [](int i) { return 99 - i; }));
}
