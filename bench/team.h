// Times work on the threads that a program's one argument asks for. The program defines `prepare` and `measure`.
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

enum { TRIALS = 12 };

static long threads;
static pthread_barrier_t barrier;

static void prepare(void);
// Each thread calls it.
static void measure(long thread);

static void *allocate(size_t bytes) {
  void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    perror("mmap"), exit(1);
  madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

// The time in which all threads together do `count` parts of `work`, at best. Each thread must call this.
static double best_seconds(void (*work)(size_t first, size_t end), size_t count, long thread) {
  double best = 1e9;
  for (int trial = 0; trial < TRIALS; trial++) {
    // Read ahead of the barrier: a thread that wakes late would miss the others' head start.
    double start = now();
    pthread_barrier_wait(&barrier);
    work(count * thread / threads, count * (thread + 1) / threads);
    pthread_barrier_wait(&barrier);
    double seconds = now() - start;
    best = seconds < best ? seconds : best;
  }
  return best;
}

static void *run_thread(void *number) {
  measure((long)number);
  return NULL;
}

int main(int argc, char **argv) {
  threads = argc == 2 ? atol(argv[1]) : 0;
  if (threads < 1) {
    fprintf(stderr, "usage: %s THREADS\n", argv[0]);
    return 1;
  }
  prepare();
  pthread_barrier_init(&barrier, NULL, threads);
  for (long thread = 1; thread < threads; thread++) {
    pthread_t id;
    if (pthread_create(&id, NULL, run_thread, (void *)thread) != 0) {
      fputs("cannot start a thread\n", stderr);
      return 1;
    }
    pthread_detach(id);
  }
  measure(0);
  return 0;
}
