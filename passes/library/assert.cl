// A failed assertion: says where, then aborts the process.

__attribute__((noreturn)) void abort(void);

static __attribute__((noinline, cold, noreturn)) void report_and_abort(
    char *expression, char *file, int line, char *function, ulong x, ulong y, ulong z) {
  fflush(stdout);
  fprintf(stderr, "%s:%d: %s: global id [%lu, %lu, %lu]: assertion `%s` failed\n", file, line, function,
          x, y, z, expression);
  abort();
}

// The local id is left out: to read it would tie an otherwise free kernel to its groups.
ROUTINE void __ncpu_assert_fail(void *expression, void *file, int line, void *function) {
  report_and_abort(expression, file, line, function, get_global_id(0), get_global_id(1), get_global_id(2));
}

// DPC++'s device library adds the global and the local id.
ROUTINE void __ncpu_assert_fail(void *expression, void *file, int line, void *function, long x, long y,
                                long z, long local_x, long local_y, long local_z) {
  report_and_abort(expression, file, line, function, x, y, z);
}

// The order of arguments of libstdc++'s assertions.
ROUTINE void __ncpu_assert_fail(void *file, int line, void *function, void *expression) {
  __ncpu_assert_fail(expression, file, line, function);
}

// DPC++'s fallback asks after each kernel whether an assertion failed. Ours would have ended the process.
ROUTINE void __ncpu_assert_read(void *report) { *(int *)report = 0; }
