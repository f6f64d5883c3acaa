// A build needs no tool, no temporary folder and no environment, and is not disturbed by any.
// RUN: rm -rf %t && mkdir -p %t/tools && cd %t && %opencl-cc %s -o program
// DEFINE: %{bare} = env -i OCL_ICD_VENDORS=%stage/lib/libncpu_opencl.so

// RUN: %{bare} ./program
// RUN: %{bare} TMPDIR=%t/gone HOME=%t/gone/home/file PATH= ./program

// RUN: printf '#!/bin/sh\n: > %t/was-run\nexit 1\n' > tools/ld && chmod +x tools/ld
// RUN: echo clang clang-%llvm-version opt-%llvm-version llc-%llvm-version ncpu-compiler | xargs -n1 -d' ' sh -c 'ln -s ld tools/$0'
// RUN: cd tools && %{bare} PATH=%t/tools ../program && %{bare} ../program && cd .. && not ls was-run

// RUN: echo 'long write(); __attribute__((constructor)) void hello(void) { write(1, "loaded\n", 7ul); }' \
// RUN:   | clang -w -xc -shared -fPIC - -o banner.so
// RUN: %{bare} LD_PRELOAD=%t/banner.so ./program | count 1

// The code suits the processor that the program sees, which under an emulator is not the one that the compiler sees.
// RUN: %if x86_64 %{ %{bare} /usr/bin/qemu-x86_64 -cpu Nehalem ./program %}
// RUN: %{bare} /usr/bin/valgrind -q --tool=none ./program

// Without its compiler, the driver says what is missing.
// RUN: mkdir -p alone/lib && cp %stage/lib/libncpu_opencl.so alone/lib
// RUN: not env OCL_ICD_VENDORS=%t/alone/lib/libncpu_opencl.so OCL_ICD_FILENAMES= ./program 2>&1 \
// RUN:   | grep 'cannot read .*alone/libexec/ncpu/ncpu-compiler: No such file'

#include "Inputs/host.h"

int main(void) {
  start();
  const char *source = "kernel void k(global int *p) { p[get_global_id(0)] = 41 + (int)cos(p[get_global_id(0)] + 1.f); }";
  assert(result_of(build(from_source(source), ""), "k") == 42);
}
