// Images and samplers through the API: their commands, their queries, and the codes of bad calls.
// RUN: %opencl-cc %s -o %t && %t

#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include "Inputs/host.h"

#define AT(...) ((size_t[3]){__VA_ARGS__})
#define NO_EVENTS 0, NULL, NULL
#define SHAPE(kind, ...) (&(cl_image_desc){.image_type = CL_MEM_OBJECT_##kind, __VA_ARGS__})
#define SET(kernel, index, value) clSetKernelArg(kernel, index, sizeof value, &value)

static const cl_image_format INTS = {CL_R, CL_SIGNED_INT32}, BYTES = {CL_BGRA, CL_UNORM_INT8};

static const char SOURCE[] =
    "constant sampler_t unused = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;\n"
    "__attribute__((noinline)) int fetch(global int *p, sampler_t how) { return *p; }\n"
    "kernel void no_image(global int *p) { *p = fetch(p, unused) + 8; }\n"
    "kernel void sample(read_only image2d_t image, sampler_t how, global int *p) {\n"
    "  p[get_global_id(0)] = read_imagei(image, how, (float2)(get_global_id(0) * 0.25f, 0.75f)).x; }\n"
    "kernel void ask(read_only image3d_t a, write_only image1d_array_t b, read_only image2d_array_depth_t c, global int *p) {\n"
    "  vstore4(get_image_dim(a), 0, p); vstore2(get_image_dim(c), 2, p);\n"
    "  p[6] = get_image_array_size(b); p[7] = get_image_array_size(c); p[8] = get_image_depth(a);\n"
    "  p[9] = get_image_channel_order(a); p[10] = get_image_channel_data_type(b); p[11] = read_imagef(c, (int4)1); }\n"
    "kernel void twice(read_write image1d_buffer_t image) {\n"
    "  write_imagei(image, get_global_id(0), 2 * read_imagei(image, (int)get_global_id(0))); }\n"
    "__attribute__((intel_reqd_sub_group_size(4))) kernel void blocks(read_only image2d_t from, write_only image2d_t to) {\n"
    "  intel_sub_group_block_write2(to, (int2)0, intel_sub_group_block_read2(from, (int2)(4, 0)).yx); }\n";
static cl_program program;

static cl_mem new_image(cl_mem_flags flags, const cl_image_format *format, cl_image_desc *shape, void *host) {
  return MADE(clCreateImage(context, flags, format, shape, host, &code));
}

static void holds(cl_mem buffer, size_t size, const int *expected) {
  int got[16];
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, got, NO_EVENTS));
  assert(!memcmp(got, expected, size));
}
#define HOLDS(buffer, ...) holds(buffer, sizeof((int[]){__VA_ARGS__}), (int[]){__VA_ARGS__})

