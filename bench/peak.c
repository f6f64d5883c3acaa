// Prints this machine's peak rates on THREADS threads: single-precision flops per second, and bytes
// per second in a triad, with ordinary or streaming stores, whichever is faster.
#include "team.h"

// Enough independent chains to fill the FMA pipes, and few enough for 16 registers.
enum { CHAINS = 12, FMA_STEPS = 4000000 };
enum { ARRAY_BYTES = 96 << 20, ARRAY_VECTORS = ARRAY_BYTES / VECTOR_BYTES };
// Arrays whose elements line up compete for the same cache sets and memory banks.
enum { GAP_BYTES = 37 * 4096 + 21 * 64 };

static vector *a, *b, *c;
static volatile float factor = 0.5f;
static _Thread_local volatile vector sink;

static void multiply_add(size_t first, size_t end) {
  (void)first, (void)end;
  vector chains[CHAINS], scale = factor - (vector){0};
  for (int chain = 0; chain < CHAINS; chain++)
    chains[chain] = scale + (float)chain;
  for (int step = 0; step < FMA_STEPS; step++)
#pragma unroll
    for (int chain = 0; chain < CHAINS; chain++)
      chains[chain] = chains[chain] * scale + scale;
  for (int chain = 0; chain < CHAINS; chain++)
    sink = chains[chain];
}

static void fill(size_t first, size_t end) {
  for (size_t i = first; i < end; i++)
    a[i] = b[i] = c[i] = factor - (vector){0};
}

static void triad(size_t first, size_t end) {
  vector *out = a, *left = b, *right = c;
  for (size_t i = first; i < end; i++)
    out[i] = left[i] + 3 * right[i];
}

static void streaming_triad(size_t first, size_t end) {
  vector *out = a, *left = b, *right = c;
  for (size_t i = first; i < end; i++)
    __builtin_nontemporal_store(left[i] + 3 * right[i], &out[i]);
}

static void prepare(void) {
  a = allocate(3 * (size_t)(ARRAY_BYTES + GAP_BYTES));
  b = a + ARRAY_VECTORS + GAP_BYTES / VECTOR_BYTES;
  c = b + ARRAY_VECTORS + GAP_BYTES / VECTOR_BYTES;
}

static void measure(long thread) {
  best_seconds(fill, ARRAY_VECTORS, thread);
  double arithmetic = best_seconds(multiply_add, 0, thread);
  double cached = best_seconds(triad, ARRAY_VECTORS, thread), streamed = best_seconds(streaming_triad, ARRAY_VECTORS, thread);
  double flops = 2.0 * (VECTOR_BYTES / sizeof(float)) * CHAINS * FMA_STEPS * threads;
  if (thread == 0)
    printf("%g %g\n", flops / arithmetic, 3.0 * ARRAY_BYTES / (cached < streamed ? cached : streamed));
}
