// The compiler holds none of the program's descriptors, and the driver uses none that the program could close.
// RUN: %opencl-cc -D_GNU_SOURCE %s -o %t && %t %t.lock

#include "Inputs/host.h"

#include "Inputs/children.h"
#include <fcntl.h>
#include <sys/file.h>

int main(int count, char **arguments) {
  assert(count == 2);
  start();
  int lock = open(arguments[1], O_RDWR | O_CREAT, 0600), ends[2], files[16];
  assert(!flock(lock, LOCK_EX) && !pipe2(ends, O_NONBLOCK));
  // Its kernels are still being compiled in all that follows.
  cl_program program = build(from_source("kernel void a(global int *p) { *p = 1; }\n"
                                         "kernel void b(global int *p) { *p = 2; }"),
                             "");
  close(lock), close(ends[1]);
  assert(!flock(open(arguments[1], O_RDWR), LOCK_EX | LOCK_NB));
  assert(read(ends[0], &lock, 1) == 0);

  closefrom(3);
  for (int i = 0; i < 16; i++)
    assert((files[i] = open(arguments[1], O_RDWR | O_TRUNC)) == 3 + i);
  assert(result_of(program, "a") == 1 && result_of(program, "b") == 2);
  while (child_of(getpid()))
    usleep(10000);
  for (int i = 0; i < 16; i++)
    assert(lseek(files[i], 0, SEEK_END) == 0);
}
