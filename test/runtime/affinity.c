// The number of threads follows the affinity mask, unless the variable sets it. Workers keep the CPUs from which they
// were counted.
// RUN: %cc -D_GNU_SOURCE %ncpu-cflags %s %ncpu-libs -o %t
// RUN: %exec %t | FileCheck %s -DRESULT=1
// RUN: %exec %t pinned-later && env NCPU_PIN=none %exec %t pinned-later
// RUN: env SYCL_NATIVE_CPU_HOST_THREADS=7 %exec %t | FileCheck %s -DRESULT=7
// RUN: env SYCL_NATIVE_CPU_HOST_THREADS=0 %exec %t | FileCheck %s --check-prefix=BAD
// CHECK: threads: [[RESULT]],{{ *$}}
// BAD: threads: 0, SYCL_NATIVE_CPU_HOST_THREADS is "0", but must be a number from 1 to 4096

#include <assert.h>
#include <ncpu.h>
#include <sched.h>
#include <stdio.h>

static void pin(void) {
  cpu_set_t one_core;
  CPU_ZERO(&one_core);
  CPU_SET(sched_getcpu(), &one_core);
  assert(sched_setaffinity(0, sizeof one_core, &one_core) == 0);
}

static int note_cpus(void *cpus) { return sched_getaffinity(0, sizeof(cpu_set_t), cpus); }

// Only a worker runs a sub-device's commands.
static void pin_after_the_first_use(void) {
  cpu_set_t before, workers;
  ncpu_device *node;
  ncpu_queue *queue;
  size_t nodes;
  assert(!note_cpus(&before) && ncpu_thread_count() > 0);
  pin();
  assert(!ncpu_device_split_by_node(NULL, 1, &node, &nodes) && !ncpu_queue_create(node, 0, &queue));
  assert(!ncpu_submit_call(queue, note_cpus, &workers, NULL) && !ncpu_queue_finish(queue));
  assert(nodes > 1 || CPU_EQUAL(&before, &workers));
}

int main(int count, char **arguments) {
  if (count > 1) {
    pin_after_the_first_use();
    return 0;
  }
  // This program has no kernels, and so no section that lists them.
  ncpu_program *program;
  assert(ncpu_program_linked(&program) == NCPU_SUCCESS && !ncpu_program_kernel_name(program, 0));

  pin();
  size_t threads = ncpu_thread_count();
  printf("threads: %zu, %s\n", threads, ncpu_error_message());
}
