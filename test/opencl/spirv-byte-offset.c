// LLVM's producers write the address of an array's element, as a constant, with an offset in bytes.
// REQUIRES: spirv-writer
// RUN: echo 'int array[4] = {1, 2, 3, 4}; global int *third = &array[2]; kernel void k(global int *p) { *p = *third; }' > %t.cl
// RUN: clang-19 --target=spir64 -cl-std=CL2.0 -O2 -c -emit-llvm %t.cl -o %t.bc && %spirv-translator %t.bc -o %t.spv
// RUN: %opencl-cc %s -o %t && %t %t.spv

#include "Inputs/host.h"

int main(int count, char **arguments) {
  size_t size;
  unsigned char *module = read_file(arguments[count - 1], &size);
  start();
  assert(result_of(build(MADE(clCreateProgramWithIL(context, module, size, &code)), ""), "k") == 3);
}
