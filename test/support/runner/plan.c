/* A plan is a sequence of 64-bit words. A blob is its size, then its bytes padded to a word. */
#include "plan.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const uint64_t *cursor;

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  _Exit(1);
}

static const void *take(uint64_t bytes) {
  const void *start = cursor;
  cursor += (bytes + 7) / 8;
  return start;
}

static uint64_t take_word(void) { return *cursor++; }

static Blob take_blob(void) {
  uint64_t size = take_word();
  return (Blob){size, take(size)};
}

static void take_argument(Argument *argument) {
  argument->kind = take_word();
  argument->number = take_word();
  argument->value = take_blob();
  argument->pointer_count = take_word();
  argument->pointers = take(argument->pointer_count * sizeof(PointerField));
}

static void take_launch(Launch *launch) {
  launch->kernel = take_blob().bytes;
  launch->range = *(const Range *)take(sizeof(Range));
  launch->in_linear_order = take_word();
  launch->on_one_thread = take_word();
  launch->hang_seconds = take_word();
  launch->buffer_count = take_word();
  launch->argument_count = take_word();
  if (launch->buffer_count > MAX_BUFFERS || launch->argument_count > MAX_ARGUMENTS)
    fail("%s has too many arguments for the runner", launch->kernel);
  for (uint64_t i = 0; i < launch->buffer_count; i++)
    launch->buffers[i] = take_blob();
  for (uint64_t i = 0; i < launch->argument_count; i++)
    take_argument(&launch->arguments[i]);
}

const Launch *read_plan(const char *path, uint64_t *count) {
  struct stat status;
  int file = open(path, O_RDONLY);
  if (file < 0 || fstat(file, &status))
    fail("cannot open %s", path);
  cursor = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  if (cursor == MAP_FAILED)
    fail("cannot map %s", path);
  close(file);

  *count = take_word();
  Launch *launches = calloc(*count, sizeof(Launch));
  for (uint64_t i = 0; i < *count; i++)
    take_launch(&launches[i]);
  return launches;
}
