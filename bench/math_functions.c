// Times the common math functions through OpenCL. Each line is a name and the nanoseconds for one value.
#include <string.h>

#include "launch/opencl.h"

enum { ITEMS = 1 << 14, STEPS = 256, LAUNCHES = 15 };

// The arguments lie between 0.1 and 0.9 before they are scaled, and none depends on an earlier result.
static const char *const FUNCTIONS[][2] = {
    {"exp", "exp(x * 20)"},     {"exp2", "exp2(x * 20)"},       {"log", "log(x)"},
    {"log2", "log2(x)"},        {"log10", "log10(x)"},          {"pow", "pow(x, y)"},
    {"sin", "sin(x * 20)"},     {"cos", "cos(x * 20)"},         {"sincos", "sincos(x * 20, &other) + other"},
    {"tan", "tan(x * 20)"},     {"asin", "asin(x)"},            {"acos", "acos(x)"},
    {"atan", "atan(x * 4)"},    {"atan2", "atan2(x, y - 2)"},   {"tanh", "tanh(x * 4)"},
    {"erf", "erf(x * 4)"},      {"cbrt", "cbrt(x)"},            {"rsqrt", "rsqrt(x)"},
};
enum { COUNT = sizeof FUNCTIONS / sizeof *FUNCTIONS };

static const char KERNEL[] = "kernel void of_%s(global T *out, int steps) {\n"
                             "  T x = (T)0.1 + get_global_id(0) * (T)0x1p-15, y = 4 * x, sum = 0, other;\n"
                             "  for (int step = 0; step < steps; step++, x += (T)0x1p-10) sum += %s;\n"
                             "  out[get_global_id(0)] = sum;\n"
                             "}\n";

static double least_time(cl_command_queue queue, cl_kernel kernel) {
  double least = 1e18;
  for (int launch = 0; launch < LAUNCHES; launch++) {
    double start = now();
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){256}, 0, NULL, NULL));
    check(clFinish(queue));
    double time = now() - start;
    least = time < least ? time : least;
  }
  return least;
}

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  cl_int code;
  check(clGetPlatformIDs(1, &platform, NULL));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &code);
  cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, ITEMS * sizeof(double), NULL, &code);
  check(code);

  static char source[COUNT * 2 * sizeof KERNEL];
  for (int i = 0; i < COUNT; i++) sprintf(source + strlen(source), KERNEL, FUNCTIONS[i][0], FUNCTIONS[i][1]);
  const char *variants[][2] = {{"float", "-DT=float"}, {"float-fast", "-DT=float -cl-fast-relaxed-math"},
                               {"double", "-DT=double"}, {"double-fast", "-DT=double -cl-fast-relaxed-math"}};
  for (size_t variant = 0; variant < sizeof variants / sizeof *variants; variant++) {
    cl_program program = clCreateProgramWithSource(context, 1, &(const char *){source}, NULL, &code);
    check(clBuildProgram(program, 0, NULL, variants[variant][1], NULL, NULL));
    for (int i = 0; i < COUNT; i++) {
      char name[32];
      snprintf(name, sizeof name, "of_%s", FUNCTIONS[i][0]);
      cl_kernel kernel = clCreateKernel(program, name, &code);
      check(clSetKernelArg(kernel, 0, sizeof out, &out));
      check(clSetKernelArg(kernel, 1, sizeof(int), &(int){STEPS}));
      printf("%s:%s %f\n", FUNCTIONS[i][0], variants[variant][0], least_time(queue, kernel) / ITEMS / STEPS);
    }
  }
}
