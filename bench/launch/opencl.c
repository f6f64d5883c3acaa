// A small OpenCL program, which builds a kernel, launches it and checks the result. Unless it is given an argument,
// it then times launches: each line is a name and nanoseconds.
#include "opencl.h"

enum { ITEMS = 256, ROUNDS = 21, LAUNCHES = 500 };

static cl_command_queue queue;
static cl_kernel kernel;

static void launch(void) { check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL)); }

static void time_launches(const char *name, int waits_for_each) {
  double start = now();
  for (int i = 1; i <= LAUNCHES; i++) {
    launch();
    if (waits_for_each || i == LAUNCHES)
      check(clFinish(queue));
  }
  printf("%s %f\n", name, (now() - start) / LAUNCHES);
}

int main(int count, char **arguments) {
  const char *source = "kernel void next(global int *x) { x[get_global_id(0)] += get_global_id(0); }";
  static int values[ITEMS];
  cl_platform_id platform;
  cl_device_id device;
  // A step that fails gives a null handle, which the next check notices.
  check(clGetPlatformIDs(1, &platform, NULL));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  check(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  kernel = clCreateKernel(program, "next", NULL);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  launch();
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
  for (int round = 0; round < ROUNDS && count == 1; round++) {
    time_launches("wait", 1);
    time_launches("stream", 0);
  }
  return values[ITEMS - 1] != ITEMS - 1;
}
