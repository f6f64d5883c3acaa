// Prints the worst error in ULP of each function of sweep.cl, and fails if one is past its bound.
//
//   sweep STEP LIBRARY [FUNCTION...]

#include <ncpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 4096 };

// Gives 1 if the function is past its bound.
static int sweep(ncpu_program *program, unsigned step, const char *name, const char *shape, double bound) {
  // The gamma functions are glibc's.
  if (strcmp(shape, "UNARY") != 0 || strstr(name, "gamma")) return 0;
  static float errors[ITEMS];
  char symbol[64];
  snprintf(symbol, sizeof symbol, "%s_float", name);
  const ncpu_kernel *kernel;
  ncpu_argument arguments[] = {ncpu_pointer(errors), ncpu_value(&step, sizeof step)};
  ncpu_range range = {.dimensions = 1, .global_size = {ITEMS}};
  if (ncpu_program_find(program, symbol, &kernel) || ncpu_launch(kernel, arguments, 2, &range)) {
    fprintf(stderr, "%s\n", ncpu_error_message());
    exit(2);
  }
  float worst = 0;
  for (int i = 0; i < ITEMS; i++) worst = errors[i] > worst ? errors[i] : worst;
  printf("| `%s` | %.2f | %g |\n", name, worst, bound);
  return worst > bound;
}

// `names` ends with a null pointer. If it is empty, all are wanted.
static int is_wanted(const char *name, char **names) {
  for (char **each = names; *each; each++)
    if (strcmp(*each, name) == 0) return 1;
  return !*names;
}

int main(int argc, char **argv) {
  ncpu_program *program;
  if (argc < 3 || ncpu_program_load(argv[2], &program)) return 2;
  int failures = 0;
#define FUNCTION(name, shape, of_half, of_float, of_double)                                        \
  if (is_wanted(#name, argv + 3)) failures += sweep(program, atoi(argv[1]), #name, #shape, of_float);
#define APPROXIMATION(...)
#define LOOSE 16
#include "functions.def"
  printf("%d past their bounds\n", failures);
  return failures != 0;
}