static void commands(void) {
  int host[2][3][4] = {0}, back[2][2] = {0};
  cl_mem volume = new_image(CL_MEM_USE_HOST_PTR, &INTS,
      SHAPE(IMAGE3D, .image_width = 3, .image_height = 2, .image_depth = 2, .image_row_pitch = 16, .image_slice_pitch = 48), host);
  OK(clEnqueueFillImage(queue, volume, (int[4]){7}, AT(1, 0, 1), AT(2, 2, 1), NO_EVENTS));
  OK(clEnqueueWriteImage(queue, volume, CL_TRUE, AT(0, 1, 0), AT(1, 1, 2), 0, 8, (int[]){1, -1, 2}, NO_EVENTS));
  assert(host[1][0][0] == 0 && host[1][1][2] == 7 && host[1][1][3] == 0 && host[0][1][0] == 1 && host[1][1][0] == 2);

  size_t row, slice;
  int *mapped = MADE(clEnqueueMapImage(queue, volume, CL_TRUE, CL_MAP_READ, AT(1, 1, 1), AT(1, 1, 1), &row, &slice, NO_EVENTS, &code));
  assert(mapped == &host[1][1][1] && row == 16 && slice == 48);
  OK(clEnqueueUnmapMemObject(queue, volume, mapped, NO_EVENTS));

  cl_mem plane = MADE(clCreateImage2D(context, 0, &INTS, 2, 2, 0, NULL, &code)), buffer = new_buffer(32, (int[8]){0});
  OK(clEnqueueCopyImage(queue, volume, plane, AT(0, 0, 1), AT(0), AT(2, 2, 1), NO_EVENTS));
  OK(clEnqueueCopyImageToBuffer(queue, plane, buffer, AT(0), AT(2, 2, 1), 4, NO_EVENTS));
  HOLDS(buffer, 0, 0, 7, 2, 7, 0);
  cl_mem lines = new_image(0, &INTS, SHAPE(IMAGE1D_ARRAY, .image_width = 5, .image_array_size = 3), NULL);
  OK(clEnqueueCopyBufferToImage(queue, buffer, lines, 12, AT(4, 1), AT(1, 2, 1), NO_EVENTS));
  OK(clEnqueueReadImage(queue, lines, CL_TRUE, AT(4, 1), AT(1, 2, 1), 0, 8, back, NO_EVENTS));
  assert(back[0][0] == 2 && back[0][1] == 0 && back[1][0] == 7);
  assert(ASK(size_t, clGetImageInfo, lines, CL_IMAGE_SLICE_PITCH) == 20 && ASK(size_t, clGetImageInfo, lines, CL_IMAGE_HEIGHT) == 0);

  cl_mem colours = new_image(0, &BYTES, SHAPE(IMAGE1D_BUFFER, .image_width = 2, .buffer = buffer), NULL);
  OK(clEnqueueFillImage(queue, colours, (float[]){0.5, 0, 9, -1}, AT(1), AT(1, 1, 1), NO_EVENTS));
  HOLDS(buffer, 0, 0x8000ff, 7);
  assert(ASK(cl_mem, clGetImageInfo, colours, CL_IMAGE_BUFFER) == buffer);

  EXPECT(CL_INVALID_VALUE, clEnqueueReadImage(queue, plane, CL_TRUE, AT(1), AT(2, 1, 1), 0, 0, back, NO_EVENTS));
  EXPECT(CL_INVALID_VALUE, clEnqueueReadImage(queue, plane, CL_TRUE, AT(0), AT(2, 2, 0), 0, 0, back, NO_EVENTS));
  EXPECT(CL_INVALID_VALUE, clEnqueueReadImage(queue, plane, CL_TRUE, AT(0), AT(2, 2, 1), 7, 0, back, NO_EVENTS));
  EXPECT(CL_INVALID_VALUE, clEnqueueReadImage(queue, plane, CL_TRUE, AT(0), AT(2, 2, 1), 0, 0, NULL, NO_EVENTS));
  EXPECT(CL_INVALID_VALUE, clEnqueueFillImage(queue, plane, NULL, AT(0), AT(1, 1, 1), NO_EVENTS));
  EXPECT(CL_INVALID_VALUE, clEnqueueCopyImageToBuffer(queue, plane, buffer, AT(0), AT(2, 2, 1), 20, NO_EVENTS));
  EXPECT(CL_INVALID_MEM_OBJECT, clEnqueueReadImage(queue, buffer, CL_TRUE, AT(0), AT(1, 1, 1), 0, 0, back, NO_EVENTS));
  EXPECT(CL_INVALID_MEM_OBJECT, clEnqueueReadBuffer(queue, plane, CL_TRUE, 0, 4, back, NO_EVENTS));
  EXPECT(CL_IMAGE_FORMAT_MISMATCH, clEnqueueCopyImage(queue, plane, colours, AT(0), AT(0), AT(1, 1, 1), NO_EVENTS));
  EXPECT(CL_MEM_COPY_OVERLAP, clEnqueueCopyImage(queue, volume, volume, AT(0), AT(1), AT(2, 1, 1), NO_EVENTS));
  NOT_MADE(CL_INVALID_VALUE, clEnqueueMapImage(queue, volume, CL_TRUE, CL_MAP_READ, AT(0), AT(1, 1, 1), &row, NULL, NO_EVENTS, &code));
}

