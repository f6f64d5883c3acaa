// Prints the worst error in ULP of each math function, and fails if one is past its bound.
//
//   measure SAMPLES ALIKE LIBRARY...
//
// Each library holds kernels.cl, lowered in its own way, and has a number in each cell of the table.
// The first ALIKE are for one processor, and must give the same bits.
// The columns are half, float and double, and the bound is in brackets.

#define _GNU_SOURCE
#include <ncpu.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reference.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define LOOSE 16
#ifdef FINITE_MATH
enum { IS_FINITE_MATH = true };
#else
enum { IS_FINITE_MATH = false };
#endif
enum { MAX_LIBRARIES = 8, BATCH = 1 << 14 };

typedef enum { UNARY, BINARY, WITH_INTEGER, WITH_COSINE, WITH_SIGN } Shape;

typedef struct {
  const char *name;
  Shape shape;
  real (*exact)(real, real);
  // 0 for a type that the function lacks.
  double bounds[3];
  // An approximation promises nothing for zeros, subnormals, infinities and NaN.
  bool is_approximation;
} Function;

static const Function FUNCTIONS[] = {
#define FUNCTION(name, shape, ...) {#name, shape, exact_##name, {__VA_ARGS__}, false},
#define APPROXIMATION(name, shape, exact) {#name, shape, exact_##exact, {0, 8192, 0}, true},
#define FAST(name, shape, of_float, of_double, finite_float, finite_double)                        \
  {#name, shape, exact_##name, {0, IS_FINITE_MATH ? finite_float : of_float, IS_FINITE_MATH ? finite_double : of_double}, false},
#ifdef FAST_MATH
#include "fast.def"
#else
#include "functions.def"
#endif
};

typedef struct {
  const char *name;
  int precision, highest_exponent;
} Format;

static const Format FORMATS[] = {{"half", 11, 15}, {"float", 24, 127}, {"double", 53, 1023}};

static real ulp(const Format *format, real x) {
  int lowest = 1 - format->highest_exponent, exponent = x == 0 ? lowest : ilogbl(x);
  return ldexpl(1, (exponent < lowest ? lowest : exponent) + 1 - format->precision);
}

static double rounded(const Format *format, real x) {
  if (!isfinite(x)) return x;
  real near = rintl(x / ulp(format, x)) * ulp(format, x);
  return fabsl(near) >= ldexpl(2, format->highest_exponent) ? copysign(INFINITY, x) : near;
}

static bool is_normal(const Format *format, real x) {
  return isfinite(x) && x != 0 && abs(ilogbl(x)) < format->highest_exponent - 1;
}

static double edge(const Format *format, size_t index) {
  real tiny = ulp(format, 0), normal = ldexpl(1, 1 - format->highest_exponent);
  real huge = ldexpl(2, format->highest_exponent) - ulp(format, ldexpl(1, format->highest_exponent));
  real whole = ldexpl(1, format->precision - 1), logarithm = logl(huge);
  const real sizes[] = {0,   tiny, normal - tiny, normal, 0.25, 0.5,       1 - ulp(format, 0.5), 1,
                        1.5, 2,    2.5,           3,      10,   M_PIl / 2, 1 + ulp(format, 1),   M_PIl,
                        logarithm, logarithm + 0.5, -logl(tiny), whole - 0.5, whole + 1, huge, INFINITY, NAN};
  return rounded(format, (index & 1 ? -1 : 1) * sizes[index / 2 % COUNT(sizes)]);
}
enum { EDGES = 48 };

// A quarter have any exponent; the rest lie where most functions are neither flat nor infinite.
static double sample(const Format *format) {
  int reach = format->highest_exponent + format->precision;
  int exponent = lrand48() % 4 ? lrand48() % 12 - 3 : lrand48() % (2 * reach) - reach;
  return rounded(format, ldexpl(2 * (drand48() + drand48() * 0x1p-48L) - 1, exponent));
}

static _Alignas(16) double xs[BATCH], ys[BATCH], results[BATCH], first_results[BATCH];
static int alike;
static real exact[BATCH];

static void choose_inputs(const Function *function, const Format *format, bool with_edges) {
  static const int INTEGERS[] = {0, 1, -1, 2, -2, 3, -3, 7, 100, -101, 0x1000001, 0x7fffffff, -0x7fffffff - 1};
  for (size_t i = 0; i < BATCH; i++) {
    bool is_edge = with_edges && i < EDGES * EDGES;
    xs[i] = is_edge ? edge(format, i) : sample(format);
    if (function->shape == WITH_INTEGER) {
      ys[i] = is_edge || i % 2 ? INTEGERS[i / EDGES % COUNT(INTEGERS)] : lrand48() % 41 - 20;
    } else if (function->shape == BINARY) {
      ys[i] = is_edge ? edge(format, i / EDGES) : sample(format);
      // A power errs most where the logarithm is small and the result is near an end of the range.
      if (!is_edge && i % 4 == 0 && strstr(function->name, "pow") == function->name) {
        xs[i] = rounded(format, 0.7 + 0.7 * (drand48() + drand48() * 0x1p-48L));
        ys[i] = rounded(format, (2 * drand48() - 1) * format->highest_exponent / log2(xs[i]));
      }
    } else {
      ys[i] = i / EDGES % 2;
    }
    exact[i] = function->exact(xs[i], ys[i]);
    if (IS_FINITE_MATH && !(isfinite(xs[i]) && isfinite(ys[i]) && isfinite(rounded(format, exact[i])))) {
      xs[i] = ys[i] = 1;
      exact[i] = function->exact(1, 1);
    }
  }
}

static double error_of(const Function *function, const Format *format, size_t i) {
  double found = results[i], nearest = rounded(format, exact[i]);
  bool is_ordinary = is_normal(format, xs[i]) && is_normal(format, exact[i]) &&
                     (function->shape != BINARY || is_normal(format, ys[i]));
  if (function->is_approximation && !is_ordinary) return 0;
  if (isnan(found) || isnan(nearest)) return isnan(found) && isnan(nearest) ? 0 : INFINITY;
  if (exact[i] == 0 || (found == 0 && nearest == 0)) {
    if (found != 0 || !signbit(found) != !signbit(nearest)) return INFINITY;
  }
  if (isinf(found) && found == nearest) return 0;
  // Overflow counts as the step past the largest number.
  real value = isinf(found) ? copysignl(ldexpl(2, format->highest_exponent), found) : found;
  return isinf(exact[i]) ? INFINITY : fabsl(value - exact[i]) / ulp(format, exact[i]);
}

static void launch(ncpu_program *program, const Function *function, const Format *format, int length) {
  char name[64];
  snprintf(name, sizeof name, "%s_%s%s", function->name, format->name, length == 2 ? "2" : "");
  const ncpu_kernel *kernel;
  ncpu_argument arguments[] = {ncpu_pointer(results), ncpu_pointer(xs), ncpu_pointer(ys)};
  ncpu_range range = {.dimensions = 1, .global_size = {BATCH / length}};
  for (size_t i = 0; i < BATCH; i++) results[i] = 77;
  if (ncpu_program_find(program, name, &kernel) || ncpu_launch(kernel, arguments, 3, &range)) {
    fprintf(stderr, "%s\n", ncpu_error_message());
    exit(2);
  }
}

// Prints the worst error of each library, and gives the number that are past the bound.
static int measure(const Function *function, size_t type, long samples, ncpu_program **programs, int count) {
  const Format *format = &FORMATS[type];
  struct { double error, x, y, found; } worst[MAX_LIBRARIES] = {0};
  for (long done = 0; done < samples; done += BATCH) {
    choose_inputs(function, format, done == 0);
    for (int run = 0; run < (done == 0 ? 2 * count : count); run++) {
      int library = run % count;
      launch(programs[library], function, format, 1 + run / count);
      for (size_t i = 0; i < BATCH; i++) {
        double error = error_of(function, format, i);
        if (run == 0) first_results[i] = results[i];
        if (library < alike && !isnan(results[i]) && memcmp(&results[i], &first_results[i], sizeof *results)) error = INFINITY;
        if (error > worst[library].error) worst[library] = (typeof(*worst)){error, xs[i], ys[i], results[i]};
      }
    }
  }
  int failures = 0;
  for (int library = 0; library < count; library++) {
    typeof(*worst) cell = worst[library];
    printf("%s %.2f", library == 0 ? "" : " /", cell.error);
    if (cell.error > function->bounds[type]) {
      fprintf(stderr, "library %d: %s(%s %a, %a) gave %a, not %La\n", library + 1, function->name, format->name,
              cell.x, cell.y, cell.found, function->exact(cell.x, cell.y));
      failures++;
    }
  }
  return failures;
}

int main(int argc, char **argv) {
  ncpu_program *programs[MAX_LIBRARIES];
  int count = argc - 3, failures = 0;
  if (count < 1 || count > MAX_LIBRARIES) return 2;
  alike = atoi(argv[2]);
  for (int library = 0; library < count; library++) {
    if (ncpu_program_load(argv[3 + library], &programs[library])) {
      fprintf(stderr, "%s\n", ncpu_error_message());
      return 2;
    }
  }
  for (const Function *function = FUNCTIONS; function < FUNCTIONS + COUNT(FUNCTIONS); function++) {
    printf("| `%s` |", function->name);
    for (size_t type = 0; type < COUNT(FORMATS); type++) {
      if (function->bounds[type] != 0) {
        failures += measure(function, type, atol(argv[1]), programs, count);
        printf(" (%g)", function->bounds[type]);
      }
      printf(" |");
    }
    printf("\n");
  }
  printf("%d past their bounds\n", failures);
  return failures != 0;
}
