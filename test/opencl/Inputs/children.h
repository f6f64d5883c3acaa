// For the tests that watch the compiler's processes.

#include <glob.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

// Any child of any thread of that process, or 0.
static pid_t child_of(pid_t parent) {
  char pattern[64];
  glob_t lists;
  pid_t child = 0;
  sprintf(pattern, "/proc/%d/task/*/children", parent);
  if (glob(pattern, 0, NULL, &lists))
    return 0;
  for (size_t i = 0; i < lists.gl_pathc && !child; i++) {
    FILE *list = fopen(lists.gl_pathv[i], "r");
    if (list && fscanf(list, "%d", &child) != 1)
      child = 0;
    if (list)
      fclose(list);
  }
  globfree(&lists);
  return child;
}

// Waits until there is one that has begun to run the compiler.
static pid_t compiler_of(pid_t parent) {
  for (;; usleep(200)) {
    char path[64], program[4096] = "";
    pid_t child = child_of(parent);
    sprintf(path, "/proc/%d/exe", child);
    if (child && readlink(path, program, sizeof program - 1) > 0 && strstr(program, "ncpu-compiler"))
      return child;
  }
}

static void expect_success_of(pid_t child) {
  int status;
  assert(waitpid(child, &status, 0) == child && status == 0);
}

// Clang would take years over it, in little memory.
static const char ENDLESS[] = "#define A(x) x x x x x x x x x x x x x x x x\n"
                              "#define B0 A(+1)\n#define B1 A(B0)\n#define B2 A(B1)\n"
                              "#define C1 B2 B2 B2 B2 B2 B2 B2 B2\n#define C2 C1 C1 C1 C1 C1 C1 C1 C1\n"
                              "#define C3 C2 C2 C2 C2 C2 C2 C2 C2\n#define C4 C3 C3 C3 C3 C3 C3 C3 C3\n"
                              "#define C5 C4 C4 C4 C4 C4 C4 C4 C4\n#define C6 C5 C5 C5 C5 C5 C5 C5 C5\n"
                              "#define C7 C6 C6 C6 C6 C6 C6 C6 C6\n#define C8 C7 C7 C7 C7 C7 C7 C7 C7\n"
                              "#if 0 C8\n#endif\n";
