// gdb and Valgrind know the driver's kernels by name and by line.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %opencl-cc %s -o program
// DEFINE: %{run} = env NCPU_CACHE_DIR=%t NCPU_OPTIONS='-g -O0' %ncpu run --

// RUN: %{run} gdb -batch -nx -ex 'set debuginfod enabled off' -ex 'set breakpoint pending on' -ex 'break <source>:3' -ex run \
// RUN:   -ex 'print twice' ./program 2>&1 | FileCheck %s --check-prefix=GDB
// GDB: Breakpoint 1, {{.*}}doubles{{.*}} at {{.*}}<source>:3
// GDB: $1 = -2

// RUN: %{run} valgrind --quiet ./program 2>&1 | FileCheck %s --check-prefix=VALGRIND
// VALGRIND: Invalid write of size 4
// VALGRIND-NEXT: doubles{{.*}} (<source>:4)
// VALGRIND: 0 bytes after a block of size 4

// perf sets this variable, and reads the files once the program has ended.
// RUN: rm -r code-1
// RUN: %{run} ./program && not test -e code-1
// RUN: env PERF_BUILDID_DIR=. %{run} ./program
// RUN: llvm-nm --line-numbers code-1/* | FileCheck %s --check-prefix=PERF
// PERF: t doubles.range {{.*}}<source>:

#include "../opencl/Inputs/host.h"

int main(void) {
  start();
  const char *source = "kernel void doubles(global int *p) {\n"
                       "  int twice = 2 * *p;\n"
                       "  *p = twice;\n"
                       "  p[1] = 0;\n"
                       "}";
  assert(result_of(build(from_source(source), ""), "doubles") == -2);
}
