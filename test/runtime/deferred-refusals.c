// With defer-refusals, a kernel that cannot be lowered fails when it is looked up, and the others work.
// So does a kernel with a barrier over all groups, in a launch of one group.
// RUN: clang -cl-std=CL3.0 --target=spir64 -O2 -Xclang -disable-llvm-passes -g -emit-llvm -c %S/Inputs/refused.cl -o %t.bc
// RUN: not %ncpu-opt -passes=ncpu %t.bc -o /dev/null
// RUN: %ncpu-opt -passes='ncpu<defer-refusals>' %t.bc -o %t.O2.bc 2>&1 | grep -v 'target machine' \
// RUN:   | FileCheck %s --check-prefix=WARNING --implicit-check-not=warning
// RUN: %ncpu-opt -passes='ncpu<O0;defer-refusals>' %t.bc -o %t.O0.bc
// WARNING: warning: ncpu: {{.*}}refused.cl:3:{{.*}} kernel 'uses_image' cannot be launched: unsupported: this kind of image
// WARNING: warning: ncpu: {{.*}} kernel 'uses_image_too' cannot be launched: unsupported: this kind of image
// WARNING: warning: ncpu: {{.*}} kernel 'recurses' cannot be launched: unsupported: {{.*}} recursion
// WARNING: warning: ncpu: {{.*}} kernel 'odd_size' cannot be launched: unsupported: the sub-group size 24

// DEFINE: %{run} = llc -relocation-model=pic -filetype=obj -o %t.o && %cc %ncpu-cflags %s %t.o %ncpu-libs -o %t \
// DEFINE:   && %exec %t | FileCheck %s
// RUN: cat %t.O0.bc | %{run}
// RUN: cat %t.O2.bc | %{run}
// CHECK: "uses_image_too": the kernel could not be compiled for a CPU: {{.*}}refused.cl:3:{{.*}} unsupported: this kind of image
// CHECK: "odd_size": {{.*}} the sub-group size 24
// CHECK: the range has 2 groups, but a kernel with a barrier across work-groups can only run one

// A caller that knows nothing of descriptors is stopped too.
// RUN: not --crash %exec %t odd_size 2>&1 | FileCheck %s --check-prefix=STUB
// STUB: ncpu: in kernel 'odd_size': {{.*}}unsupported: the sub-group size 24
// RUN: not --crash %exec %t reverses_all 2>&1 | FileCheck %s --check-prefix=GROUPS
// RUN: not --crash %exec %t scope_from_memory 2>&1 | FileCheck %s --check-prefix=GROUPS
// GROUPS: a barrier across work-groups was launched with 8 of them

// Wrong input is still an error.
// RUN: not %ncpu-opt -passes='ncpu<defer-refusals>' %S/../errors/wrong-signature.ll -o /dev/null

#include <assert.h>
#include <ncpu.h>
#include <stdio.h>
#include <string.h>

enum { COUNT = 100 };

static ncpu_program *program;
static int data[COUNT];

static ncpu_status launch(const char *name, size_t local_size) {
  const ncpu_kernel *kernel;
  ncpu_argument argument = ncpu_pointer(data);
  ncpu_range range = {.dimensions = 1, .global_size = {COUNT}, .local_size = {local_size}};
  ncpu_status status = ncpu_program_find(program, name, &kernel);
  status = status == NCPU_SUCCESS ? ncpu_launch(kernel, &argument, 1, &range) : status;
  if (status != NCPU_SUCCESS)
    puts(ncpu_error_message());
  return status;
}

int main(int count, char **words) {
  if (count > 1) {
    // Every id and size is 2, the number of groups too.
    uint64_t state[32];
    for (int i = 0; i < 32; ++i)
      state[i] = 2;
    void *arguments[] = {data};
    for (const ncpu_image_entry *entry = __start_ncpu_kernels; entry != __stop_ncpu_kernels; ++entry)
      if (!strcmp(entry->name, words[1]))
        entry->subhandler(arguments, state);
    return 0;
  }
  assert(ncpu_program_linked(&program) == NCPU_SUCCESS);
  assert(launch("uses_image_too", 0) == NCPU_ERROR_KERNEL_FORMAT);
  assert(launch("odd_size", 0) == NCPU_ERROR_KERNEL_FORMAT);
  assert(launch("calls_odd_size", 0) == NCPU_SUCCESS);
  assert(launch("reverses_all", COUNT / 2) == NCPU_ERROR_GLOBAL_SIZE);
  assert(launch("reverses_all", 0) == NCPU_SUCCESS);
  for (int i = 0; i < COUNT; ++i)
    assert(data[COUNT - 1 - i] == (i % 2 ? 5 : 3) * i);
}
