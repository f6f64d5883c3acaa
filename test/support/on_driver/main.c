/* Usage: on-driver PLAN SOURCE RESULTS PLACEMENT...
 *
 * As the runner, but through the OpenCL driver, which may tune the kernels. Each launch runs once for each placement
 * of its buffers: "apart" in blocks of their own, "together" in one block, or "foreign" in memory from malloc. */
#define CL_TARGET_OPENCL_VERSION 300
#include "../runner/plan.h"

#include <CL/cl.h>
#include <ncpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

enum { ALIGN = 128, MAX_SOURCE_BYTES = 16 << 20 };

static cl_context context;
static cl_command_queue queue;

#define OK(call) ((call) == CL_SUCCESS ? (void)0 : fail("%s has failed", #call))

static size_t padded(size_t size) { return (size / ALIGN + 1) * ALIGN; }

static void set_arguments(cl_kernel kernel, const Launch *launch, char *const *buffers) {
  for (size_t i = 0; i < launch->argument_count; i++) {
    const Argument *argument = &launch->arguments[i];
    char value[argument->value.size + 1];
    memcpy(value, argument->value.bytes, argument->value.size);
    for (const PointerField *field = argument->pointers; field < argument->pointers + argument->pointer_count; field++)
      memcpy(value + field->offset, &buffers[field->buffer], sizeof(void *));
    if (argument->kind == NCPU_ARGUMENT_POINTER)
      OK(clSetKernelArgSVMPointer(kernel, i, buffers[argument->number]));
    else if (argument->kind == NCPU_ARGUMENT_VALUE)
      OK(clSetKernelArg(kernel, i, argument->value.size, value));
    else
      OK(clSetKernelArg(kernel, i, argument->number, NULL));
  }
}

static void run(cl_kernel kernel, const Launch *launch, const char *placement, FILE *results) {
  int is_apart = !strcmp(placement, "apart"), is_foreign = !strcmp(placement, "foreign");
  size_t total = 0;
  for (size_t i = 0; i < launch->buffer_count; i++)
    total += padded(launch->buffers[i].size);
  char *buffers[MAX_BUFFERS], *all = is_foreign ? aligned_alloc(ALIGN, total) : clSVMAlloc(context, 0, total, 0), *next = all;
  for (size_t i = 0; i < launch->buffer_count; next += padded(launch->buffers[i++].size)) {
    buffers[i] = is_apart ? clSVMAlloc(context, 0, padded(launch->buffers[i].size), 0) : next;
    memcpy(buffers[i], launch->buffers[i].bytes, launch->buffers[i].size);
  }
  set_arguments(kernel, launch, buffers);
  const Range *range = &launch->range;
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = launch->hang_seconds}, NULL);
  OK(clEnqueueNDRangeKernel(queue, kernel, range->dimensions, range->global_offset, range->global_size,
                            range->has_local_size ? range->local_size : NULL, 0, NULL, NULL));
  OK(clFinish(queue));
  for (size_t i = 0; i < launch->buffer_count; i++) {
    fwrite(buffers[i], 1, launch->buffers[i].size, results);
    clSVMFree(context, is_apart ? buffers[i] : NULL);
  }
  is_foreign ? free(all) : clSVMFree(context, all);
  if (fflush(results))
    fail("cannot write the results");
}

static cl_program build(const char *path, cl_device_id device) {
  static char source[MAX_SOURCE_BYTES], log[1 << 16];
  FILE *file = fopen(path, "r");
  if (!file || !fread(source, 1, sizeof source - 1, file))
    fail("cannot read %s", path);
  cl_program program = clCreateProgramWithSource(context, 2, (const char *[]){"#pragma OPENCL FP_CONTRACT OFF\n", source}, NULL, NULL);
  if (clBuildProgram(program, 0, NULL, "-cl-std=CL3.0 -w", NULL, NULL)) {
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    fail("%s", log);
  }
  return program;
}

int main(int argc, char **argv) {
  FILE *results = argc >= 5 ? fopen(argv[3], "wb") : NULL;
  if (!results)
    fail("usage: on-driver PLAN SOURCE RESULTS PLACEMENT...");
  cl_platform_id platform;
  cl_device_id device;
  OK(clGetPlatformIDs(1, &platform, NULL));
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = build(argv[2], device);
  uint64_t launch_count;
  const Launch *launches = read_plan(argv[1], &launch_count);
  for (const Launch *launch = launches; launch < launches + launch_count; launch++) {
    cl_kernel kernel = clCreateKernel(program, launch->kernel, NULL);
    for (int placement = 4; placement < argc; placement++)
      run(kernel, launch, argv[placement], results);
    OK(clReleaseKernel(kernel));
  }
  return 0;
}
