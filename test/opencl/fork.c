// A child that is forked while other threads use the driver can use it too, with the very same objects.
// RUN: %opencl-cc %s -o %t && %t

#include "Inputs/host.h"
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static cl_program program;
static cl_kernel kernel;
static cl_mem shared;

static void use_everything(void) {
  cl_int code;
  cl_event gate = MADE(clCreateUserEvent(context, &code)), done;
  cl_mem buffer = MADE(clCreateBuffer(context, 0, 64, NULL, &code));
  OK(clSetKernelArg(kernel, 0, sizeof shared, &shared));
  OK(clEnqueueTask(queue, kernel, 1, &gate, &done));
  clSVMFree(context, clSVMAlloc(context, 0, 64, 0));
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clWaitForEvents(1, &done));
  assert(ASK(size_t, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS) == 1);
  OK(clReleaseEvent(done) | clReleaseEvent(gate) | clReleaseMemObject(buffer));
}

static void *churn(void *unused) {
  for (;;)
    use_everything();
  return unused;
}

int main(void) {
  start();
  program = build(from_source("kernel void k(global int *p) { *p = 5; }"), "");
  kernel = kernel_of(program, "k");
  shared = new_buffer(4, NULL);
  assert(!pthread_create(&(pthread_t){0}, NULL, churn, NULL));
  for (int round = 0, status; round < 200; round++) {
    pid_t child = fork();
    if (!child) {
      use_everything();
      _exit(result_of(program, "k") != 5);
    }
    assert(waitpid(child, &status, 0) == child && status == 0);
  }
}
