// What the tests of the OpenCL driver share: a context, a queue, and checks that name the line that failed.

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <assert.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
// The last argument of a call that makes an object.
static cl_int code;

static void expect_at(int line, cl_int expected, cl_int got) {
  if (got != expected)
    exit((fprintf(stderr, "line %d: expected %d, got %d\n", line, expected, got), 1));
}

#define EXPECT(expected, ...) expect_at(__LINE__, expected, __VA_ARGS__)
#define OK(...) EXPECT(CL_SUCCESS, __VA_ARGS__)
#define MADE(...) ({ __auto_type made = __VA_ARGS__; OK(code); assert(made); made; })
#define NOT_MADE(expected, ...) ({ assert(!__VA_ARGS__); EXPECT(expected, code); })
#define ASK(type, query, ...) ({ type answer; OK(query(__VA_ARGS__, sizeof answer, &answer, NULL)); answer; })
#define ASK_TEXT(query, ...) ({ static char text[1 << 16]; OK(query(__VA_ARGS__, sizeof text, text, NULL)); text; })
#define EXTENSION(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))

static void start(void) {
  OK(clGetPlatformIDs(1, &platform, NULL));
  assert(!strcmp(ASK_TEXT(clGetPlatformInfo, platform, CL_PLATFORM_NAME), "ncpu"));
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
  context = MADE(clCreateContext(NULL, 1, &device, NULL, NULL, &code));
  queue = MADE(clCreateCommandQueue(context, device, 0, &code));
}

static const char *build_log(cl_program program) {
  return ASK_TEXT(clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
}

static cl_program from_source(const char *source) {
  return MADE(clCreateProgramWithSource(context, 1, &source, NULL, &code));
}

static cl_program build(cl_program program, const char *options) {
  if (clBuildProgram(program, 0, NULL, options, NULL, NULL) != CL_SUCCESS)
    exit((fprintf(stderr, "%s\n", build_log(program)), 1));
  return program;
}

static cl_kernel kernel_of(cl_program program, const char *name) {
  return MADE(clCreateKernel(program, name, &code));
}

static cl_mem new_buffer(size_t size, void *contents) {
  return MADE(clCreateBuffer(context, contents ? CL_MEM_COPY_HOST_PTR : 0, size, contents, &code));
}

// Runs one work-item of a kernel whose one parameter is `global int *`, and gives what it stored there.
static int result_of(cl_program program, const char *name) {
  int result = -1;
  cl_kernel kernel = kernel_of(program, name);
  cl_mem buffer = new_buffer(sizeof result, &result);
  OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL));
  OK(clReleaseKernel(kernel));
  OK(clReleaseMemObject(buffer));
  return result;
}

static unsigned char *read_file(const char *path, size_t *size) {
  static unsigned char bytes[1 << 20];
  FILE *file = fopen(path, "rb");
  assert(file);
  *size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  return bytes;
}
