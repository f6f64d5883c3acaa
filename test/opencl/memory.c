// Buffers, maps, rectangles, fills, SVM and unified shared memory hold the right bytes.
// RUN: %opencl-cc %s -o %t && %t

#include "Inputs/host.h"

enum { COUNT = 1 << 18 };

static int data[COUNT];
static cl_kernel add;

static void add_to_all(size_t count, int value) {
  OK(clSetKernelArg(add, 1, sizeof value, &value));
  OK(clEnqueueNDRangeKernel(queue, add, 1, NULL, &count, NULL, 0, NULL, NULL));
}

static cl_mem counting_buffer(void) {
  for (int i = 0; i < COUNT; i++)
    data[i] = i;
  return new_buffer(sizeof data, data);
}

static void read_back(cl_mem buffer) {
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL));
}

static void a_sub_buffer_is_part_of_its_parent(void) {
  cl_mem whole = counting_buffer();
  cl_mem part = MADE(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){1024, 400}, &code));
  OK(clSetKernelArg(add, 0, sizeof part, &part));
  add_to_all(100, 7);
  read_back(whole);
  for (int i = 0; i < COUNT; i++)
    assert(data[i] == i + (i >= 256 && i < 356 ? 7 : 0));
  assert(ASK(size_t, clGetMemObjectInfo, part, CL_MEM_OFFSET) == 1024);
}

static void fills_copies_and_maps_follow_each_other(void) {
  cl_mem source = counting_buffer(), target = new_buffer(sizeof data, NULL);
  OK(clEnqueueFillBuffer(queue, target, (int[]){-1, -2}, 8, 0, sizeof data, 0, NULL, NULL));
  OK(clEnqueueCopyBuffer(queue, source, target, 40, 4, 4000, 0, NULL, NULL));
  int *mapped = MADE(clEnqueueMapBuffer(queue, target, CL_TRUE, CL_MAP_WRITE, 4, 4, 0, NULL, NULL, &code));
  *mapped += 500;
  OK(clEnqueueUnmapMemObject(queue, target, mapped, 0, NULL, NULL));
  read_back(target);
  for (int i = 0; i < COUNT; i++)
    assert(data[i] == (i == 1 ? 510 : i > 1 && i <= 1000 ? i + 9 : -1 - i % 2));
}

static void a_rectangle_has_its_own_pitches_on_each_side(void) {
  int out[3][4][5] = {0};
  size_t inside[] = {8, 1, 2}, outside[] = {4, 1, 1}, region[] = {12, 2, 2};
  OK(clEnqueueReadBufferRect(queue, counting_buffer(), CL_TRUE, inside, outside, region, 40, 400, 20, 80, out, 0, NULL, NULL));
  for (int i = 0; i < 60; i++) {
    int z = i / 20, y = i / 5 % 4, x = i % 5, is_inside = z >= 1 && y >= 1 && y <= 2 && x >= 1 && x <= 3;
    assert(out[z][y][x] == (is_inside ? 100 * (z + 1) + 10 * y + x + 1 : 0));
  }
}

static void CL_CALLBACK note_destruction(cl_mem buffer, void *flag) { *(atomic_int *)flag = buffer != NULL; }

static void a_released_buffer_outlives_its_commands(void) {
  static atomic_int is_destroyed;
  memset(data, 0, sizeof data);
  cl_mem buffer = MADE(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof data, data, &code));
  cl_event gate = MADE(clCreateUserEvent(context, &code));
  OK(clSetMemObjectDestructorCallback(buffer, note_destruction, &is_destroyed));
  OK(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
  OK(clSetKernelArg(add, 0, sizeof buffer, &buffer));
  add_to_all(COUNT, 3);
  OK(clReleaseMemObject(buffer));
  assert(!is_destroyed);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  while (!is_destroyed)
    ;
  assert(data[0] == 3 && data[COUNT - 1] == 3);
}

static void kernels_take_svm_and_unified_memory(void) {
  int *shared = clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof data, 0);
  int *unified = MADE(EXTENSION(clDeviceMemAllocINTEL)(context, device, NULL, sizeof data, 4096, &code));
  assert((uintptr_t)unified % 4096 == 0);
  OK(clEnqueueSVMMemFill(queue, shared, &(int){40}, sizeof(int), sizeof data, 0, NULL, NULL));
  OK(clSetKernelArgSVMPointer(add, 0, shared + 1));
  add_to_all(COUNT - 1, 1);
  OK(EXTENSION(clEnqueueMemcpyINTEL)(queue, CL_FALSE, unified, shared, sizeof data, 0, NULL, NULL));
  OK(EXTENSION(clSetKernelArgMemPointerINTEL)(add, 0, unified));
  add_to_all(COUNT, 1);
  OK(clEnqueueSVMMemcpy(queue, CL_TRUE, data, unified, sizeof data, 0, NULL, NULL));
  for (int i = 0; i < COUNT; i++)
    assert(data[i] == (i ? 42 : 41));
  assert(ASK(void *, EXTENSION(clGetMemAllocInfoINTEL), context, unified + 9, CL_MEM_ALLOC_BASE_PTR_INTEL) == unified);
  OK(EXTENSION(clMemBlockingFreeINTEL)(context, unified));
  clSVMFree(context, shared);
}

int main(void) {
  start();
  add = kernel_of(build(from_source("kernel void add(global int *p, int n) { p[get_global_id(0)] += n; }"), ""), "add");
  a_sub_buffer_is_part_of_its_parent();
  fills_copies_and_maps_follow_each_other();
  a_rectangle_has_its_own_pitches_on_each_side();
  a_released_buffer_outlives_its_commands();
  kernels_take_svm_and_unified_memory();
}
