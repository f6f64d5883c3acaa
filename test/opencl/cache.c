// What the cache has needs no process. A source that includes files is found there until they change.
// RUN: rm -rf %t && mkdir -p %t/early %t/late && cd %t && %opencl-cc %s -o program
// DEFINE: %{run} = env NCPU_CACHE_SIZE= NCPU_CACHE_DIR=%t/cache ./program

// RUN: echo '#define VALUE 5' > late/value.h
// RUN: %{run} first | grep -x '5, and some process ran'
// RUN: %{run} first | grep -x '5, and no process ran'
// RUN: %{run} first second > /dev/null && %{run} second | grep -x '6, and no process ran'

// A changed header, and a new one that hides it.
// RUN: echo '#define VALUE 7' > late/value.h && %{run} first | grep -x '7, and some process ran'
// RUN: echo '#define VALUE 8' > early/value.h && %{run} first | grep -x '8, and some process ran'

// A link to a header, and a copy of it.
// RUN: printf '#pragma once\n#ifdef SEEN\n#undef VALUE\n#define VALUE 2\n#else\n#define SEEN\n#define VALUE 1\n#endif\n' > late/once.h
// RUN: printf '#include <once.h>\n#include <again.h>\n' > early/value.h && ln -s once.h late/again.h && %{run} first | grep '^1,'
// RUN: unlink late/again.h && cp late/once.h late/again.h && %{run} first | grep '^2,'

// Only a real use of the clock keeps a source out of the cache.
// RUN: echo '#define VALUE 9 // __TIME__' > early/value.h && %{run} first && %{run} first | grep -x '9, and no process ran'
// RUN: echo '#define VALUE sizeof(__TIME__)' > early/value.h && %{run} first && %{run} first | grep -x '9, and some process ran'

#include "Inputs/host.h"

#include "Inputs/children.h"
#include <sys/resource.h>

int main(int count, char **names) {
  start();
  cl_program program = build(from_source("#include <value.h>\n"
                                         "kernel void first(global int *p) { *p = VALUE; }\n"
                                         "kernel void second(global int *p) { *p = VALUE + 1; }"),
                             "-I early -I late");
  int result = 0;
  for (int i = 1; i < count; i++)
    result = result_of(program, names[i]);

  struct rusage ended;
  pid_t running = child_of(getpid());
  getrusage(RUSAGE_CHILDREN, &ended);
  printf("%d, and %s process ran\n", result, running || ended.ru_maxrss ? "some" : "no");
  size_t size;
  assert(!strstr((char *)read_file("/proc/self/maps", &size), "LLVM"));
}
