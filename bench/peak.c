// Prints this machine's peak rates on THREADS threads: single-precision flops per second, and bytes
// per second in a triad, with ordinary or streaming stores, whichever is faster.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

typedef float vector __attribute__((vector_size(VECTOR_BYTES)));

// Enough independent chains to fill the FMA pipes, and few enough for 16 registers.
enum { CHAINS = 12, FMA_STEPS = 4000000, TRIALS = 12 };
enum { ARRAY_BYTES = 96 << 20, ARRAY_VECTORS = ARRAY_BYTES / VECTOR_BYTES };
// Arrays whose elements line up compete for the same cache sets and memory banks.
enum { GAP_BYTES = 37 * 4096 + 21 * 64 };

static long threads;
static pthread_barrier_t barrier;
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

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

// The time in which all threads together do `work`, at best. Each thread must call this.
static double best_seconds(void (*work)(size_t, size_t), long thread) {
  double best = 1e9;
  for (int trial = 0; trial < TRIALS; trial++) {
    // Read ahead of the barrier: a thread that wakes late would miss the others' head start.
    double start = now();
    pthread_barrier_wait(&barrier);
    work(ARRAY_VECTORS * thread / threads, ARRAY_VECTORS * (thread + 1) / threads);
    pthread_barrier_wait(&barrier);
    double seconds = now() - start;
    best = seconds < best ? seconds : best;
  }
  return best;
}

static void *measure(void *number) {
  long thread = (long)number;
  best_seconds(fill, thread);
  double arithmetic = best_seconds(multiply_add, thread);
  double cached = best_seconds(triad, thread), streamed = best_seconds(streaming_triad, thread);
  double flops = 2.0 * (VECTOR_BYTES / sizeof(float)) * CHAINS * FMA_STEPS * threads;
  if (thread == 0)
    printf("%g %g\n", flops / arithmetic, 3.0 * ARRAY_BYTES / (cached < streamed ? cached : streamed));
  return NULL;
}

int main(int argc, char **argv) {
  threads = argc == 2 ? atol(argv[1]) : 0;
  if (threads < 1) {
    fputs("usage: peak THREADS\n", stderr);
    return 1;
  }
  size_t bytes = 3 * (size_t)(ARRAY_BYTES + GAP_BYTES);
  a = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (a == MAP_FAILED) {
    perror("peak");
    return 1;
  }
  madvise(a, bytes, MADV_HUGEPAGE);
  b = a + ARRAY_VECTORS + GAP_BYTES / VECTOR_BYTES;
  c = b + ARRAY_VECTORS + GAP_BYTES / VECTOR_BYTES;
  pthread_barrier_init(&barrier, NULL, threads);
  for (long thread = 1; thread < threads; thread++) {
    pthread_t id;
    if (pthread_create(&id, NULL, measure, (void *)thread) != 0) {
      fputs("peak: cannot start a thread\n", stderr);
      return 1;
    }
    pthread_detach(id);
  }
  measure(0);
  return 0;
}
