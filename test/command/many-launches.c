// The profile counts each launch: short ones, more than fit one chunk of the journal, and those of a child that never exits.
// RUN: %opencl-cc %s -o %t
// RUN: %ncpu profile -- %t 2>&1 | FileCheck %s
// CHECK: ncpu: 30100 launches of 1 kernel

#include "../opencl/Inputs/host.h"
#include <sys/wait.h>
#include <unistd.h>

static void launch(cl_kernel kernel, int count) {
  while (count--)
    OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
  OK(clFinish(queue));
}

int main(void) {
  start();
  cl_kernel kernel = kernel_of(build(from_source("kernel void k(global int *p) { *p = 1; }"), ""), "k");
  cl_mem buffer = new_buffer(sizeof(int), NULL);
  OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  launch(kernel, 10000);
  if (!fork()) {
    launch(kernel, 100);
    _exit(0);
  }
  launch(kernel, 20000);
  wait(NULL);
}
