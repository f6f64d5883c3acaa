// Assembly for another device is refused before llc sees it. The CPU's own still lowers.
// RUN: %refuses %s -DTEXT='"fence_sw"' | FileCheck %s
// RUN: %refuses %s -DTEXT='"mov (M1, 16) %%0(0,0)<1> 1:d" : "=rw"(n)' | FileCheck %s
// RUN: %stage/bin/ncpu-clc %s -DTEXT='"pause"' -o %t.o
// RUN: %stage/bin/ncpu-clc %s -DTEXT='"addl %1, %0" : "+r"(n) : "i"(3)' -o %t.o
// RUN: %stage/bin/ncpu-clc %s -DTEXT='"fence_sw"' --ncpu=defer-refusals -o %t.o 2>&1 | grep "'fenced' cannot be launched"

// CHECK: foreign-assembly.cl:{{.*}} in kernel 'fenced': unsupported: inline assembly that is not valid on this CPU
kernel void fenced(global int *out) {
  int n = *out;
  __asm__ volatile(TEXT);
  *out = n;
}
