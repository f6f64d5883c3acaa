// Programs build in a process that ignores SIGCHLD, has closed its standard descriptors, and whose first thread has ended.
// RUN: %opencl-cc %s -o %t && %t

#include "Inputs/host.h"
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static void *build_three(void *first_thread) {
  pthread_join((pthread_t)first_thread, NULL);
  for (int round = 0; round < 2; round++) {
    cl_program program = build(from_source("kernel void k(global int *p) { *p = 8; }"), "");
    assert(result_of(program, "k") == 8 && !*build_log(program));
    for (int closed = 0; closed < 3; closed++)
      assert(write(closed, "stray", 5) < 0);
  }
  cl_program faulty = from_source("void f(); kernel void k() { f(); }");
  EXPECT(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(faulty, 0, NULL, "", NULL, NULL));
  assert(strstr(build_log(faulty), "'f' is used"));
  exit(0);
}

int main(void) {
  signal(SIGCHLD, SIG_IGN);
  start();
  for (int standard = 0; standard < 3; standard++)
    close(standard);
  pthread_create(&(pthread_t){0}, NULL, build_three, (void *)pthread_self());
  pthread_exit(NULL);
}
