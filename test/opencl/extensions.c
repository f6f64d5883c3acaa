// What OpenCL 3.1 adds, and the extensions of the API. The system's headers may be older than these.
// RUN: %opencl-cc %s -o %t && %t

#include "Inputs/host.h"

#define FUNCTION(result, name, ...) \
  result (*name)(__VA_ARGS__) = clGetExtensionFunctionAddressForPlatform(platform, "cl" #name)
#define NO_EVENTS 0, NULL, NULL

enum { DEVICE_UUID = 0x106A, DRIVER_UUID, SPIRV_EXTENSIONS = 0x12BA, SPIRV_CAPABILITIES, SPIRV_IMAGE_BASIC = 13 };
enum { PRIVATE_ADDRESS = 0x5000, DEVICE_ADDRESS, INVALID_SYNC_POINTS = -1139 };

static int result_with(const char *options, const char *source) { return result_of(build(from_source(source), options), "k"); }

static void languages(void) {
  assert(result_with("-cl-std=CL3.1", "kernel void k(global int *p) { *p = __OPENCL_C_VERSION__ + bit_reverse(0); }") == 310);
  const char *cxx = "template <class T> T twice(T x) { return x + x; } kernel void k(global int *p) { *p = twice(*p); }";
  assert(result_with("-cl-std=CLC++", cxx) == -2 && result_with("-cl-std=CLC++2021", cxx) == -2);
  const char *tiny = "kernel void k(global int *p) { *p = *p * 1e-30f * 1e-10f != 0; }";
  assert(result_with("", tiny) == 1 && result_with("-cl-denorms-are-zero", tiny) == 0);
  const char *rest = "kernel void k(global int *p) { *p = fmod(-*p * 0x1.7f2c28p-114f, 0x1.0d7be4p-121f) == 0x1.0d7bccp-121f; }";
  assert(result_with("-cl-denorms-are-zero", rest) == 1);
  const char *quotient = "kernel void k(global int *p) { remquo(-*p * 0x1.018p-119f, 0x1p-126f, p); }";
  assert(result_with("", quotient) == 129 % 128 && result_with("-cl-denorms-are-zero", quotient) == 129 % 128);
  assert(result_with("-cl-std=CL3.0", "kernel void k(global atomic_float *p) { atomic_store(p, 1); atomic_fetch_add(p, 1.0f); }") == 1 << 30);
}

static void queries(void) {
  struct Uuid { char bytes[16]; } ids[] = {ASK(struct Uuid, clGetDeviceInfo, device, DEVICE_UUID), ASK(struct Uuid, clGetDeviceInfo, device, DRIVER_UUID)};
  assert(memcmp(&ids[0], &ids[1], sizeof *ids));
  const char *names[99];
  cl_uint capabilities[99] = {0}, has_images = 0;
  OK(clGetDeviceInfo(device, SPIRV_EXTENSIONS, sizeof names, names, NULL));
  OK(clGetDeviceInfo(device, SPIRV_CAPABILITIES, sizeof capabilities, capabilities, NULL));
  for (int i = 0; i < 99; i++)
    has_images |= capabilities[i] == SPIRV_IMAGE_BASIC;
  assert(has_images && !strncmp(names[0], "SPV_", 4));
}

static void group_sizes(void) {
  FUNCTION(cl_int, GetKernelSuggestedLocalWorkSizeKHR, cl_command_queue, cl_kernel, cl_uint, size_t *, size_t *, size_t *);
  cl_program program = build(from_source(
      "kernel void k(global int *p, local int *unused) { if (!get_global_id(0)) *p = get_local_size(0); }\n"
      "kernel void large(global int *p) { volatile char own[15 << 20]; own[*p] = 1; barrier(0); if (!get_local_id(0)) p[1] = own[*p]; }"), "");
  cl_kernel kernel = kernel_of(program, "k");
  size_t global = 3000, local;
  int got[2] = {0};
  cl_mem buffer = new_buffer(sizeof got, got);
  EXPECT(CL_INVALID_KERNEL_ARGS, GetKernelSuggestedLocalWorkSizeKHR(queue, kernel, 1, NULL, &global, &local));
  OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer) | clSetKernelArg(kernel, 1, 0, NULL));
  OK(GetKernelSuggestedLocalWorkSizeKHR(queue, kernel, 1, NULL, &global, &local));
  OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, NO_EVENTS));

  kernel = kernel_of(program, "large");
  size_t most = ASK(size_t, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
  assert(most == 128 || most * (15 << 20) < ASK(cl_ulong, clGetDeviceInfo, device, CL_DEVICE_GLOBAL_MEM_SIZE));
  OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer) | clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &most, &most, NO_EVENTS));
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof got, got, NO_EVENTS));
  assert(got[0] == (int)local && got[1] == 1);
}

