// Objects and memory outlive the commands that use them, and long chains of callbacks need no long stack.
// RUN: %opencl-cc %s -o %t && env SYCL_NATIVE_CPU_HOST_THREADS=1 %t && env SYCL_NATIVE_CPU_HOST_THREADS=3 %t

#include "Inputs/host.h"
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

// A block of this size is unmapped when it is freed.
enum { LARGE = 40 << 20, STEPS = 100000 };

static const char SOURCE[] = "kernel void set(global int *p) { *p = 7; }\n"
                             "kernel void through(global ulong *table) { table[1] = ++*(global int *)table[0]; }";
static cl_program program;
static cl_command_queue chain_queue;

static cl_event new_gate(void) { return MADE(clCreateUserEvent(context, &code)); }

static void *open_soon(void *gate) {
  usleep(20000);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  return NULL;
}

enum Declared { BY_KIND, BY_ADDRESS, OTHER_KIND };

// A free waits for a kernel that has declared its access. For any other it keeps the memory, and does not wait.
static void a_free_beside_indirect_access(enum Declared declared) {
  int *block = MADE(EXTENSION(clSharedMemAllocINTEL)(context, device, NULL, LARGE, 0, &code));
  uintptr_t table[] = {(uintptr_t)block, 0};
  *block = 4;
  cl_kernel kernel = kernel_of(program, "through");
  OK(clSetKernelArgSVMPointer(kernel, 0, table));
  if (declared == BY_ADDRESS)
    OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, sizeof block, &block));
  cl_uint kind = declared == BY_KIND ? CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL
                                     : CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL;
  OK(clSetKernelExecInfo(kernel, kind, sizeof(cl_bool), &(cl_bool){CL_TRUE}));
  cl_event gate = new_gate();
  OK(clEnqueueTask(queue, kernel, 1, &gate, NULL));
  if (declared != OTHER_KIND)
    assert(!pthread_create(&(pthread_t){0}, NULL, open_soon, gate));
  OK(EXTENSION(clMemBlockingFreeINTEL)(context, block));
  if (declared == OTHER_KIND) {
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
  }
  assert(table[1] == 5);
}

static atomic_int steps, has_seen_enough;

// It goes on until the main thread, which started it, has seen enough.
static void declared_memory_stays_however_much_is_kept(void) {
  void *other = clSVMAlloc(context, 0, 300 << 20, 0), *block = clSVMAlloc(context, 0, LARGE, 0);
  uintptr_t table[] = {(uintptr_t)block, 0};
  *(int *)block = 4;
  cl_kernel kernel = kernel_of(program, "through");
  cl_event gate = new_gate();
  OK(clSetKernelArgSVMPointer(kernel, 0, table));
  OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof block, &block));
  OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){1}, NULL, 1, &gate, NULL));
  clSVMFree(context, other);
  clSVMFree(context, block);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clFinish(queue));
  assert(table[1] == 5);
}

static void CL_CALLBACK step(cl_event done, cl_int status, void *buffer) {
  assert(status == CL_COMPLETE);
  if (done)
    OK(clReleaseEvent(done));
  if (steps++, has_seen_enough)
    return;
  OK(clEnqueueWriteBuffer(chain_queue, buffer, CL_FALSE, 0, 4, SOURCE, 0, NULL, &done));
  OK(clSetEventCallback(done, CL_COMPLETE, step, buffer));
}

static void CL_CALLBACK open_next(cl_event done, cl_int status, void *next) {
  (void)done, steps++;
  OK(clSetUserEventStatus(next, status));
}

static void CL_CALLBACK release_next(cl_mem gone, void *next) {
  (void)gone, steps++;
  OK(clReleaseMemObject(next));
}

static void await_steps(void) {
  while (steps < STEPS)
    sched_yield();
}

