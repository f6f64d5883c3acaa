// Uses each library that the arguments name five times, and stops at the first failure.
#include <dlfcn.h>
#include <stdio.h>

enum { COUNT = 1 << 20 };
static int data[COUNT];

int main(int argc, char **argv) {
  for (int round = 0; round < 5 * (argc - 1); ++round) {
    void *library = dlopen(argv[1 + round / 5], RTLD_NOW);
    if (!library)
      return puts(dlerror()), 1;
    int (*fill)(int *, int, int) = dlsym(library, "fill");
    if (fill(data, COUNT, round))
      return 1;
    static int count;
    void (*start_counting)(int *, int) = dlsym(library, "start_counting");
    start_counting(&count, 20 * COUNT + round);
    dlclose(library);
    if (count != 20 * COUNT + round)
      return printf("round %d was unloaded before its kernel had finished\n", round), 1;
    for (int i = 0; i < COUNT; ++i)
      if (data[i] != round + i)
        return printf("round %d is wrong at %d\n", round, i), 1;
  }
  return 0;
}
