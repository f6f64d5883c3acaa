// The kernels of a new program are compiled before anything asks for them.
// REQUIRES: several-cores
// RUN: rm -rf %t && %opencl-cc %s -o %t.program && env NCPU_CACHE_SIZE= NCPU_CACHE_DIR=%t %t.program

#include "Inputs/host.h"

#include "Inputs/children.h"

static size_t entries(void) {
  char pattern[4096];
  glob_t found = {0};
  sprintf(pattern, "%s/objects-1/*[0-9a-f]", getenv("NCPU_CACHE_DIR"));
  glob(pattern, 0, NULL, &found);
  return found.gl_pathc;
}

int main(void) {
  alarm(600);
  start();
  cl_program program = build(from_source("kernel void a(global int *p) { *p = 1; }\n"
                                         "kernel void b(global int *p) { *p = 2; }\n"
                                         "kernel void c(global int *p) { *p = 3; }"),
                             "");
  // One for the bitcode, one for its pieces, and one for each kernel.
  while (entries() < 5 || child_of(getpid()))
    usleep(10000);
  assert(result_of(program, "a") == 1 && result_of(program, "b") == 2 && result_of(program, "c") == 3);
  assert(!child_of(getpid()));

  // So is a kernel that the program has created, though that puts the others off.
  program = build(from_source("kernel void a(global int *p) { *p = 4; } kernel void b(global int *p) { *p = 5; }"), "");
  kernel_of(program, "a");
  kernel_of(program, "b");
  while (entries() < 9)
    usleep(10000);
}
