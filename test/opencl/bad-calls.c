// Bad calls get the specification's codes, and leave the objects usable.
// RUN: %opencl-cc %s -o %t && env SYCL_NATIVE_CPU_HOST_THREADS=2 %t

#include "Inputs/host.h"

static cl_program program;
static cl_kernel kernel;
static cl_mem buffer;
static char host[256];

static void handles(void) {
  cl_mem stale = new_buffer(16, NULL);
  OK(clReleaseMemObject(stale));
  for (int i = 0; i < 100; i++)
    new_buffer(16, NULL);
  EXPECT(CL_INVALID_MEM_OBJECT, clReleaseMemObject(stale));
  EXPECT(CL_INVALID_MEM_OBJECT, clRetainMemObject(stale));
  cl_mem wrong[] = {NULL, stale, (cl_mem)queue, (cl_mem)host, (cl_mem)((char *)buffer + 8), (cl_mem)1};
  for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
    EXPECT(CL_INVALID_MEM_OBJECT, clEnqueueReadBuffer(queue, wrong[i], CL_TRUE, 0, 4, host, 0, NULL, NULL));
    EXPECT(CL_INVALID_EVENT_WAIT_LIST, clEnqueueMarkerWithWaitList(queue, 1, (cl_event *)&wrong[i], NULL));
    EXPECT(CL_INVALID_KERNEL, clEnqueueTask(queue, (cl_kernel)wrong[i], 0, NULL, NULL));
    EXPECT(i ? CL_INVALID_MEM_OBJECT : CL_SUCCESS, clSetKernelArg(kernel, 0, sizeof(cl_mem), &wrong[i]));
  }
  EXPECT(CL_INVALID_COMMAND_QUEUE, clFinish((cl_command_queue)context));
  NOT_MADE(CL_INVALID_DEVICE, clCreateCommandQueue(context, (cl_device_id)context, 0, &code));
  cl_context other = MADE(clCreateContext(NULL, 1, &device, NULL, NULL, &code));
  cl_mem foreign = MADE(clCreateBuffer(other, 0, 16, NULL, &code));
  EXPECT(CL_INVALID_CONTEXT, clEnqueueCopyBuffer(queue, foreign, buffer, 0, 0, 4, 0, NULL, NULL));
}

static void sizes(void) {
  NOT_MADE(CL_INVALID_BUFFER_SIZE, clCreateBuffer(context, 0, 0, NULL, &code));
  NOT_MADE(CL_INVALID_BUFFER_SIZE, clCreateBuffer(context, 0, SIZE_MAX, NULL, &code));
  NOT_MADE(CL_INVALID_HOST_PTR, clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, NULL, &code));
  NOT_MADE(CL_INVALID_VALUE, clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){128, -64}, &code));
  EXPECT(CL_INVALID_VALUE, clEnqueueWriteBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 2, host, 0, NULL, NULL));
  EXPECT(CL_INVALID_VALUE, clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, NULL, 0, NULL, NULL));
  EXPECT(CL_MEM_COPY_OVERLAP, clEnqueueCopyBuffer(queue, buffer, buffer, 0, 4, 8, 0, NULL, NULL));
  EXPECT(CL_INVALID_VALUE, clEnqueueFillBuffer(queue, buffer, host, 0, 0, 4, 0, NULL, NULL));
  EXPECT(CL_INVALID_VALUE, clEnqueueFillBuffer(queue, buffer, host, 4, 0, 6, 0, NULL, NULL));
  size_t zero[3] = {0}, far[] = {0, 1ul << 62, 0}, region[] = {4, 2, 1}, huge[] = {1ul << 32, 1ul << 32, 2};
  EXPECT(CL_INVALID_VALUE, clEnqueueReadBufferRect(queue, buffer, CL_TRUE, far, zero, region, 4, 0, 0, 0, host, 0, NULL, NULL));
  EXPECT(CL_INVALID_VALUE, clEnqueueReadBufferRect(queue, buffer, CL_TRUE, zero, zero, huge, 0, 0, 0, 0, host, 0, NULL, NULL));
  EXPECT(CL_INVALID_VALUE, clEnqueueUnmapMemObject(queue, buffer, host, 0, NULL, NULL));
  EXPECT(CL_INVALID_VALUE, clGetDeviceInfo(device, CL_DEVICE_NAME, 1, host, NULL));
  assert(!clSVMAlloc(context, CL_MEM_READ_WRITE, SIZE_MAX, 0) && !clSVMAlloc(context, CL_MEM_READ_WRITE, 8, 3));
}

