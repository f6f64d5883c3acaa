// Three kernels of the classic suite at the same sizes, tiled by hand. Each line is a name and the seconds of a run.
#include <math.h>
#include <string.h>

#include "team.h"

typedef float loose_vector __attribute__((vector_size(VECTOR_BYTES), aligned(4)));
enum { LANES = VECTOR_BYTES / sizeof(float), ELEMENTS = 3000 * 2500 };

static float *left, *right, *out;

static void require_near(double found, double expected) {
  if (!(fabs(found - expected) <= 1e-3))
    fprintf(stderr, "%g is not %g\n", found, expected), exit(1);
}

// A block of sums fills the registers, and a panel of the right matrix is packed so that it is read in order.
enum { ROWS = 750, COLUMNS = 1000, DEPTH = 600, BLOCK_ROWS = 6, BLOCK_VECTORS = LANES == 16 ? 4 : 2 };
enum { PANEL_COLUMNS = BLOCK_VECTORS * LANES, PANELS = (COLUMNS + PANEL_COLUMNS - 1) / PANEL_COLUMNS };

static void multiply(size_t first, size_t end) {
  vector panel[DEPTH][BLOCK_VECTORS];
  for (size_t number = first; number < end; number++) {
    // The last panel moves back, and so has whole vectors.
    size_t column = number + 1 < PANELS ? number * PANEL_COLUMNS : COLUMNS - PANEL_COLUMNS;
    for (size_t k = 0; k < DEPTH; k++)
      memcpy(panel[k], right + k * COLUMNS + column, sizeof panel[k]);
    for (size_t row = 0; row < ROWS; row += BLOCK_ROWS) {
      vector sums[BLOCK_ROWS][BLOCK_VECTORS] = {0};
      for (size_t k = 0; k < DEPTH; k++)
#pragma unroll
        for (size_t y = 0; y < BLOCK_ROWS; y++)
#pragma unroll
          for (size_t x = 0; x < BLOCK_VECTORS; x++)
            sums[y][x] += left[(row + y) * DEPTH + k] * panel[k][x];
#pragma unroll
      for (size_t y = 0; y < BLOCK_ROWS; y++)
#pragma unroll
        for (size_t x = 0; x < BLOCK_VECTORS; x++)
          ((loose_vector *)(out + (row + y) * COLUMNS + column))[x] = sums[y][x];
    }
  }
}

static void check_product(void) {
  double sum = 0;
  for (size_t k = 0; k < DEPTH; k++)
    sum += left[(ROWS - 1) * DEPTH + k] * right[k * COLUMNS + COLUMNS - 1];
  require_near(out[ROWS * COLUMNS - 1], sum);
}

// Blocks of 4 x 4 are turned in registers, within strips whose lines stay in the cache.
enum { HEIGHT = 3000, WIDTH = 2500, STRIP_ROWS = 40 };
typedef float quad __attribute__((ext_vector_type(4), aligned(4)));

static void transpose(size_t first, size_t end) {
  for (size_t top = first * STRIP_ROWS; top < end * STRIP_ROWS; top += STRIP_ROWS)
    for (size_t x = 0; x < WIDTH; x += 4)
      for (size_t y = top; y < top + STRIP_ROWS; y += 4) {
        quad rows[4];
        for (size_t i = 0; i < 4; i++)
          rows[i] = *(quad *)(left + (y + i) * WIDTH + x);
        for (size_t i = 0; i < 4; i++)
          *(quad *)(out + (x + i) * HEIGHT + y) = (quad){rows[0][i], rows[1][i], rows[2][i], rows[3][i]};
      }
}

static void check_transposition(void) { require_near(out[ELEMENTS - HEIGHT + 1], left[2 * WIDTH - 1]); }

enum { SIDE = 2050 };

static void smooth(size_t first, size_t end) {
  for (size_t y = first; y < end; y++) {
    const float *restrict from = left + y * SIDE;
    float *restrict to = out + y * SIDE;
    if (y == 0 || y == SIDE - 1) {
      memcpy(to, from, SIDE * sizeof *to);
      continue;
    }
    to[0] = from[0], to[SIDE - 1] = from[SIDE - 1];
    for (long x = 1; x < SIDE - 1; x++)
      to[x] = 0.2f * (from[x] + from[x - 1] + from[x + 1] + from[x - SIDE] + from[x + SIDE]);
  }
}

static void check_smoothing(void) {
  require_near(5 * out[SIDE + 1], left[1] + left[SIDE] + left[SIDE + 1] + left[SIDE + 2] + left[2 * SIDE + 1]);
}

static void prepare(void) {
  left = allocate(ELEMENTS * sizeof *left), right = allocate(ELEMENTS * sizeof *right);
  // Arrays whose elements line up compete for the same cache sets.
  out = (float *)allocate((ELEMENTS + 1056) * sizeof *out) + 1056;
  for (size_t i = 0; i < ELEMENTS; i++)
    left[i] = drand48() - 0.5, right[i] = drand48() - 0.5;
}

static void report(const char *name, void (*work)(size_t, size_t), size_t count, void (*check)(void), long thread) {
  double seconds = best_seconds(work, count, thread);
  if (thread == 0)
    check(), printf("%s %g\n", name, seconds);
}

static void measure(long thread) {
  report("matmul-naive", multiply, PANELS, check_product, thread);
  report("transpose", transpose, HEIGHT / STRIP_ROWS, check_transposition, thread);
  report("stencil", smooth, SIDE, check_smoothing, thread);
}
