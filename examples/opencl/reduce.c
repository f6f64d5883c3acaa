// Launches the kernel of reduce.cl through the C API, checks every sum and prints the time.
#include <ncpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { GROUP_SIZE = 256, GROUPS = 65536, COUNT = GROUPS * GROUP_SIZE };

static uint32_t values[COUNT], sums[GROUPS];

static void require(ncpu_status status) {
  if (status != NCPU_SUCCESS) {
    fprintf(stderr, "reduce: %s\n", ncpu_error_message());
    exit(1);
  }
}

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int main(void) {
  for (uint32_t i = 0; i < COUNT; i++)
    values[i] = i * 2654435761u >> 16;

  ncpu_program *program;
  const ncpu_kernel *kernel;
  require(ncpu_program_linked(&program));
  require(ncpu_program_find(program, "reduce", &kernel));

  ncpu_argument arguments[] = {ncpu_pointer(values), ncpu_pointer(sums),
                               ncpu_local(GROUP_SIZE * sizeof(uint32_t))};
  ncpu_range range = {.dimensions = 1, .global_size = {COUNT}, .local_size = {GROUP_SIZE}};
  double start = milliseconds();
  require(ncpu_launch(kernel, arguments, 3, &range));
  double elapsed = milliseconds() - start;
  ncpu_program_release(program);

  for (size_t group = 0; group < GROUPS; group++) {
    uint32_t expected = 0;
    for (size_t item = 0; item < GROUP_SIZE; item++)
      expected += values[group * GROUP_SIZE + item];
    if (sums[group] != expected) {
      fprintf(stderr, "reduce: group %zu gave %u, not %u\n", group, sums[group], expected);
      return 1;
    }
  }
  printf("reduce: %d values in %d work-groups on %zu threads: %.2f ms, all sums correct\n", COUNT, GROUPS,
         ncpu_thread_count(), elapsed);
  return 0;
}
