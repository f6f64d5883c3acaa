// A kernel that is specialised for its launches gives the same results, also once its facts have stopped holding.
// RUN: rm -rf %t && mkdir -p %t && cd %t && %opencl-cc %s -o program
// DEFINE: %{run} = env NCPU_CACHE_SIZE= NCPU_CACHE_DIR=%t/cache NCPU_LOG=tuning
// RUN: %{run} NCPU_TUNE=eager ./program facts 2>&1 | FileCheck %s --check-prefix=FACTS
// RUN: %{run} NCPU_TUNE=off ./program facts 2>&1 | FileCheck %s --check-prefix=SILENT --allow-empty
// RUN: %{run} NCPU_TUNE=eager NCPU_CACHE_SIZE=0 ./program facts 2>&1 | FileCheck %s --check-prefix=FACTS
// RUN: not env NCPU_TUNE=fast ./program facts 2>&1 | FileCheck %s --check-prefix=SETTING

// FACTS: kernel sums: after {{.*}} asks for 'specialised': global-size=x:96;{{.*}}no-offset;small-ids;
// FACTS-SAME: allocation=0:0;allocation=1:1;allocation=2:2;
// FACTS-DAG: value=3:i32:5
// FACTS-DAG: value=2/4:i32:1
// FACTS-NOT: cannot have
// SILENT-NOT: ncpu
// SETTING: NCPU_TUNE is "fast", but must be one of auto, eager, off

// Facts give LLVM no licence to treat overflows differently.
// RUN: env NCPU_TUNE=off ./program overflows > general
// RUN: %{run} NCPU_TUNE=eager ./program overflows 2> log | diff - general
// RUN: FileCheck %s --check-prefix=OVERFLOWS < log
// OVERFLOWS: asks for 'specialised': {{.*}}value=1:i32:1000

// A pointer may lie in one allocation, and lead to another.
// RUN: %{run} NCPU_TUNE=eager ./program moved 2>&1 | grep "asks for 'specialised'"

// With the default setting, whatever befalls the compiler costs only speed.
// RUN: rm -rf cache && %{run} ./program killed 2>&1 | FileCheck %s --check-prefix=KILLED
// RUN: rm -rf cache && %{run} ./program forked
// RUN: rm -rf cache && %{run} ./program released
// RUN: rm -rf cache && %{run} ./program released-early
// KILLED: it cannot have 'specialised'

// What one run has learnt serves the next, and a damaged cache is as good as none.
// RUN: rm -rf cache && %{run} NCPU_TUNE=eager ./program facts 2> /dev/null
// RUN: %{run} NCPU_TUNE=eager ./program facts 2>&1 | FileCheck %s --check-prefix=INHERITED
// RUN: find cache -type f -size +0 -exec truncate --size=40 {} +
// RUN: %{run} NCPU_TUNE=eager ./program facts 2>&1 | FileCheck %s --check-prefix=FACTS --implicit-check-not='earlier runs'
// RUN: %{run} NCPU_TUNE=eager ./program facts 2>&1 | FileCheck %s --check-prefix=INHERITED
// INHERITED: earlier runs chose

// The next run has it before any launch.
// RUN: %{run} ./program loaded 2>&1 | FileCheck %s --check-prefix=INHERITED

// A constructor holds the dynamic linker's lock while it waits for its build and its launches.
// RUN: %opencl-cc -DIN_CONSTRUCTOR -shared -fPIC %s -o library.so
// RUN: rm -rf cache && %{run} ./program opened 2> /dev/null | diff - general
// RUN: %{run} NCPU_TUNE=eager ./program opened 2> /dev/null | diff - general

#include "Inputs/host.h"

#include <dlfcn.h>

#include "Inputs/children.h"

enum { COUNT = 96, ALL = 4 * COUNT };

