/* Usage: runner PLAN LIBRARY RESULTS ROUTE...
 *
 * Runs each launch of the plan by each route, on fresh buffers, and appends the buffers to RESULTS.
 * After a crash the length of that file tells which launch it was. */
#include "routes.h"

#include <dlfcn.h>
#include <ncpu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

/* Read-only, since all work-items share it. */
static Guarded place_value(const Argument *argument, size_t index, const Guarded *buffers, int misaligned,
                           void **slot) {
  Guarded block = guarded_allocate(argument->value.size + misaligned, 1, AT_END, "value", index);
  memcpy(block.data, argument->value.bytes, argument->value.size);
  for (size_t i = 0; i < argument->pointer_count; i++) {
    const PointerField *field = &argument->pointers[i];
    memcpy(block.data + field->offset, &buffers[field->buffer].data, sizeof(void *));
  }
  guarded_make_read_only(&block);
  *slot = block.data;
  return block;
}

static void run(const Launch *launch, const Route *route, void *library, FILE *results) {
  Guarded buffers[MAX_BUFFERS], values[MAX_ARGUMENTS];
  size_t value_count = 0;
  for (size_t i = 0; i < launch->buffer_count; i++) {
    buffers[i] = guarded_allocate(launch->buffers[i].size, 1, route->buffers, "buffer", i);
    memcpy(buffers[i].data, launch->buffers[i].bytes, buffers[i].size);
  }
  Call call = {.launch = launch, .library = library};
  for (size_t i = 0; i < launch->argument_count; i++) {
    const Argument *argument = &launch->arguments[i];
    if (argument->kind == NCPU_ARGUMENT_POINTER)
      call.slots[i] = buffers[argument->number].data;
    else if (argument->kind == NCPU_ARGUMENT_VALUE)
      values[value_count++] = place_value(argument, i, buffers, route->misaligns_values, &call.slots[i]);
  }

  /* Ends a kernel that never returns. It counts processor time, so a busy machine cannot trip it. */
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = launch->hang_seconds}, NULL);
  route->run(&call);

  for (size_t i = 0; i < value_count; i++)
    guarded_free(&values[i]);
  for (size_t i = 0; i < launch->buffer_count; i++) {
    fwrite(buffers[i].data, 1, buffers[i].size, results);
    guarded_free(&buffers[i]);
  }
  if (fflush(results))
    fail("cannot write the results");
}

int main(int argc, char **argv) {
  if (argc < 5)
    fail("usage: runner PLAN LIBRARY RESULTS ROUTE...");
  FILE *results = fopen(argv[3], "wb");
  if (!results)
    fail("cannot create %s", argv[3]);
  uint64_t launch_count;
  const Launch *launches = read_plan(argv[1], &launch_count);
  void *library = dlopen(argv[2], RTLD_NOW | RTLD_LOCAL);
  if (!library)
    fail("%s", dlerror());
  for (uint64_t i = 0; i < launch_count; i++)
    for (int route = 4; route < argc; route++)
      run(&launches[i], find_route(argv[route]), library, results);
  return 0;
}
