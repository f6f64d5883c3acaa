// launch KERNEL ITEMS: runs a linked kernel that has no parameters.

#include <ncpu.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  ncpu_program *program;
  const ncpu_kernel *kernel;
  ncpu_range range = {.dimensions = 1, .global_size = {strtoul(argv[2], NULL, 10)}};
  if (ncpu_program_linked(&program) || ncpu_program_find(program, argv[1], &kernel) ||
      ncpu_launch(kernel, NULL, 0, &range)) {
    fprintf(stderr, "%s\n", ncpu_error_message());
    return 1;
  }
  return 0;
}