// Each work-item's result depends on whether `out` and `in` overlap.
static const char SOURCE[] = "kernel void sums(global uint *out, global const uint *in, global const int *settings, int rounds) {\n"
                             "  size_t i = get_global_id(0);\n"
                             "  for (int round = 0; round < rounds; round += settings[1])\n"
                             "    out[i] = out[i] * 3 + in[i];\n"
                             "}\n";

static cl_program program;
static cl_kernel kernel;
static cl_mem settings;

// The two buffers are the same memory if they are `shared`.
static void check(cl_mem out, cl_mem in, int shared, int rounds, int step) {
  cl_uint values[COUNT], sevens[COUNT];
  for (int i = 0; i < COUNT; i++)
    values[i] = i, sevens[i] = 7;
  OK(clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, sizeof sevens, sevens, 0, NULL, NULL));
  OK(clEnqueueWriteBuffer(queue, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
  // The step is written only after the launch has been submitted.
  cl_event gate = MADE(clCreateUserEvent(context, &code));
  OK(clEnqueueWriteBuffer(queue, settings, CL_FALSE, sizeof step, sizeof step, &step, 1, &gate, NULL));
  OK(clSetKernelArg(kernel, 0, sizeof out, &out) | clSetKernelArg(kernel, 1, sizeof in, &in));
  OK(clSetKernelArg(kernel, 2, sizeof settings, &settings) | clSetKernelArg(kernel, 3, sizeof rounds, &rounds));
  OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL));
  OK(clSetUserEventStatus(gate, CL_COMPLETE) | clReleaseEvent(gate));
  OK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
  for (cl_uint i = 0; i < COUNT; i += rounds > 100 ? COUNT - 1 : 1) {
    cl_uint expected = i;
    for (int round = 0; round < rounds; round += step)
      expected = expected * 3 + (shared ? expected : 7);
    assert(values[i] == expected);
  }
}

static cl_mem part_of(cl_mem whole, size_t first) {
  cl_buffer_region region = {first * sizeof(cl_uint), COUNT * sizeof(cl_uint)};
  return MADE(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code));
}

static cl_mem over(void *memory) {
  return MADE(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, COUNT * sizeof(cl_uint), memory, &code));
}

static void change_facts(cl_mem one, cl_mem other) {
  static cl_uint hosts[2 * COUNT];
  void *unified = clSVMAlloc(context, 0, sizeof hosts, 0);
  cl_mem whole = new_buffer(ALL * sizeof(cl_uint), NULL);
  // Each version that is on trial gets several launches of each kind.
  for (int repeat = 0; repeat < 3; repeat++) {
    for (int launch = 0; launch < 4; launch++)
      check(one, other, 0, 5, 1);
    check(one, one, 1, 5, 1);
    check(part_of(whole, 0), part_of(whole, 0), 1, 5, 1);
    check(part_of(whole, 0), part_of(whole, COUNT), 0, 5, 1);
    check(over(hosts), over(hosts), 1, 5, 1);
    check(over(hosts), over(hosts + COUNT), 0, 5, 1);
    check(over(unified), over(unified), 1, 5, 1);
    check(one, other, 0, 6, 1);
    check(one, other, 0, 5, 2);
  }
}

static void print_overflows(cl_mem out) {
  static const char source[] = "kernel void overflows(global int *out, int n) {\n"
                               "  int i = get_global_id(0), hash = i * 1103515245 + 12345;\n"
                               "  out[i] = hash % n + (hash & 0x7fffffff) / 3 + (hash >> 20) + (uint)(-1.5f * n) + convert_int(n * 1e9f);\n"
                               "}\n";
  cl_kernel own = kernel_of(build(from_source(source), ""), "overflows");
  OK(clSetKernelArg(own, 0, sizeof out, &out) | clSetKernelArg(own, 1, sizeof(int), &(int){1000}));
  for (int launch = 0; launch < 8; launch++) {
    int values[COUNT];
    OK(clEnqueueNDRangeKernel(queue, own, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL));
    OK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    for (int i = 0; i < COUNT; i++)
      printf("%d\n", values[i]);
  }
}

