// A program builds in one step, wherever its files are, and finds the device with nothing set.
//
// RUN: rm -rf %t && mkdir -p "%t/a café, 2|b/tmp" && cd "%t/a café, 2|b" && cp %s "my program.cpp"
// RUN: %python -c "open('flags', 'wb').write(b'\xef\xbb\xbf-fsycl -fsycl-targets=native_cpu\r\n\x22my program.cpp\x22\r\n')"
// RUN: env "TMPDIR=%t/a café, 2|b/tmp" %ncpu-cxx @flags -Werror -Wall -O2 -MMD -lm -o "my program" \
// RUN:   -Rpass=ncpu -Rpass-missed=ncpu 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: rmdir tmp
// RUN: FileCheck %s --check-prefix=DEPENDS --input-file="my program.d"
// DEPENDS: my\ program: my\ program.cpp
//
// RUN: env -i "./my program" | FileCheck %s
// CHECK:      back end: ext_oneapi_native_cpu
// CHECK-NEXT: wrong values: 0
//
// What the user has set counts.
// RUN: env -i SYCL_DEVICE_ALLOWLIST=BackendName:native_cpu "./my program" | FileCheck %s
// RUN: env -i ONEAPI_DEVICE_SELECTOR=native_cpu:0 "./my program" | FileCheck %s
// RUN: env -i 'ONEAPI_DEVICE_SELECTOR=*:cpu' "./my program" | FileCheck %s
// RUN: not --crash env -i ONEAPI_DEVICE_SELECTOR=cuda:gpu "./my program" 2>&1 | FileCheck %s --check-prefix=OTHER
// OTHER: No device of requested type
//
// Another back end's device is listed beside ours, which is still the default.
// RUN: env -i 'ONEAPI_DEVICE_SELECTOR=*:cpu' OCL_ICD_FILENAMES=%dpcpp/lib/intel-ocl-cpu/libintelocl.so \
// RUN:   "./my program" | FileCheck %s --check-prefixes=CHECK,BOTH
// BOTH-DAG: platform: opencl
// BOTH-DAG: platform: ext_oneapi_native_cpu
//
// Profilers and debuggers see each kernel by name.
// RUN: llvm-nm "my program" | FileCheck %s --check-prefix=SYMBOLS --implicit-check-not=RoundedRange
// SYMBOLS-DAG: _ZTS5Scale.SYCLNCPU
// SYMBOLS-DAG: _ZTS7Reverse.SYCLNCPU

#include <iostream>
#include <sycl/sycl.hpp>

class Scale;
class Reverse;

constexpr sycl::specialization_id<int> factor(1);

// Made before main, and so before anything that main could set.
sycl::queue queue;

int main() {
  constexpr int group = 24, count = 43 * group;
  int *values = sycl::malloc_shared<int>(count, queue);
  queue.submit([&](sycl::handler &handler) {
    handler.set_specialization_constant<factor>(7);
    handler.parallel_for<Scale>(count, [=](sycl::item<1> item, sycl::kernel_handler constants) {
      // REMARK: remark: {{.*}}my program.cpp:[[@LINE+1]]:{{.*}}Scale
      values[item] = item[0] * constants.get_specialization_constant<factor>();
    });
  }).wait();
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<int> tile(group, handler);
    handler.parallel_for<Reverse>(sycl::nd_range<1>(count, group), [=](sycl::nd_item<1> item) {
      tile[item.get_local_id(0)] = values[item.get_global_id(0)];
      sycl::group_barrier(item.get_group());
      values[item.get_global_id(0)] = tile[group - 1 - item.get_local_id(0)];
    });
  }).wait();

  int wrong = 0;
  for (int i = 0; i < count; i++)
    wrong += values[i] != 7 * (i / group * group + group - 1 - i % group);
  std::cout << "back end: " << queue.get_backend() << "\nwrong values: " << wrong << '\n';
  for (const sycl::platform &platform : sycl::platform::get_platforms())
    std::cout << "platform: " << platform.get_backend() << '\n';
  sycl::free(values, queue);
}
