// Launches the kernel of histogram.hip through the C API, and checks every count.
#include <ncpu.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1000000, BINS = 100, THREADS = 256, BLOCKS = (COUNT + THREADS - 1) / THREADS };

static uint32_t values[COUNT], totals[BINS], expected[BINS];

static void require(ncpu_status status) {
  if (status != NCPU_SUCCESS) {
    fprintf(stderr, "histogram: %s\n", ncpu_error_message());
    exit(1);
  }
}

int main(void) {
  for (uint32_t i = 0; i < COUNT; i++) {
    values[i] = i * 2654435761u >> 8;
    expected[values[i] % BINS]++;
  }

  ncpu_program *program;
  const ncpu_kernel *kernel;
  require(ncpu_program_linked(&program));
  require(ncpu_program_find(program, "histogram", &kernel));

  // histogram<<<BLOCKS, THREADS, sizeof totals>>>(values, count, totals, bins)
  uint32_t count = COUNT, bins = BINS;
  ncpu_argument arguments[] = {ncpu_pointer(values), ncpu_value(&count, sizeof count), ncpu_pointer(totals),
                               ncpu_value(&bins, sizeof bins), ncpu_local(sizeof totals)};
  ncpu_range range = {.dimensions = 1, .global_size = {BLOCKS * THREADS}, .local_size = {THREADS}};
  require(ncpu_launch(kernel, arguments, 5, &range));
  ncpu_program_release(program);

  for (int bin = 0; bin < BINS; bin++) {
    if (totals[bin] != expected[bin]) {
      fprintf(stderr, "histogram: bin %d has %u, not %u\n", bin, totals[bin], expected[bin]);
      return 1;
    }
  }
  printf("histogram: %d values in %d bins, all counts correct\n", COUNT, BINS);
  return 0;
}