static void device_addresses(void) {
  FUNCTION(cl_int, SetKernelArgDevicePointerEXT, cl_kernel, cl_uint, cl_ulong);
  int got[2] = {0};
  cl_ulong address;
  EXPECT(CL_INVALID_OPERATION, clGetMemObjectInfo(new_buffer(4, NULL), DEVICE_ADDRESS, sizeof address, &address, NULL));
  cl_mem buffer = MADE(clCreateBufferWithProperties(context, (cl_mem_properties[]){PRIVATE_ADDRESS, CL_TRUE, 0}, CL_MEM_COPY_HOST_PTR, 8, got, &code));
  cl_kernel kernel = kernel_of(build(from_source("kernel void k(global int *p) { *p = 5; }"), ""), "k");
  OK(SetKernelArgDevicePointerEXT(kernel, 0, ASK(cl_ulong, clGetMemObjectInfo, buffer, DEVICE_ADDRESS) + 4));
  OK(clEnqueueTask(queue, kernel, NO_EVENTS) | clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 8, got, NO_EVENTS));
  assert(got[0] == 0 && got[1] == 5);
}

#define RECORDS(...) void *, cl_command_queue, void *, __VA_ARGS__, cl_uint, cl_uint *, cl_uint *, void *

static void command_buffers(void) {
  FUNCTION(void *, CreateCommandBufferKHR, cl_uint, cl_command_queue *, void *, cl_int *);
  FUNCTION(cl_int, FinalizeCommandBufferKHR, void *);
  FUNCTION(cl_int, ReleaseCommandBufferKHR, void *);
  FUNCTION(cl_int, EnqueueCommandBufferKHR, cl_uint, cl_command_queue *, void *, cl_uint, cl_event *, cl_event *);
  FUNCTION(cl_int, CommandFillBufferKHR, RECORDS(cl_mem, void *, size_t, size_t, size_t));
  FUNCTION(cl_int, CommandNDRangeKernelKHR, RECORDS(cl_kernel, cl_uint, size_t *, size_t *, size_t *));
  cl_command_queue any_order = MADE(clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &code));
  void *commands = MADE(CreateCommandBufferKHR(1, &any_order, NULL, &code));
  cl_kernel kernel = kernel_of(build(from_source("kernel void k(global int *p, global int *q, int n) { *p = *p * n + *q; }"), ""), "k");
  int got = 0, number = 3;
  cl_mem total = new_buffer(4, &got), addend = new_buffer(4, NULL);
  size_t one = 1;
  cl_uint filled, never = 9;
  OK(clSetKernelArg(kernel, 0, sizeof total, &total) | clSetKernelArg(kernel, 1, sizeof addend, &addend) | clSetKernelArg(kernel, 2, 4, &number));
  EXPECT(CL_INVALID_VALUE, CommandFillBufferKHR(commands, NULL, NULL, addend, &number, 4, 0, 8, 0, NULL, NULL, NULL));
  EXPECT(INVALID_SYNC_POINTS, CommandFillBufferKHR(commands, NULL, NULL, addend, &number, 4, 0, 4, 1, &never, NULL, NULL));
  OK(CommandFillBufferKHR(commands, NULL, NULL, addend, &number, 4, 0, 4, 0, NULL, &filled, NULL));
  OK(CommandNDRangeKernelKHR(commands, NULL, NULL, kernel, 1, NULL, &one, NULL, 1, &filled, NULL, NULL));
  // The commands have their own arguments, and keep their objects.
  number = 100;
  OK(clSetKernelArg(kernel, 2, 4, &number) | clReleaseKernel(kernel) | clReleaseMemObject(addend));
  EXPECT(CL_INVALID_OPERATION, EnqueueCommandBufferKHR(0, NULL, commands, NO_EVENTS));
  OK(FinalizeCommandBufferKHR(commands));

  cl_event events[3] = {MADE(clCreateUserEvent(context, &code))};
  for (int i = 0; i < 2; i++)
    OK(EnqueueCommandBufferKHR(0, NULL, commands, 1, &events[i], &events[i + 1]));
  OK(ReleaseCommandBufferKHR(commands));
  OK(clEnqueueReadBuffer(queue, total, CL_TRUE, 0, 4, &got, NO_EVENTS));
  assert(got == 0);
  OK(clSetUserEventStatus(events[0], CL_COMPLETE));
  OK(clEnqueueReadBuffer(queue, total, CL_TRUE, 0, 4, &got, 1, &events[2], NULL));
  assert(got == 12);
}

int main(void) {
  start();
  languages();
  queries();
  group_sizes();
  device_addresses();
  command_buffers();
}
