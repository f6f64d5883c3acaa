// usage: host SOURCE KERNEL ITEMS LAUNCHES. Prints the mean seconds of a launch and its wait, after one that compiles.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
  static char text[1 << 16];
  FILE *file = argc == 5 ? fopen(argv[1], "r") : NULL;
  if (!file || !fread(text, 1, sizeof text - 1, file))
    return 2;
  size_t items = atol(argv[3]), group = 256, launches = atol(argv[4]);

  cl_platform_id platform;
  cl_device_id device;
  if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
    return 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &(const char *){text}, NULL, NULL);
  clBuildProgram(program, 0, NULL, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, argv[2], NULL);
  float *values = malloc(items * sizeof(float));
  for (size_t index = 0; index < items; index++)
    values[index] = (index % 97 + 1) / 100.f;
  for (int index = 0; index < 2; index++) {
    cl_mem buffer = clCreateBuffer(context, 0, items * sizeof(float), NULL, NULL);
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, items * sizeof(float), values, 0, NULL, NULL);
    clSetKernelArg(kernel, index, sizeof buffer, &buffer);
  }

  double start = 0;
  for (size_t launch = 0; launch <= launches; launch++) {
    if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL) || clFinish(queue))
      return 1;
    start = launch ? start : now();
  }
  printf("%.9f\n", (now() - start) / launches);
}
