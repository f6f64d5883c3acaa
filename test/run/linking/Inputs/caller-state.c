/* Launches `special` through the runtime and through its subhandler, from a thread that flushes subnormals.
 * Prints its results, and what became of the caller's state. */
#include <errno.h>
#include <math.h>
#include <ncpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <xmmintrin.h>

void subhandler(void *const *arguments, void *state) __asm__("special.SYCLNCPU");

enum { FLUSH = 0x8040, RESULTS = 8 };

static void through_runtime(float *values) {
  const ncpu_kernel *kernel;
  ncpu_argument argument = ncpu_pointer(values);
  ncpu_range range = {.dimensions = 1, .global_size = {1}};
  if (ncpu_kernel_from_subhandler((ncpu_subhandler)subhandler, &kernel) || ncpu_launch(kernel, &argument, 1, &range))
    exit(1);
}

static void through_subhandler(float *values) {
  uint64_t state[23] = {[3] = 1, 1, 1, 1, 1, 1, [15] = 1, 1, 1};
  subhandler((void *[]){values}, state);
}

static void observe(void (*launch)(float *)) {
  float values[RESULTS] = {1e-40f, -0.5f};
  unsigned mode = _mm_getcsr();
  _mm_setcsr(mode | FLUSH);
  errno = EXDEV, signgam = 7;
  launch(values);
  int is_kept = errno == EXDEV && signgam == 7 && (_mm_getcsr() & FLUSH) == FLUSH;
  _mm_setcsr(mode);
  for (int i = 0; i < RESULTS; i++)
    printf("%.3g ", values[i]);
  puts(is_kept ? "state kept" : "state changed");
}

int main(void) {
  observe(through_runtime);
  observe(through_subhandler);
}
