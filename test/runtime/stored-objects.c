// Objects that earlier releases lowered still run, one for each version of the descriptor.
// They are kept as IR, which older releases of LLVM cannot read.
// REQUIRES: x86_64, llvm-21+
//
// DEFINE: %{link} = llc -relocation-model=pic -filetype=obj -o %t.o && %cc %ncpu-cflags %s %t.o %ncpu-libs -o %t
// RUN: cat %S/Inputs/stored-version-1.ll | %{link}
// RUN: %t | FileCheck %s -DSIZE=4
// RUN: cat %S/Inputs/stored-version-3.ll | %{link}
// RUN: %t | FileCheck %s -DSIZE=4
// RUN: cat %S/Inputs/stored-version-2.ll | %{link}
// RUN: qemu-x86_64 -cpu Nehalem %t | FileCheck %s -DSIZE=4
// RUN: qemu-x86_64 -cpu Haswell %t | FileCheck %s -DSIZE=8
// CHECK: sub-groups of [[SIZE]]

#include <assert.h>
#include <ncpu.h>
#include <stdio.h>

enum { GROUP = 200, COUNT = 50 * GROUP };

int main(void) {
  static int data[COUNT];
  for (int i = 0; i < COUNT; i++)
    data[i] = i;

  ncpu_program *program;
  const ncpu_kernel *kernel;
  int factor = 3;
  ncpu_argument arguments[] = {ncpu_pointer(data), ncpu_local(GROUP * sizeof(int)),
                               ncpu_value(&factor, sizeof factor)};
  ncpu_range range = {.dimensions = 1, .global_size = {COUNT}, .local_size = {GROUP}};
  if (ncpu_program_linked(&program) || ncpu_program_find(program, "mirror", &kernel) ||
      ncpu_launch(kernel, arguments, 3, &range))
    return 1;

  for (int i = 0; i < COUNT; i++)
    assert(data[i] == i + factor * (i - i % GROUP + GROUP - 1 - i % GROUP));
  printf("sub-groups of %u\n", (unsigned)ncpu_kernel_sub_group_size(kernel));
}