static void rectangles(void) {
  size_t zero[3] = {0}, far[] = {0, 0, 2}, region[] = {4, 2, 2};
  EXPECT(CL_INVALID_VALUE, clEnqueueReadBufferRect(queue, buffer, CL_TRUE, zero, zero, region, 8, 20, 0, 0, host, 0, NULL, NULL));
  EXPECT(CL_INVALID_VALUE, clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, zero, zero, region, 0, 0, 8, 20, host, 0, NULL, NULL));
  EXPECT(CL_INVALID_VALUE, clEnqueueCopyBufferRect(queue, buffer, buffer, zero, far, region, 8, 32, 16, 64, 0, NULL, NULL));
  OK(clEnqueueCopyBufferRect(queue, buffer, buffer, zero, far, region, 8, 32, 8, 64, 0, NULL, NULL));
}

static void unified_memory(void) {
  cl_mem_properties_intel placed[] = {CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, 0};
  NOT_MADE(CL_INVALID_PROPERTY, EXTENSION(clHostMemAllocINTEL)(context, placed, 64, 0, &code));
  NOT_MADE(CL_INVALID_PROPERTY, EXTENSION(clDeviceMemAllocINTEL)(context, device, placed, 64, 0, &code));
  char *block = MADE(EXTENSION(clSharedMemAllocINTEL)(context, device, placed, 64, 0, &code));
  EXPECT(CL_INVALID_VALUE, EXTENSION(clEnqueueMemFillINTEL)(queue, block + 1, host, 4, 8, 0, NULL, NULL));
  EXPECT(CL_INVALID_VALUE, EXTENSION(clMemBlockingFreeINTEL)(context, block + 1));
}

static void contexts_and_devices(void) {
  cl_program object = from_source("kernel void k() {}");
  OK(clCompileProgram(object, 0, NULL, "", 0, NULL, NULL, NULL, NULL));
  cl_context other = MADE(clCreateContext(NULL, 1, &device, NULL, NULL, &code));
  NOT_MADE(CL_INVALID_CONTEXT, clLinkProgram(other, 0, NULL, "", 1, &object, NULL, NULL, &code));
  NOT_MADE(CL_INVALID_VALUE, clCreateCommandQueue(context, device, CL_QUEUE_ON_DEVICE, &code));
  cl_uint parts;
  OK(clCreateSubDevices(device, (cl_device_partition_property[]){CL_DEVICE_PARTITION_EQUALLY, 2, 0}, 0, NULL, &parts));
  assert(parts == 1);
}

static cl_int launch(cl_uint dimensions, const size_t *offset, const size_t *global, const size_t *local) {
  return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, 0, NULL, NULL);
}

static void launches(void) {
  size_t ten[] = {10, 10, 10, 10}, huge[] = {1ul << 40, 1ul << 40}, wide[] = {128, 128};
  EXPECT(CL_INVALID_KERNEL_ARGS, launch(1, NULL, ten, NULL));
  EXPECT(CL_INVALID_ARG_INDEX, clSetKernelArg(kernel, 3, 4, host));
  EXPECT(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 2, 8, host));
  EXPECT(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 2, 4, NULL));
  EXPECT(CL_INVALID_ARG_VALUE, clSetKernelArg(kernel, 1, 4, host));
  OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  OK(clSetKernelArg(kernel, 1, SIZE_MAX, NULL));
  OK(clSetKernelArg(kernel, 2, 4, &(int){8}));
  EXPECT(CL_OUT_OF_RESOURCES, launch(1, NULL, ten, NULL));
  OK(clSetKernelArg(kernel, 1, 4, NULL));
  EXPECT(CL_INVALID_WORK_DIMENSION, launch(4, NULL, ten, NULL));
  EXPECT(CL_INVALID_GLOBAL_WORK_SIZE, launch(2, NULL, huge, NULL));
  EXPECT(CL_INVALID_GLOBAL_OFFSET, launch(1, &(size_t){-5}, ten, NULL));
  EXPECT(CL_INVALID_WORK_GROUP_SIZE, launch(1, NULL, ten, &(size_t){3}));
  EXPECT(CL_INVALID_WORK_GROUP_SIZE, launch(2, NULL, wide, wide));
  EXPECT(CL_INVALID_OPERATION, clBuildProgram(program, 0, NULL, "", NULL, NULL));
  NOT_MADE(CL_INVALID_KERNEL_NAME, clCreateKernel(program, "absent", &code));

  int results[10];
  OK(launch(1, NULL, ten, NULL));
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof results, results, 0, NULL, NULL));
  assert(results[0] == 8 && results[9] == 8);
}

static void absent_features(void) {
  NOT_MADE(CL_INVALID_OPERATION, clCreatePipe(context, 0, 4, 4, NULL, &code));
  cl_command_queue_properties on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  NOT_MADE(CL_INVALID_QUEUE_PROPERTIES, clCreateCommandQueue(context, device, on_device, &code));
}

int main(void) {
  start();
  program = build(from_source("kernel void k(global int *p, local int *l, int n) { p[get_global_id(0)] = n; }"), "");
  kernel = kernel_of(program, "k");
  buffer = new_buffer(256, NULL);
  handles();
  sizes();
  rectangles();
  unified_memory();
  contexts_and_devices();
  launches();
  absent_features();
}