static void chains_of_callbacks(void) {
  cl_event gate = new_gate();
  for (int i = 0; i < STEPS; i++) {
    cl_event next = gate;
    OK(clSetEventCallback(gate = new_gate(), CL_COMPLETE, open_next, next));
  }
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  await_steps();

  steps = 0;
  cl_mem buffer = new_buffer(4, NULL);
  for (int i = 0; i < STEPS; i++) {
    cl_mem next = buffer;
    OK(clSetMemObjectDestructorCallback(buffer = new_buffer(4, NULL), release_next, next));
  }
  OK(clReleaseMemObject(buffer));
  await_steps();

  steps = 0;
  chain_queue = queue;
  step(NULL, CL_COMPLETE, new_buffer(4, NULL));
  await_steps();
  has_seen_enough = 1;
}

static _Alignas(128) int result[32];
static atomic_int destroyed;

static void CL_CALLBACK note_buffer(cl_mem buffer, void *turn) { (void)buffer, assert(*result == 7 && destroyed++ == (intptr_t)turn); }

static void CL_CALLBACK note_context(cl_context gone, void *turn) { (void)gone, assert(*result == 7 && destroyed++ == (intptr_t)turn); }

// The kernel is held back by one that waits for this thread, since a user event would keep the context alive.
static void destructors_follow_commands_and_each_other(void) {
  static atomic_int may_go;
  context = MADE(clCreateContext(NULL, 1, &device, NULL, NULL, &code));
  queue = MADE(clCreateCommandQueue(context, device, 0, &code));
  program = build(from_source("kernel void k(global int *p, volatile global int *may_go) { while (!*may_go); *p = 7; }"), "");
  cl_kernel kernel = kernel_of(program, "k");
  cl_mem whole = MADE(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof result, result, &code));
  cl_mem part = MADE(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 4}, &code));
  OK(clSetMemObjectDestructorCallback(part, note_buffer, (void *)0));
  OK(clSetMemObjectDestructorCallback(whole, note_buffer, (void *)1));
  OK(clSetContextDestructorCallback(context, note_context, (void *)2));
  OK(clSetKernelArg(kernel, 0, sizeof part, &part));
  OK(clSetKernelArgSVMPointer(kernel, 1, &may_go));
  OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
  OK(clReleaseKernel(kernel) | clReleaseProgram(program) | clReleaseMemObject(whole) | clReleaseMemObject(part));
  OK(clReleaseCommandQueue(queue) | clReleaseContext(context));
  assert(destroyed == 0);
  may_go = 1;
  while (destroyed < 3)
    sched_yield();
}

static void CL_CALLBACK check_and_free(cl_mem buffer, void *memory) {
  (void)buffer, assert(*(int *)memory == 7);
  free(memory), destroyed++;
}

static void each_released_buffer_waits_for_its_own_command(void) {
  enum { COUNT = 20000 };
  cl_kernel kernel = kernel_of(program, "set");
  cl_event gate = new_gate();
  OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
  for (int i = 0; i < COUNT; i++) {
    int *memory = calloc(1 + i % 100, sizeof *memory);
    size_t size = (1 + i % 100) * sizeof *memory;
    cl_mem buffer = MADE(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, size, memory, &code));
    OK(clSetMemObjectDestructorCallback(buffer, check_and_free, memory));
    OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    OK(i % 2 ? clEnqueueTask(queue, kernel, 0, NULL, NULL)
             : clEnqueueFillBuffer(queue, buffer, &(int){7}, sizeof(int), 0, size, 0, NULL, NULL));
    OK(clReleaseMemObject(buffer));
  }
  assert(destroyed == 0);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  while (destroyed < COUNT)
    sched_yield();
  destroyed = 0;
}

int main(void) {
  start();
  program = build(from_source(SOURCE), "");
  for (enum Declared declared = BY_KIND; declared <= OTHER_KIND; declared++)
    a_free_beside_indirect_access(declared);
  each_released_buffer_waits_for_its_own_command();
  declared_memory_stays_however_much_is_kept();
  chains_of_callbacks();
  OK(clFinish(queue));
  destructors_follow_commands_and_each_other();
}