static void bad_images(void) {
  char host[64];
  cl_mem buffer = MADE(clCreateBuffer(context, CL_MEM_READ_ONLY, 64, NULL, &code));
  cl_image_desc *line = SHAPE(IMAGE1D, .image_width = 4);
#define REFUSED(expected, ...) NOT_MADE(expected, clCreateImage(context, __VA_ARGS__, &code))
  REFUSED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, 0, NULL, line, NULL);
  REFUSED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, 0, &(cl_image_format){CL_BGRA, CL_FLOAT}, line, NULL);
  REFUSED(CL_IMAGE_FORMAT_NOT_SUPPORTED, 0, &(cl_image_format){CL_RGB, CL_UNORM_SHORT_565}, line, NULL);
  REFUSED(CL_IMAGE_FORMAT_NOT_SUPPORTED, 0, &(cl_image_format){CL_DEPTH, CL_FLOAT}, line, NULL);
  REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, 0, &INTS, NULL, NULL);
  REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, 0, &INTS, SHAPE(IMAGE2D, .image_width = 4), NULL);
  REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, 0, &INTS, SHAPE(IMAGE1D, .image_width = 4, .image_row_pitch = 16), NULL);
  REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, CL_MEM_USE_HOST_PTR, &INTS, SHAPE(IMAGE1D, .image_width = 4, .image_row_pitch = 12), host);
  REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, CL_MEM_USE_HOST_PTR, &INTS, SHAPE(IMAGE1D, .image_width = 4, .image_row_pitch = 18), host);
  REFUSED(CL_INVALID_IMAGE_DESCRIPTOR, 0, &INTS, SHAPE(IMAGE1D_BUFFER, .image_width = 4), NULL);
  REFUSED(CL_INVALID_IMAGE_SIZE, 0, &INTS, SHAPE(IMAGE1D, .image_width = SIZE_MAX), NULL);
  REFUSED(CL_INVALID_IMAGE_SIZE, 0, &INTS, SHAPE(IMAGE2D, .image_width = 4, .image_height = 5, .buffer = buffer), NULL);
  REFUSED(CL_INVALID_VALUE, CL_MEM_WRITE_ONLY, &INTS, SHAPE(IMAGE1D_BUFFER, .image_width = 4, .buffer = buffer), NULL);
  REFUSED(CL_INVALID_HOST_PTR, 0, &INTS, line, host);
  NOT_MADE(CL_INVALID_VALUE, clCreateSampler(context, CL_TRUE, CL_FILTER_LINEAR, CL_FILTER_LINEAR, &code));
}

