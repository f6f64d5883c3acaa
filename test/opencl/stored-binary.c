// A program binary of each version still builds and runs. Its source was:
//   kernel void k(global int *p) { *p = 40 + popcount(3 + get_global_id(0)); }
// RUN: base64 --decode %S/Inputs/stored-version-1.base64 > %t.bin
// RUN: %opencl-cc %s -o %t && %t %t.bin

#include "Inputs/host.h"

int main(int count, char **arguments) {
  size_t size;
  const unsigned char *bytes = read_file(arguments[count - 1], &size);
  start();
  assert(result_of(build(MADE(clCreateProgramWithBinary(context, 1, &device, &size, &bytes, NULL, &code)), ""), "k") == 42);
}
