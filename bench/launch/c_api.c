// Times the C API. Each line is a name and nanoseconds; the measures take turns, so they share any noise.
#include <ncpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 501, CALLS = 5000, FEW = 10, MANY = 10000 };

void empty_subhandler(void *const *, void *) __asm__("empty.SYCLNCPU");

static const ncpu_kernel *kernel;
static ncpu_program *few, *many;
static char names[MANY][32];

static void check(ncpu_status status) {
  if (status != NCPU_SUCCESS) {
    fprintf(stderr, "%s\n", ncpu_error_message());
    exit(1);
  }
}

static void nothing(void) {}
static void (*volatile indirect)(void) = nothing;

static void launch(void) {
  static const ncpu_range one_group = {.dimensions = 1, .global_size = {64}, .local_size = {64}};
  check(ncpu_launch(kernel, NULL, 0, &one_group));
}

// The same few names in both programs, which leaves cache misses out.
static void find(const ncpu_program *program, int call) {
  const ncpu_kernel *found;
  check(ncpu_program_find(program, names[call % FEW], &found));
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e9 + time.tv_nsec;
}

#define MEASURE(name, statement)                                                                     \
  do {                                                                                               \
    double start = now();                                                                            \
    for (int call = 0; call < CALLS; ++call)                                                         \
      statement;                                                                                     \
    printf("%s %f\n", name, (now() - start) / CALLS);                                                \
  } while (0)

int main(void) {
  static ncpu_image_entry image[MANY];
  for (int i = 0; i < MANY; ++i) {
    snprintf(names[i], sizeof names[i], "_ZTS6KernelILi%05dEE", i);
    image[i] = (ncpu_image_entry){names[i], empty_subhandler};
  }
  check(ncpu_program_from_image(image, image + FEW, &few));
  check(ncpu_program_from_image(image, image + MANY, &many));
  check(ncpu_program_find(few, names[0], &kernel));

  for (int round = 0; round < ROUNDS; ++round) {
    MEASURE("indirect", indirect());
    // A launch gets the code's address from the handle as this gets its number: with one load.
    MEASURE("handle", ncpu_kernel_sub_group_size(kernel));
    MEASURE("launch", launch());
    MEASURE("few", find(few, call));
    MEASURE("many", find(many, call));
  }
}
