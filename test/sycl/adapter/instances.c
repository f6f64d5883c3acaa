// Each context has its own instance of a program's variables, with the pointers among them. An object that cannot
// have a second instance serves one context at a time.
// REQUIRES: dpcpp
//
// RUN: clang -std=c23 -I%dpcpp/include -c %s -o %t.main.o
// DEFINE: %{run} = clang %t.main.o %t.o -L%dpcpp/lib -Wl,-rpath,%dpcpp/lib -lur_loader -lm -o %t \
// DEFINE:   && env UR_ADAPTERS_FORCE_LOAD=%stage/lib/libur_adapter_native_cpu.so.0 %t
// DEFINE: %{compile} = llc -relocation-model=pic -filetype=obj -o %t.o
// RUN: clang --target=spir64 -cl-std=CL2.0 -Xclang -disable-llvm-passes -c -emit-llvm %S/Inputs/variables.cl -o %t.bc
// RUN: %ncpu-opt -passes='ncpu<O2>' %t.bc | %{compile} && %{run} | FileCheck %s --check-prefixes=CHECK,OWN
// RUN: %ncpu-opt -passes='ncpu<O0>' %t.bc | %{compile} && %{run} | FileCheck %s --check-prefixes=CHECK,OWN
// RUN: %ncpu-opt -passes='ncpu<check>' %t.bc | %{compile} && %{run} | FileCheck %s --check-prefixes=CHECK,OWN
// RUN: %ncpu-opt -passes='ncpu<cpus=x86-64+x86-64-v3>' %t.bc | %{compile} && %{run} | FileCheck %s --check-prefixes=CHECK,OWN
// RUN: %{compile} %S/../../runtime/Inputs/stored-version-3.ll && %{run} | FileCheck %s --check-prefixes=CHECK,OWN
// RUN: %{compile} %S/Inputs/stored-device-global.ll && %{run} | FileCheck %s --check-prefixes=CHECK,REFUSED
//
// CHECK:        first: 6
// CHECK-NEXT:   first: 7
// OWN-NEXT:     second: 6
// REFUSED-NEXT: second: ncpu: another context or device is using the variable total, which cannot have a second instance because an earlier release
// CHECK:        first: 8
// CHECK-NEXT:   after the first: 6
// CHECK-NEXT:   subhandler: 7

#include <assert.h>
#include <stdio.h>
#include <ur_api.h>

#define CALL(...) assert((__VA_ARGS__) == UR_RESULT_SUCCESS)

void subhandler(void *const *arguments, void *state) __asm__("count.SYCLNCPU");

static ur_adapter_handle_t adapter;
static ur_device_handle_t device;

typedef struct {
  ur_context_handle_t context;
  ur_program_handle_t program;
  ur_queue_handle_t queue;
} Instance;

static Instance create(void) {
  static const void *entries[] = {"count", subhandler, nullptr, nullptr};
  const uint8_t *image = (const uint8_t *)entries;
  size_t size = sizeof entries;
  Instance instance;
  CALL(urContextCreate(1, &device, nullptr, &instance.context));
  CALL(urProgramCreateWithBinary(instance.context, 1, &device, &size, &image, nullptr, &instance.program));
  CALL(urQueueCreate(instance.context, device, nullptr, &instance.queue));
  return instance;
}

static void count(const char *name, Instance instance) {
  ur_kernel_handle_t kernel;
  int result, code;
  size_t size = 8;
  CALL(urKernelCreate(instance.program, "count", &kernel));
  CALL(urKernelSetArgPointer(kernel, 0, nullptr, &result));
  if (urEnqueueKernelLaunch(instance.queue, kernel, 1, nullptr, &size, &size, 0, nullptr, 0, nullptr, nullptr)) {
    const char *message;
    urAdapterGetLastError(adapter, &message, &code);
    printf("%s: %s", name, message);
  } else {
    CALL(urQueueFinish(instance.queue));
    printf("%s: %d\n", name, result);
  }
  CALL(urKernelRelease(kernel));
}

int main(void) {
  ur_platform_handle_t platform;
  CALL(urLoaderInit(0, nullptr));
  CALL(urAdapterGet(1, &adapter, nullptr));
  CALL(urPlatformGet(adapter, 1, &platform, nullptr));
  CALL(urDeviceGet(platform, UR_DEVICE_TYPE_CPU, 1, &device, nullptr));

  Instance first = create(), second = create();
  count("first", first);
  count("first", first);
  count("second", second);
  count("first", first);
  CALL(urProgramRelease(first.program));
  count("after the first", create());

  // The third context has taken over the default instance.
  int result;
  uint64_t state[23] = {[3] = 8, 1, 1, 8, 1, 1, [15] = 1, 1, 1};
  subhandler((void *[]){&result}, state);
  printf("subhandler: %d\n", result);
}
