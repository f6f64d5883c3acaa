/* Lists the linked kernels, runs `fill` if there is one, and calls the host's own `scale`. */
#include <ncpu.h>
#include <stdio.h>

/* The device code has a function of this name too, with another body. */
__attribute__((weak, noinline)) int scale(int x) { return x * 1000; }

int main(void) {
  ncpu_program *program;
  if (ncpu_program_linked(&program))
    return puts(ncpu_error_message()), 1;
  size_t count = 0;
  while (ncpu_program_kernel_name(program, count))
    count++;
  printf("kernels: %zu\n", count);

  const ncpu_kernel *kernel;
  int out[4] = {0};
  ncpu_argument argument = ncpu_pointer(out);
  ncpu_range range = {.dimensions = 1, .global_size = {4}};
  if (count && (ncpu_program_find(program, "fill", &kernel) || ncpu_launch(kernel, &argument, 1, &range)))
    return puts(ncpu_error_message()), 1;
  printf("device: %d %d %d %d\n", out[0], out[1], out[2], out[3]);
  printf("host: %d\n", scale(2));
  ncpu_program_release(program);
  return 0;
}
