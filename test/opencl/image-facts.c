// An image's format and its sampler become facts, and the results stay right once those have stopped holding.
// RUN: %opencl-cc %s -o %t
// RUN: env NCPU_TUNE=eager NCPU_LOG=tuning NCPU_CACHE_SIZE=0 %t 2>&1 | FileCheck %s

// CHECK: kernel shift: after {{.*}} asks for 'specialised':
// CHECK-DAG: value=0+48:i64:
// CHECK-DAG: value=1:i32:
// CHECK-NOT: cannot have

#include "Inputs/host.h"

enum { WIDTH = 40 };

static const char SOURCE[] = "kernel void shift(read_only image1d_t from, sampler_t how, global int *to) {\n"
                             "  int x = get_global_id(0);\n"
                             "  to[x] = rint(255 * read_imagef(from, how, x + 1).x);\n"
                             "}\n";

static void check(cl_kernel kernel, cl_channel_order order, cl_addressing_mode addressing) {
  unsigned char pixels[WIDTH][4];
  for (int byte = 0; byte < 4 * WIDTH; byte++)
    pixels[byte / 4][byte % 4] = byte;
  cl_image_format format = {order, CL_UNORM_INT8};
  cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = WIDTH};
  cl_sampler_properties modes[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, CL_SAMPLER_ADDRESSING_MODE, addressing, 0};
  cl_mem from = MADE(clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels, &code));
  cl_sampler how = MADE(clCreateSamplerWithProperties(context, modes, &code));
  int got[WIDTH] = {0}, red = order == CL_BGRA ? 2 : 0;
  cl_mem to = new_buffer(sizeof got, got);
  OK(clSetKernelArg(kernel, 0, sizeof from, &from) | clSetKernelArg(kernel, 1, sizeof how, &how));
  OK(clSetKernelArg(kernel, 2, sizeof to, &to));
  for (int round = 0; round < 20; round++) {
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){WIDTH}, NULL, 0, NULL, NULL));
    OK(clEnqueueReadBuffer(queue, to, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
    for (int x = 0; x < WIDTH - 1; x++)
      assert(got[x] == pixels[x + 1][red]);
    assert(got[WIDTH - 1] == (addressing == CL_ADDRESS_CLAMP ? 0 : pixels[WIDTH - 1][red]));
  }
  OK(clReleaseMemObject(from) | clReleaseMemObject(to) | clReleaseSampler(how));
}

int main(void) {
  start();
  cl_kernel kernel = kernel_of(build(from_source(SOURCE), ""), "shift");
  check(kernel, CL_RGBA, CL_ADDRESS_CLAMP);
  check(kernel, CL_BGRA, CL_ADDRESS_CLAMP);
  check(kernel, CL_RGBA, CL_ADDRESS_CLAMP_TO_EDGE);
}