static void kernels(void) {
  assert(result_of(program, "no_image") == 7);
  cl_mem out = new_buffer(64, NULL), pixels = new_buffer(32, (int[]){1, 2, 3, 4, 5, 6, 7, 8});
  cl_mem plane = new_image(CL_MEM_READ_ONLY, &INTS, SHAPE(IMAGE2D, .image_width = 4, .image_height = 2, .buffer = pixels), NULL);
  cl_sampler how = MADE(clCreateSampler(context, CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST, &code));
  cl_kernel kernel = kernel_of(program, "sample");
  assert(ASK(cl_uint, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_ACCESS_QUALIFIER) == CL_KERNEL_ARG_ACCESS_READ_ONLY);
  EXPECT(CL_INVALID_MEM_OBJECT, SET(kernel, 0, out));
  EXPECT(CL_INVALID_SAMPLER, SET(kernel, 1, out));
  EXPECT(CL_INVALID_MEM_OBJECT, SET(kernel, 2, plane));
  EXPECT(CL_INVALID_ARG_SIZE, clSetKernelArg(kernel, 1, 4, &how));
  OK(SET(kernel, 0, plane) | SET(kernel, 1, how) | SET(kernel, 2, out) | clReleaseSampler(how));
  OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, AT(7), NULL, NO_EVENTS));
  HOLDS(out, 5, 6, 7, 8, 8, 8, 7);

  cl_mem other = new_image(0, &INTS, SHAPE(IMAGE2D, .image_width = 4, .image_height = 2, .buffer = out), NULL);
  kernel = kernel_of(program, "blocks");
  EXPECT(CL_INVALID_ARG_VALUE, SET(kernel, 1, plane));
  OK(SET(kernel, 0, plane) | SET(kernel, 1, other) | clEnqueueNDRangeKernel(queue, kernel, 1, NULL, AT(4), AT(4), NO_EVENTS));
  HOLDS(out, 6, 7, 8, 8, 2, 3, 4, 4);

  cl_mem line = new_image(0, &INTS, SHAPE(IMAGE1D_BUFFER, .image_width = 3, .buffer = pixels), NULL);
  kernel = kernel_of(program, "twice");
  OK(SET(kernel, 0, line) | clEnqueueNDRangeKernel(queue, kernel, 1, NULL, AT(5), NULL, NO_EVENTS) | clReleaseMemObject(line));
  HOLDS(pixels, 2, 4, 6, 4, 5);
  EXPECT(CL_INVALID_KERNEL_ARGS, clEnqueueTask(queue, kernel, NO_EVENTS));

  cl_mem volume = new_image(0, &BYTES, SHAPE(IMAGE3D, .image_width = 2, .image_height = 3, .image_depth = 4), NULL);
  cl_mem lines = new_image(0, &INTS, SHAPE(IMAGE1D_ARRAY, .image_width = 5, .image_array_size = 6), NULL);
  cl_mem depths = new_image(0, &(cl_image_format){CL_DEPTH, CL_FLOAT},
      SHAPE(IMAGE2D_ARRAY, .image_width = 7, .image_height = 8, .image_array_size = 9), NULL);
  OK(clEnqueueFillImage(queue, depths, &(float){42}, AT(0), AT(7, 8, 9), NO_EVENTS));
  kernel = kernel_of(program, "ask");
  OK(SET(kernel, 0, volume) | SET(kernel, 1, lines) | SET(kernel, 2, depths) | SET(kernel, 3, out) | clEnqueueTask(queue, kernel, NO_EVENTS));
  HOLDS(out, 2, 3, 4, 0, 7, 8, 6, 9, 4, CL_BGRA, CL_SIGNED_INT32, 42);
}

static void edges(void) {
  // All of the last row is there, though the host's copy ends at its last pixel.
  enum { PITCH = 1 << 22 };
  cl_image_desc *padded = SHAPE(IMAGE2D, .image_width = 4, .image_height = 2, .image_row_pitch = PITCH);
  cl_mem image = new_image(CL_MEM_COPY_HOST_PTR, &BYTES, padded, calloc(1, PITCH + 16));
  size_t row;
  void *mapped = MADE(clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_WRITE, AT(0), AT(4, 2, 1), &row, NULL, NO_EVENTS, &code));
  memset(mapped, 255, 2 * row);
  OK(clEnqueueUnmapMemObject(queue, image, mapped, NO_EVENTS));

  static const char source[] = "kernel void far(read_only image2d_t image, global int *p, float x) {\n"
                               "  const sampler_t how = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;\n"
                               "  *p = read_imagef(image, how, (float2)(x, -x)).x == 1; }\n";
  cl_kernel kernel = kernel_of(build(from_source(source), ""), "far");
  cl_mem out = new_buffer(sizeof(int), NULL);
  float x = 3e38;
  OK(SET(kernel, 0, image) | SET(kernel, 1, out) | SET(kernel, 2, x) | clEnqueueTask(queue, kernel, NO_EVENTS));
  HOLDS(out, 1);

  cl_int refusal;
  assert(!clCreateImage(context, CL_MEM_USE_HOST_PTR, &BYTES, padded, clSVMAlloc(context, 0, 4096, 0), &refusal));
  assert(refusal == CL_INVALID_IMAGE_SIZE);
}

int main(void) {
  start();
  program = build(from_source(SOURCE), "-cl-std=CL3.0");
  commands();
  bad_images();
  kernels();
  edges();
}
