// A build that is killed, stopped or past a limit costs only that build.
// RUN: rm -rf %t && %opencl-cc %s -o %t.program
// DEFINE: %{run} = env NCPU_CACHE_SIZE= NCPU_CACHE_DIR=%t
// RUN: %{run} %t.program interrupted && %{run} %t.program killed && %{run} %t.program stopped && %{run} %t.program forked

// RUN: %{run} NCPU_BUILD_SECONDS=1 %t.program endless | grep 'over a limit: .* more than 1 s. NCPU_BUILD_SECONDS'
// RUN: %{run} NCPU_BUILD_MEMORY=100 %t.program vast | grep 'over a limit: .* more than 100 MiB of memory. NCPU_BUILD_MEMORY'
// RUN: %{run} %t.program device | grep "cannot open file '/dev/zero'"
// RUN: not %{run} NCPU_BUILD_SECONDS=soon %t.program device 2>&1 | grep 'NCPU_BUILD_SECONDS is "soon", but must be'

#include "Inputs/host.h"

#include "Inputs/children.h"
#include <pthread.h>
#include <sys/prctl.h>

static void build_and_run(int value) {
  char source[100];
  sprintf(source, "kernel void k(global int *p) { *p = %d; }", value);
  assert(result_of(build(from_source(source), ""), "k") == value);
}

static const char *log_of_failure(const char *source) {
  cl_program program = from_source(source);
  EXPECT(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, "", NULL, NULL));
  return build_log(program);
}

// Ctrl-C goes to the program's group. Its compiler then becomes our child, and must end.
static void interrupted(void) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  pid_t program = fork();
  if (!program)
    setpgid(0, 0), signal(SIGINT, SIG_DFL), start(), log_of_failure(ENDLESS), exit(1);
  pid_t compiler = compiler_of(program);
  kill(-program, SIGINT);
  assert(waitpid(program, NULL, 0) == program && waitpid(compiler, NULL, 0) == compiler);
}

static void *kill_compiler(void *unused) {
  kill(compiler_of(getpid()), SIGKILL);
  return unused;
}

// With SIGCHLD ignored, the driver cannot learn how its compiler ended.
static void killed(void) {
  start();
  const char *causes[] = {"ncpu-compiler was killed by signal 9", "ncpu-compiler ended without an answer"};
  for (int round = 0; round < 2; round++) {
    pthread_t killer;
    pthread_create(&killer, NULL, kill_compiler, NULL);
    assert(strstr(log_of_failure(ENDLESS), causes[round]));
    pthread_join(killer, NULL);
    signal(SIGCHLD, SIG_IGN);
  }
  build_and_run(1);
  const char *constructor = "global int g; __attribute__((constructor)) void init(void) { g = 4; }"
                            "kernel void k(global int *p) { *p = g; }";
  assert(result_of(build(from_source(constructor), "-cl-std=CL3.0"), "k") == 4);
}

// A compiler starts only once its step has been claimed in the cache.
static void stopped(void) {
  pid_t first = fork();
  if (!first)
    start(), build_and_run(2), exit(0);
  compiler_of(first);
  kill(first, SIGSTOP);
  start(), build_and_run(2);
  kill(first, SIGCONT);
  expect_success_of(first);
}

// The child has none of the threads that compile its parent's kernels.
static void forked(void) {
  start();
  cl_program program = build(from_source("kernel void a(global int *p) { *p = 3; }\n"
                                         "kernel void b(global int *p) { *p = 4; }"),
                             "");
  usleep(5000);
  pid_t child = fork();
  assert(result_of(program, "a") == 3 && result_of(program, "b") == 4);
  build_and_run(child ? 5 : 6);
  if (child)
    expect_success_of(child);
}

static void refused(const char *source) {
  start();
  puts(log_of_failure(source));
  build_and_run(7);
}

int main(int count, char **arguments) {
  assert(count == 2);
  alarm(100);
  const char *name = arguments[1];
  if (!strcmp(name, "interrupted"))
    interrupted();
  else if (!strcmp(name, "killed"))
    killed();
  else if (!strcmp(name, "stopped"))
    stopped();
  else if (!strcmp(name, "forked"))
    forked();
  else if (!strcmp(name, "endless"))
    refused(ENDLESS);
  else if (!strcmp(name, "vast"))
    refused("#define A(x) x x x x x x x x x x\nconstant int a[] = {A(A(A(A(A(A(A(A(A(A(+1))))))))))};");
  else
    refused("#include \"/dev/zero\"");
}
