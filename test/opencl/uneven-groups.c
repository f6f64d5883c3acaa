// From OpenCL C 2.0 on, the local size need not divide the range.
// RUN: %opencl-cc %s -o %t && %t

#include "Inputs/host.h"

static const char SOURCE[] =
    "#if __OPENCL_C_VERSION__ >= 200\n"
    "global int launches;\n"
    "REQUIRED kernel void ids(global int8 *out) {\n"
    "  local int tile[64];\n"
    "  size_t own = get_local_linear_id(), size = get_local_size(0) * get_local_size(1);\n"
    "  tile[own] = get_global_id(0);\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  if (get_global_linear_id() == 0) out[0].s7 = ++launches;\n"
    "  out[1 + get_global_linear_id()] = (int8)(size, get_enqueued_local_size(0) * get_enqueued_local_size(1), tile[size - 1],\n"
    "      get_group_id(0) * get_local_size(0) + get_local_id(0), get_group_id(1) * get_enqueued_local_size(1) + get_local_id(1),\n"
    "      get_num_groups(0), work_group_reduce_add(1), get_enqueued_num_sub_groups() * get_max_sub_group_size() >= 64);\n"
    "}\n"
    "#endif\n"
    "kernel void plain(global int8 *out) { out[get_global_id(0)] = 1; }\n";

static int least(int one, int other) { return one < other ? one : other; }

static cl_int launch(cl_kernel kernel, cl_mem buffer, size_t width, size_t height) {
  OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
  return clEnqueueNDRangeKernel(queue, kernel, 2, (size_t[]){100, 0}, (size_t[]){width, height}, (size_t[]){16, 4}, 0, NULL, NULL);
}

int main(void) {
  start();
  assert(ASK(cl_bool, clGetDeviceInfo, device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT));
  static int out[1 + 48 * 9][8];
  cl_mem buffer = new_buffer(sizeof out, NULL);
  const char *options[] = {"-cl-std=CL2.0 -DREQUIRED=", "-cl-std=CL3.0 -DREQUIRED=__attribute__((reqd_work_group_size(16,4,1)))"};
  for (int variant = 0; variant < 2; variant++) {
    cl_kernel kernel = kernel_of(build(from_source(SOURCE), options[variant]), "ids");
    const int ranges[][2] = {{37, 9}, {48, 8}, {5, 3}, {48, 9}};
    for (int index = 0; index < 4; index++) {
      int width = ranges[index][0], height = ranges[index][1];
      OK(launch(kernel, buffer, width, height));
      OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof out, out, 0, NULL, NULL));
      assert(out[0][7] == index + 1);
      for (int item = 0; item < width * height; item++) {
        int x = item % width, y = item / width, columns = least(16, width - x / 16 * 16), size = columns * least(4, height - y / 4 * 4);
        int expected[] = {size, 64, 100 + x / 16 * 16 + columns - 1, x / 16 * columns + x % 16, y, (width + 15) / 16, size, 1};
        assert(!memcmp(out[1 + item], expected, sizeof expected));
      }
    }
  }
  const char *even[] = {"-cl-std=CL1.2", "-cl-std=CL3.0 -cl-uniform-work-group-size -DREQUIRED="};
  for (int variant = 0; variant < 2; variant++)
    EXPECT(CL_INVALID_WORK_GROUP_SIZE, launch(kernel_of(build(from_source(SOURCE), even[variant]), "plain"), buffer, 37, 4));
}
