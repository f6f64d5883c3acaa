// Each device of a program has its own build, binary and variables.
// RUN: %opencl-cc %s -o %t && env SYCL_NATIVE_CPU_HOST_THREADS=2 %t

#include "Inputs/host.h"

static const char SOURCE[] = "kernel void k(global int *p) { *p = VALUE; }\n"
                             "#if VALUE == 2\nkernel void second(long n) {}\nkernel void differs(long n) {}\n"
                             "#else\nkernel void differs(int n) {}\n#endif";
// Two halves, and the whole.
static cl_device_id devices[3];
static cl_command_queue queues[3];

static int result_on(int which, cl_program program) {
  queue = queues[which];
  return result_of(program, "k");
}

static cl_build_status status(cl_program program, int which) {
  return ASK(cl_build_status, clGetProgramBuildInfo, program, devices[which], CL_PROGRAM_BUILD_STATUS);
}

static cl_program sources(void) {
  cl_program program = from_source(SOURCE);
  OK(clBuildProgram(program, 1, &devices[0], "-DVALUE=1", NULL, NULL));
  assert(status(program, 0) == CL_BUILD_SUCCESS && status(program, 1) == CL_BUILD_NONE);
  cl_kernel kernel = kernel_of(program, "k");
  OK(clSetKernelArgSVMPointer(kernel, 0, &(int){0}));
  EXPECT(CL_INVALID_PROGRAM_EXECUTABLE, clEnqueueTask(queues[1], kernel, 0, NULL, NULL));
  OK(clReleaseKernel(kernel));

  EXPECT(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 1, &devices[1], "", NULL, NULL));
  assert(status(program, 1) == CL_BUILD_ERROR && result_on(0, program) == 1);
  assert(!*ASK_TEXT(clGetProgramBuildInfo, program, devices[0], CL_PROGRAM_BUILD_LOG));
  OK(clBuildProgram(program, 1, &devices[1], "-DVALUE=2", NULL, NULL));
  assert(result_on(0, program) == 1 && result_on(1, program) == 2);
  assert(!strcmp(ASK_TEXT(clGetProgramBuildInfo, program, devices[0], CL_PROGRAM_BUILD_OPTIONS), "-DVALUE=1"));

  NOT_MADE(CL_INVALID_KERNEL_DEFINITION, clCreateKernel(program, "second", &code));
  NOT_MADE(CL_INVALID_KERNEL_DEFINITION, clCreateKernel(program, "differs", &code));
  assert(!strcmp(ASK_TEXT(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), "k"));
  return program;
}

static void binaries(cl_program built) {
  size_t sizes[3];
  OK(clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
  assert(sizes[2] == 0);
  const unsigned char *places[] = {malloc(sizes[0]), malloc(sizes[1]), NULL};
  OK(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof places, places, NULL));
  cl_program program = build(MADE(clCreateProgramWithBinary(context, 2, devices, sizes, places, NULL, &code)), "");
  assert(result_on(0, program) == 1 && result_on(1, program) == 2);
}

static void links(void) {
  cl_program parts[] = {from_source("int f(void); kernel void k(global int *p) { *p = f(); }"),
                        from_source("int f(void) { return VALUE; }")};
  OK(clCompileProgram(parts[0], 2, devices, "", 0, NULL, NULL, NULL, NULL));
  OK(clCompileProgram(parts[1], 1, &devices[0], "-DVALUE=3", 0, NULL, NULL, NULL, NULL));
  NOT_MADE(CL_INVALID_OPERATION, clLinkProgram(context, 0, NULL, "", 2, parts, NULL, NULL, &code));
  OK(clCompileProgram(parts[1], 1, &devices[1], "-DVALUE=4", 0, NULL, NULL, NULL, NULL));
  cl_program program = MADE(clLinkProgram(context, 0, NULL, "", 2, parts, NULL, NULL, &code));
  assert(result_on(0, program) == 3 && result_on(1, program) == 4 && status(program, 2) == CL_BUILD_NONE);
}

static void variables(void) {
  const char *counter = "global int count; kernel void k(global int *p) { *p = ++count; }";
  cl_program program = build(from_source(counter), "-cl-std=CL3.0");
  assert(result_on(0, program) == 1 && result_on(0, program) == 2 && result_on(1, program) == 1);
}

static void a_part_uses_the_build_of_the_whole(void) {
  cl_program program = from_source(SOURCE);
  OK(clBuildProgram(program, 1, &devices[2], "-DVALUE=1", NULL, NULL));
  assert(result_on(1, program) == 1 && status(program, 1) == CL_BUILD_SUCCESS);
}

int main(void) {
  start();
  OK(clCreateSubDevices(device, (cl_device_partition_property[]){CL_DEVICE_PARTITION_EQUALLY, 1, 0}, 2, devices, NULL));
  devices[2] = device;
  context = MADE(clCreateContext(NULL, 3, devices, NULL, NULL, &code));
  for (int i = 0; i < 3; i++)
    queues[i] = MADE(clCreateCommandQueue(context, devices[i], 0, &code));
  binaries(sources());
  links();
  variables();
  a_part_uses_the_build_of_the_whole();
}
