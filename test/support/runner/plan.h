/* The launches to run, as harness/plan.py writes them. */
#ifndef PLAN_H
#define PLAN_H

#include <stddef.h>
#include <stdint.h>

enum { MAX_ARGUMENTS = 64, MAX_BUFFERS = 48 };

typedef struct {
  uint64_t size;
  const char *bytes;
} Blob;

/* A pointer to a buffer, inside a struct that is passed by value. */
typedef struct {
  uint64_t offset, buffer;
} PointerField;

typedef struct {
  uint64_t kind;   /* an ncpu_argument_kind */
  uint64_t number; /* a pointer's buffer, or the bytes of a local argument */
  Blob value;
  uint64_t pointer_count;
  const PointerField *pointers;
} Argument;

typedef struct {
  uint64_t dimensions;
  uint64_t global_size[3], local_size[3], global_offset[3];
  uint64_t has_local_size; /* if not, local_size is all 1 */
} Range;

typedef struct {
  const char *kernel;
  Range range;
  uint64_t in_linear_order, on_one_thread, hang_seconds;
  uint64_t buffer_count, argument_count;
  Blob buffers[MAX_BUFFERS];
  Argument arguments[MAX_ARGUMENTS];
} Launch;

/* Returns the file's launches, which stay valid for good. */
const Launch *read_plan(const char *path, uint64_t *count);

/* Prints the message and exits with 1. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
