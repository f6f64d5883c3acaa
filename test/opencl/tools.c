// A kernel is compiled when it is first needed, and once. A tool that is missing or crashes fails only the build.
// RUN: rm -rf %t && mkdir -p %t/none %t/crashing && cd %t && %opencl-cc %s -o program
// DEFINE: %{cached} = env NCPU_CACHE_SIZE= NCPU_CACHE_DIR=%t/cache

// RUN: %{cached} ./program first | FileCheck %s --check-prefix=COMPILES
// RUN: %{cached} ./program first | FileCheck %s --check-prefix=WARM
// RUN: %{cached} ./program first second | FileCheck %s --check-prefix=COMPILES
// RUN: %{cached} ./program second first | FileCheck %s --check-prefix=WARM
// COMPILES: some process ran
// WARM: no process ran

// RUN: env PATH=%t/none ./program first | FileCheck %s --check-prefix=MISSING
// MISSING: the build failed: ncpu: clang-22 is not on PATH
// RUN: printf '#!/bin/sh\nkill -SEGV $$\n' > crashing/opt-22 && chmod +x crashing/opt-22
// RUN: env PATH=%t/crashing:/usr/bin ./program first | FileCheck %s --check-prefix=CRASH
// CRASH: the build failed: ncpu: opt-22 was killed by signal 11

#include "Inputs/host.h"
#include <sys/resource.h>

int main(int count, char **names) {
  start();
  cl_program program = from_source("kernel void first(global int *p) { *p = 5; }\n"
                                   "kernel void second(global int *p) { *p = 6; }");
  if (clBuildProgram(program, 0, NULL, "", NULL, NULL) == CL_BUILD_PROGRAM_FAILURE)
    return printf("the build failed: %s\n", build_log(program)), 0;
  for (int i = 1; i < count; i++)
    assert(result_of(program, names[i]) == (int)strlen(names[i]));

  struct rusage children;
  getrusage(RUSAGE_CHILDREN, &children);
  printf("%s process ran\n", children.ru_maxrss ? "some" : "no");
  size_t size;
  assert(!strstr((char *)read_file("/proc/self/maps", &size), "LLVM"));
}
