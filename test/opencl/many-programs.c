// Past the first few hundred, libraries are loaded without the dynamic linker, whose cost grows with each.
// RUN: rm -rf %t && %opencl-cc -D_GNU_SOURCE %s -o %t.program && env NCPU_CACHE_SIZE= NCPU_CACHE_DIR=%t %t.program | FileCheck %s

#include "Inputs/host.h"
#include <link.h>

static int count_library(struct dl_phdr_info *library, size_t size, void *count) {
  return (void)library, (void)size, ++*(int *)count, 0;
}

static int result(const char *source, const char *options) { return result_of(build(from_source(source), options), "k"); }

int main(void) {
  start();
  const char *counter = "global int count = 5, *global pointer = &count; kernel void k(global int *p) { *p = ++*pointer; }";
  cl_program programs[600];
  for (int i = 0; i < 600; i++)
    assert(result_of(programs[i] = build(from_source(counter), "-cl-std=CL3.0"), "k") == 6);
  int libraries = 0;
  dl_iterate_phdr(count_library, &libraries);
  assert(libraries < 300);
  for (int i = 0; i < 600; i++)
    assert(result_of(programs[i], "k") == 7);

  // CHECK: printed -1
  assert(result("kernel void k(global int *p) { printf(\"printed %d\\n\", *p); *p = tgamma(5.0 - *p) + 0.5; }", "") == 120);
  assert(result("global int zeros[1 << 16] __attribute__((aligned(1 << 16)));"
                "kernel void k(global int *p) { *p = zeros[*p & 0xffff]++ + (size_t)(zeros + *p + 1) % (1 << 16); }",
                "-cl-std=CL3.0") == 0);
  assert(result("kernel void k(global int *p) { *p = 3; }", "-fncpu-check=races") == 3);
  for (int i = 0; i < 600; i++)
    OK(clReleaseProgram(programs[i]));
}
