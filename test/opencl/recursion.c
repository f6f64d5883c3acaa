// Deep recursion works. Endless recursion ends with a message, long before a helper's large arrays fill the memory.
// RUN: %opencl-cc %s -o %t && %t -DSIZE=30000 1000
// RUN: not --crash %t -DSIZE=30000 -1 2>&1 | FileCheck %s
// RUN: not --crash %t -DSIZE=8000 -1 on-a-worker 2>&1 | FileCheck %s
// CHECK: ncpu: a kernel has used up its stack

#include "Inputs/host.h"
#include <sys/resource.h>
#include <unistd.h>

static const char SOURCE[] = "int descend(int depth, global int *p) {\n"
                             "  int frame[SIZE];\n"
                             "  frame[depth & 1] = 1, frame[~depth & 1] = 1;\n"
                             "  return depth == 0 ? 0 : descend(depth - 1, p) + frame[*p & 1];\n"
                             "}\n"
                             "kernel void k(global int *p) { *p = descend(*p, p); }";

int main(int count, char **arguments) {
  start();
  cl_kernel kernel = kernel_of(build(from_source(SOURCE), arguments[1]), "k");
  // Past this limit the message would be that of a failed allocation.
  assert(!setrlimit(RLIMIT_DATA, &(struct rlimit){1 << 30, 1 << 30}) && !setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}));
  int depth = atoi(arguments[2]);
  OK(clSetKernelArgSVMPointer(kernel, 0, &depth));
  OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
  if (count > 3)
    pause();
  OK(clFinish(queue));
  assert(depth == atoi(arguments[2]));
}