static void check_moved_pointer(void) {
  static const char source[] = "kernel void moved(global uint *out, global const uint *in, long first, int rounds) {\n"
                               "  size_t i = get_global_id(0);\n"
                               "  for (int round = 0; round < rounds; round++)\n"
                               "    out[i] += in[first + i];\n"
                               "}\n";
  cl_kernel own = kernel_of(build(from_source(source), ""), "moved");
  cl_uint *values = clSVMAlloc(context, 0, COUNT * sizeof(cl_uint), 0), *other = clSVMAlloc(context, 0, 64, 0);
  cl_long first = ((intptr_t)values - (intptr_t)(other + 4)) / (cl_long)sizeof(cl_uint);
  OK(clSetKernelArgSVMPointer(own, 0, values) | clSetKernelArgSVMPointer(own, 1, other + 4));
  OK(clSetKernelArg(own, 2, sizeof first, &first) | clSetKernelArg(own, 3, sizeof(int), &(int){5}));
  for (int launch = 0; launch < 8; launch++) {
    for (cl_uint i = 0; i < COUNT; i++)
      values[i] = i;
    OK(clEnqueueNDRangeKernel(queue, own, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL) | clFinish(queue));
    for (cl_uint i = 0; i < COUNT; i++)
      assert(values[i] == i << 5);
  }
}

// The kernel and its program go while one launch runs and others wait.
static void release_early(cl_mem one, cl_mem other) {
  cl_event second;
  check(one, other, 0, 3000000, 1);
  for (int launch = 0; launch < 4; launch++)
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, launch == 1 ? &second : NULL));
  OK(clFlush(queue));
  for (cl_int status = CL_QUEUED; status > CL_RUNNING;)
    OK(clGetEventInfo(second, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
  OK(clReleaseKernel(kernel) | clReleaseProgram(program) | clFinish(queue));
}

#ifdef IN_CONSTRUCTOR
__attribute__((constructor)) static void launch_while_loading(void) {
  start();
  print_overflows(new_buffer(COUNT * sizeof(cl_uint), NULL));
}
#endif

int main(int count, char **words) {
  assert(count == 2);
  if (!strcmp(words[1], "opened"))
    return !dlopen("./library.so", RTLD_NOW);
  start();
  program = build(from_source(SOURCE), "");
  kernel = kernel_of(program, "sums");
  settings = new_buffer(2 * sizeof(int), NULL);
  cl_mem one = new_buffer(COUNT * sizeof(cl_uint), NULL), other = new_buffer(COUNT * sizeof(cl_uint), NULL);
  if (!strcmp(words[1], "loaded"))
    return clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof(cl_ulong), &(cl_ulong){0}, NULL);
  if (!strcmp(words[1], "facts"))
    return change_facts(one, other), 0;
  if (!strcmp(words[1], "overflows"))
    return print_overflows(one), 0;
  if (!strcmp(words[1], "moved"))
    return check_moved_pointer(), 0;
  if (!strcmp(words[1], "released-early"))
    return release_early(one, other), 0;

  // The compiler of the build ends by itself, and the next is the tuner's.
  while (child_of(getpid()))
    usleep(1000);
  pid_t compiler;
  while (!(compiler = child_of(getpid())))
    check(one, other, 0, 30000, 1);
  if (!strcmp(words[1], "released"))
    return clReleaseKernel(kernel) | clReleaseProgram(program);
  pid_t child = 0;
  if (!strcmp(words[1], "killed"))
    kill(compiler, SIGKILL);
  else
    child = fork();
  do
    check(one, other, 0, 30000, 1);
  while (child_of(getpid()) == compiler);
  for (int launch = 0; launch < 100; launch++)
    check(one, other, 0, 30000, 1);
  if (child)
    expect_success_of(child);
}
