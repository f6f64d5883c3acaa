// A program reports one empty binary, since its code cannot be saved for another process.
// REQUIRES: dpcpp
// RUN: clang -std=c23 -I%dpcpp/include %s -L%dpcpp/lib -Wl,-rpath,%dpcpp/lib -lur_loader -o %t
// RUN: env UR_ADAPTERS_FORCE_LOAD=%stage/lib/libur_adapter_native_cpu.so.0 %t

#include <assert.h>
#include <ur_api.h>

#define CALL(...) assert((__VA_ARGS__) == UR_RESULT_SUCCESS)

int main(void) {
  ur_adapter_handle_t adapter;
  ur_platform_handle_t platform;
  ur_device_handle_t device;
  ur_context_handle_t context;
  ur_program_handle_t program;
  CALL(urLoaderInit(0, nullptr));
  CALL(urAdapterGet(1, &adapter, nullptr));
  CALL(urPlatformGet(adapter, 1, &platform, nullptr));
  CALL(urDeviceGet(platform, UR_DEVICE_TYPE_CPU, 1, &device, nullptr));
  CALL(urContextCreate(1, &device, nullptr, &context));

  static void *empty_image[2];
  const uint8_t *image = (const uint8_t *)empty_image;
  size_t size = sizeof empty_image;
  CALL(urProgramCreateWithBinary(context, 1, &device, &size, &image, nullptr, &program));
  CALL(urProgramGetInfo(program, UR_PROGRAM_INFO_BINARY_SIZES, sizeof size, &size, nullptr));
  assert(size == 0);
  char byte = 7, *binary = &byte;
  CALL(urProgramGetInfo(program, UR_PROGRAM_INFO_BINARIES, sizeof binary, &binary, nullptr));
  assert(binary == &byte && byte == 7);
}
