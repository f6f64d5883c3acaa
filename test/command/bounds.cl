// Accesses outside each kind of memory. The run goes on: a store is skipped, and a load gives zero.
// RUN: not %ncpu check -- %host %s > %t.out 2> %t.err
// RUN: FileCheck %s < %t.err
// RUN: FileCheck %s --check-prefix=VALUES < %t.out
// RUN: not %ncpu check -- %host %s -cl-opt-disable 2>&1 > %t.out | FileCheck %s

// LAUNCH: past_end global=4 int[4]=1 int[4]=iota
// LAUNCH: past_end global=4 int[4]=1 int[4]=iota
// CHECK: ncpu: <source>:[[@LINE+5]]: in kernel 'past_end': out of bounds: work-item (3, 0, 0) reads 4 bytes at byte 16 of argument 0 'in', which has 16 bytes: it ends 4 bytes too late
// CHECK-NEXT: [[@LINE+4]] | out[i] = in[i + 1] + 10;
// VALUES: past_end {{.*}} 11 11 11 10
kernel void past_end(global const int *in, global int *out) {
  size_t i = get_global_id(0);
  out[i] = in[i + 1] + 10;
}

// LAUNCH: before_start global=4 int[4]=7
// CHECK: :[[@LINE+2]]: in kernel 'before_start': out of bounds: work-item (0, 0, 0) writes 4 bytes at byte -8 of argument 0 'out', which has 16 bytes: it starts 8 bytes too early
// VALUES: before_start {{.*}} 2 3 7 7
kernel void before_start(global int *out) { out[(int)get_global_id(0) - 2] = get_global_id(0); }

// An index that lands in another buffer is caught too.
// LAUNCH: far global=1 int[4]=1 int[4]=2
// CHECK: in kernel 'far': out of bounds: {{.*}} of argument 0 'one'
// VALUES: far {{.*}} 2 2 2 2
kernel void far(global int *one, global int *other) { one[((long)other - (long)one) / 4] = 5; }

// LAUNCH: kinds global=1 int[4] int[4] int[4] {int[4]} int=4
// MEMORY: kinds @0 part
// MEMORY: kinds @1 host
// MEMORY: kinds @2 device
// CHECK: in kernel 'kinds': out of bounds: {{.*}} byte 16 of argument 0 'part', which has 16 bytes
// CHECK: in kernel 'kinds': out of bounds: {{.*}} byte 16 of argument 1 'host', which has 16 bytes
// CHECK: in kernel 'kinds': out of bounds: {{.*}} byte 16 of argument 2 'usm', which has 16 bytes
// CHECK: in kernel 'kinds': out of bounds: {{.*}} byte 16 of the allocation that argument 3 'box' points into, which has 16 bytes
typedef struct { global int *p; } Box;
kernel void kinds(global int *part, global int *host, global int *usm, Box box, int n) {
  part[n] = 1;
  host[n] = 1;
  atomic_inc(&usm[n]);
  box.p[n] = 1;
}

// LAUNCH: chosen global=2 int[8] int[2]
// CHECK: in kernel 'chosen': out of bounds: work-item (1, 0, 0) writes 4 bytes at byte 8 of argument 1 'small'
kernel void chosen(global int *large, global int *small) {
  global int *p = get_global_id(0) ? small : large;
  for (int i = 0; i < 3; i++)
    *p++ = i;
}

// LAUNCH: copies global=1 int[10]=3 int[12]=1
// CHECK: in kernel 'copies': out of bounds: {{.*}} reads 24 bytes at byte 24 of argument 0 'in', which has 40 bytes: it ends 8 bytes too late
// VALUES: copies {{.*}} 0 0 0 0 0 0 1 1
typedef struct { int fields[6]; } Record;
kernel void copies(global Record *in, global Record *out) { out[0] = in[1]; }

// LAUNCH: variables global=2 local=2 int=4 local[16] int[2]
// CHECK: :[[@LINE+9]]: in kernel 'variables': out of bounds: {{.*}} writes 4 bytes at byte 16 of a private array, which has 16 bytes
// CHECK: :[[@LINE+4]]: in kernel 'variables': out of bounds: {{.*}} reads 4 bytes at byte 20 of a private array
// CHECK: in kernel 'variables': out of bounds: {{.*}} byte 16 of local variable 'tile'
// CHECK: in kernel 'variables': out of bounds: {{.*}} byte 16 of local argument 1 'given'
// CHECK: in kernel 'variables': out of bounds: {{.*}} byte 16 of variable 'table'
__attribute__((noinline)) int sixth(int *p) { return p[5]; }
constant int table[4] = {1, 2, 3, 4};
kernel void variables(int n, local int *given, global int *out) {
  int own[4] = {n};
  own[n] = 1;
  int sum = sixth(own);
  local int tile[4];
  tile[n] = 1;
  given[n] = 1;
  out[get_global_id(0)] = sum + table[n];
}

// A sampler with an addressing mode may read outside.
// LAUNCH: pixels global=1 R:int[4x3]=9 R:int[4x3] int[2]
// CHECK: in kernel 'pixels': out of bounds: work-item (0, 0, 0) reads pixel (4, 1) of argument 0 'in', which has 4 x 3 pixels
// CHECK: in kernel 'pixels': out of bounds: work-item (0, 0, 0) writes pixel (0, -1) of argument 1 'out', which has 4 x 3 pixels
// VALUES: pixels {{.*}} 9 0
kernel void pixels(read_only image2d_t in, write_only image2d_t out, global int *seen) {
  const sampler_t clamps = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  seen[0] = read_imagei(in, clamps, (int2)(4, 1)).x;
  seen[1] = read_imagei(in, (int2)(4, 1)).x;
  write_imagei(out, (int2)(0, -1), 1);
}

// The last group is smaller than the others.
// LAUNCH: uneven global=10 local=4 int[9]
// CHECK: in kernel 'uneven': out of bounds: work-item (9, 0, 0) writes
kernel void uneven(global int *p) { p[get_global_id(0)] = get_local_size(0); }

// LAUNCH: nowhere global=1 long=64 int[1]
// CHECK: in kernel 'nowhere': out of bounds: {{.*}} reads 4 bytes at address 0x40, where there is no memory
kernel void nowhere(long address, global int *out) { *out = *(global int *)address; }

// LAUNCH: freed global=4 int[4] int[4]=1
// MEMORY: freed @0 device freed
// CHECK: in kernel 'freed': use after free: work-item (0, 0, 0) reads 4 bytes at byte 0 of argument 0 'in', which has been freed
// VALUES: freed {{.*}} 0 0 0 0
kernel void freed(global int *in, global int *out) { out[get_global_id(0)] = in[get_global_id(0)]; }

// LAUNCH: forbidden global=4 int[4]=6
// MEMORY: forbidden @0 read-only
// CHECK: in kernel 'forbidden': write to read-only memory: work-item (0, 0, 0) writes 4 bytes at byte 0 of argument 0 'p', which is read-only
// VALUES: forbidden {{.*}} 6 6 6 6
kernel void forbidden(global int *p) { p[get_global_id(0)] += 1; }

// CHECK: ncpu: checked 12 kernels: 20 faults
