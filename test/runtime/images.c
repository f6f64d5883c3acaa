// A kernel from ncpu-clc takes images and a sampler through the C API.
// REQUIRES: native
// RUN: cp %s %t.cl && %stage/bin/ncpu-clc %t.cl -o %t.o && %cc %ncpu-cflags %s %t.o %ncpu-libs -o %t && %t

#ifdef __OPENCL_C_VERSION__

kernel void halve(read_only image2d_t from, sampler_t how, write_only image2d_t to) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, at, read_imagef(from, how, convert_float2(2 * at + 1)));
}

#else

#include <assert.h>
#include <ncpu.h>
#include <string.h>

_Static_assert(sizeof(ncpu_image) == 56, "stored objects take this many bytes");

int main(void) {
  float large[2][5] = {{0, 0.25, 1, 1, -9}, {0.25, 0.5, 1, 0, -9}};
  unsigned char small[2][4] = {0};
  ncpu_image from, to;
  assert(!ncpu_image_describe(large, NCPU_ORDER_R, NCPU_CHANNEL_FLOAT, (size_t[]){4, 2, 1}, sizeof *large, 0, &from));
  assert(!ncpu_image_describe(small, NCPU_ORDER_BGRA, NCPU_CHANNEL_UNORM8, (size_t[]){2, 1, 1}, 0, 0, &to));
  assert(to.pixels == small && to.row_pitch == 8 && to.size[0] == 2 && to.version == 0);

  ncpu_program *program;
  const ncpu_kernel *kernel;
  ncpu_sampler how = NCPU_SAMPLER_CLAMP_TO_EDGE | NCPU_SAMPLER_LINEAR;
  ncpu_argument arguments[] = {ncpu_value(&from, sizeof from), ncpu_value(&how, sizeof how), ncpu_value(&to, sizeof to)};
  assert(!ncpu_program_linked(&program) && !ncpu_program_find(program, "halve", &kernel));
  assert(!ncpu_launch(kernel, arguments, 3, &(ncpu_range){.dimensions = 2, .global_size = {2, 1}}));
  assert(!memcmp(small, (unsigned char[]){0, 0, 64, 255, 0, 0, 191, 255}, sizeof small));

  size_t size[] = {4, 2, 1};
  assert(ncpu_image_describe(large, NCPU_ORDER_BGRA, NCPU_CHANNEL_FLOAT, size, 0, 0, &from) == NCPU_ERROR_INVALID_VALUE);
  assert(ncpu_image_describe(large, NCPU_ORDER_R, NCPU_CHANNEL_FLOAT, size, 15, 0, &from) == NCPU_ERROR_INVALID_VALUE);
  assert(strstr(ncpu_error_message(), "pitches of 15"));
  assert(ncpu_image_describe(NULL, NCPU_ORDER_R, NCPU_CHANNEL_FLOAT, size, 0, 0, &from) == NCPU_ERROR_INVALID_VALUE);
}

#endif
