#include <assert.h>
#include <math.h>
#include <ncpu.h>

enum { COUNT = 100000, SPECIAL = 4 };

/* Some are subnormal. */
static float ordinary(int index) { return ldexpf(1 + index / (float)COUNT, index % 275 - 149); }

int main(void) {
  static float data[COUNT] = {0, INFINITY, -1, NAN};
  for (int i = SPECIAL; i < COUNT; i++)
    data[i] = ordinary(i);

  ncpu_program *program;
  const ncpu_kernel *kernel;
  ncpu_argument argument = ncpu_pointer(data);
  ncpu_range range = {.dimensions = 1, .global_size = {COUNT}};
  if (ncpu_program_linked(&program) || ncpu_program_find(program, "roots", &kernel) ||
      ncpu_launch(kernel, &argument, 1, &range))
    return 1;

  assert(data[0] == INFINITY && data[1] == 0 && isnan(data[2]) && isnan(data[3]));
  for (int i = SPECIAL; i < COUNT; i++)
    assert(fabs(data[i] * sqrt(ordinary(i)) - 1) < 0x1p-21);
}
