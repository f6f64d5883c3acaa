// `exit` lets callbacks and host functions finish, however long they take, and says what it gives up.
// RUN: clang -cl-std=CL3.0 --target=spir64 -O1 -emit-llvm -c %S/Inputs/waiting.cl -o %t.bc
// RUN: %ncpu-opt -passes=ncpu %t.bc | llc -relocation-model=pic -filetype=obj -o %t.o
// RUN: %cc -Wall -Wextra -Werror -pthread %ncpu-cflags %s %t.o %ncpu-libs -o %t
// RUN: %exec %t slow-function 2>&1 | FileCheck %s --check-prefix=SAVED --implicit-check-not=without
// RUN: %exec %t callbacks 2>&1 | FileCheck %s --check-prefix=SAVED --implicit-check-not=without
// RUN: %exec %t late-destructor 2>&1 | FileCheck %s --check-prefix=SAVED --implicit-check-not=without
// RUN: %exec %t from-a-destructor 2>&1 | FileCheck %s --check-prefix=SAVED --implicit-check-not=without
// RUN: %exec %t from-a-callback 2>&1 | FileCheck %s --check-prefix=SAVED
// RUN: env SYCL_NATIVE_CPU_HOST_THREADS=1 %exec %t starved 2>&1 | FileCheck %s --check-prefixes=SAVED,KERNEL
// RUN: %exec %t gated 2>&1 | FileCheck %s --check-prefix=GATED --implicit-check-not=saved
// RUN: %exec %t long-chain 2>&1 | FileCheck %s --check-prefix=SAVED --implicit-check-not=without
// RUN: %exec %t no-command 2>&1 | FileCheck %s --check-prefix=SAVED --implicit-check-not=without
// RUN: %exec %t from-a-thread 2>&1 | FileCheck %s --check-prefix=SAVED --implicit-check-not=without
// RUN: not env NCPU_EXIT_PATIENCE=long %exec %t gated 2>&1 | FileCheck %s --check-prefix=SETTING
// SAVED: saved
// KERNEL: ncpu: the program is ending without 1 unfinished command: {{.*}} a kernel seems to wait for ever
// GATED: ncpu: the program is ending without 2 unfinished commands{{.*}} a user event was never finished
// SETTING: NCPU_EXIT_PATIENCE is "long", but must be a number of seconds

#include <ncpu.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static ncpu_queue *queue;
static atomic_int is_destroyed;

static void check(ncpu_status status) {
  if (status != NCPU_SUCCESS)
    exit((fprintf(stderr, "%s\n", ncpu_error_message()), 1));
}

static int save(void *microseconds) {
  usleep((uintptr_t)microseconds);
  return !is_destroyed && fputs("saved\n", stderr) < 0;
}

static int pause_briefly(void *unused) { return usleep(2000) + !!unused; }

// Each link of the chain is a command and its callback.
static void extend(const ncpu_event *done, void *links) {
  (void)done;
  if (!links) {
    save((void *)50000);
    return;
  }
  ncpu_event *next;
  check(ncpu_submit_call(queue, pause_briefly, NULL, &(ncpu_order){.event = &next}));
  check(ncpu_event_on(next, NCPU_STAGE_FINISHED, extend, (void *)((uintptr_t)links - 1)));
  ncpu_event_release(next);
}

static void destroy(void) { is_destroyed = 1; }

static void submit_save(void) { check(ncpu_submit_call(queue, save, (void *)50000, NULL)); }

static void *submit_from_thread(void *unused) {
  submit_save();
  return unused;
}

// Each callback finishes a user event, whose callback is the next. They soon nest too deeply for one stack.
static void nest(const ncpu_event *done, void *links) {
  (void)done;
  if (!links) {
    save((void *)50000);
    return;
  }
  ncpu_user_event *user;
  ncpu_event *event;
  check(ncpu_user_event_create(&user, &event));
  check(ncpu_event_on(event, NCPU_STAGE_FINISHED, nest, (void *)((uintptr_t)links - 1)));
  ncpu_user_event_finish(user, 0);
}

static int leave(void *unused) { exit(!!unused); }

static int await(void *event) { return ncpu_event_wait(event); }

static void hold_the_only_worker(void) {
  static atomic_int flags[2];
  ncpu_program *program;
  const ncpu_kernel *kernel;
  check(ncpu_program_linked(&program));
  check(ncpu_program_find(program, "hold", &kernel));
  ncpu_argument argument = ncpu_pointer(flags);
  check(ncpu_submit_launch(queue, kernel, &argument, 1, &(ncpu_range){.dimensions = 1, .global_size = {1}}, NULL));
  while (!flags[0])
    sched_yield();
}

int main(int count, char **arguments) {
  const char *name = arguments[count - 1];
  check(ncpu_queue_create(NULL, NCPU_QUEUE_OUT_OF_ORDER, &queue));
  if (!strcmp(name, "slow-function")) {
    check(ncpu_submit_call(queue, save, (void *)1200000, NULL));
  } else if (!strcmp(name, "callbacks")) {
    extend(NULL, (void *)3);
  } else if (!strcmp(name, "late-destructor")) {
    submit_save();
    atexit(destroy);
  } else if (!strcmp(name, "from-a-destructor")) {
    atexit(submit_save);
    check(ncpu_submit_call(queue, pause_briefly, NULL, NULL));
  } else if (!strcmp(name, "from-a-callback")) {
    submit_save();
    check(ncpu_submit_call(queue, leave, NULL, NULL));
    pause();
  } else if (!strcmp(name, "starved")) {
    hold_the_only_worker();
    submit_save();
  } else if (!strcmp(name, "gated")) {
    ncpu_user_event *user;
    ncpu_event *gate;
    check(ncpu_user_event_create(&user, &gate));
    check(ncpu_submit_call(queue, save, NULL, &(ncpu_order){&gate, 1, NULL}));
    check(ncpu_submit_call(queue, await, gate, NULL));
  } else if (!strcmp(name, "no-command")) {
    nest(NULL, (void *)40);
  } else if (!strcmp(name, "from-a-thread")) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, submit_from_thread, NULL) || pthread_join(thread, NULL))
      return 1;
    atexit(destroy);
  } else {
    extend(NULL, (void *)600);
  }
}
