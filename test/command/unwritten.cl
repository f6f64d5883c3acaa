// Using what nothing has written is a fault. Only reading or copying it is none.
// RUN: not %ncpu check -- %host %s 2>&1 > %t | FileCheck %s
// RUN: not %ncpu check -- %host %s -cl-opt-disable 2>&1 > %t | FileCheck %s

// LAUNCH: adds global=4 int[4]
// MEMORY: adds @0 half
// CHECK: :[[@LINE+1]]: in kernel 'adds': uninitialised value: work-item (2, 0, 0) reads byte 8 of argument 0 'p', which nothing has written, and stores the value, or a result of it, in global memory{{$}}
kernel void adds(global int *p) { p[get_global_id(0)] += 1; }

// LAUNCH: masks global=4 int[4]
// MEMORY: masks @0 unwritten
// CHECK: in kernel 'masks': uninitialised value
kernel void masks(global int *p) { p[get_global_id(0)] &= 7; }

// LAUNCH: branches global=1 float[1] int[1]
// MEMORY: branches @0 device unwritten
// CHECK: :[[@LINE+4]]: in kernel 'branches': uninitialised value: {{.*}} branches on the value at <source>:[[@LINE+5]]
// CHECK-NEXT: | float root = sqrt(*in);
// CHECK-NEXT: | if (root > 1)
kernel void branches(global float *in, global int *out) {
  float root = sqrt(*in);
  if (root > 1)
    *out = 1;
}

// LAUNCH: counts global=4 int[1]
// MEMORY: counts @0 unwritten
// CHECK: in kernel 'counts': uninitialised value: {{.*}} uses the value in an atomic
kernel void counts(global int *p) { atomic_inc(p); }

// LAUNCH: in_array global=8 int[8]
// CHECK: :[[@LINE+5]]: in kernel 'in_array': uninitialised value: work-item (7, 0, 0) reads byte 28 of a private array, which nothing has written, and uses the value in an address
kernel void in_array(global int *out) {
  int own[8];
  for (int i = 0; i < 7; i++)
    own[i] = i;
  out[own[get_global_id(0)] + get_global_id(0) / 7 * 7] = 1;
}

// LAUNCH: in_variable global=4 float[4]
// CHECK: :[[@LINE+5]]: in kernel 'in_variable': uninitialised value: work-item (2, 0, 0) takes a value from a private variable {{.*}}that nothing has written
kernel void in_variable(global float *out) {
  float sum;
  if (get_global_id(0) < 2)
    sum = 0;
  out[get_global_id(0)] = sum + 1;
}

// LAUNCH: in_member global=1 int[1]
// CHECK: in kernel 'in_member': uninitialised value: {{.*}} a private variable
typedef struct { char tag; int set, unset; } Triple;
kernel void in_member(global int *out) {
  Triple one;
  one.set = 1;
  Triple other = one;
  *out = other.set + other.unset;
}

// LAUNCH: through_tile global=4 local=4 int[4] int[4]
// MEMORY: through_tile @0 half
// CHECK: :[[@LINE+5]]: in kernel 'through_tile': uninitialised value: {{.*}} byte 12 of local variable 'tile', which nothing has written or which holds an unwritten value from <source>:[[@LINE+3]],
kernel void through_tile(global int *in, global int *out) {
  local int tile[4];
  tile[get_local_id(0)] = in[get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_local_id(0)] = tile[3 - get_local_id(0)];
}

// The host can write these, or has.
// LAUNCH: by_host global=4 uchar[4]=165 uchar[4]=165 uchar[4]=165 int[4]
// MEMORY: by_host @0 mapped
// MEMORY: by_host @1 shared unwritten
// MEMORY: by_host @2 device
kernel void by_host(global uchar *mapped, global uchar *shared, global uchar *copied, global int *out) {
  size_t i = get_global_id(0);
  out[i] = mapped[i] + shared[i] + copied[i];
}

// LAUNCH: harmless global=4 local=4 int[4] int[12] float4[4] int[4] int[4]
// MEMORY: harmless @0 half
// MEMORY: harmless @1 unwritten
// MEMORY: harmless @2 unwritten
// MEMORY: harmless @3 unwritten
kernel void harmless(global int *in, global Triple *triples, global float4 *points, global int *flags, global int *out) {
  size_t i = get_global_id(0);
  local int tile[4];
  tile[i] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  int value = tile[i] * 2, first;
  if (i == 0)
    first = 1;
  Triple triple;
  triple.set = select(0, value, i < 2);
  triples[i] = triple;
  float4 point;
  point.xy = (float2)(1, 2);
  points[i] = point * 2;
  global int *flag = &flags[i];
  *flag = (*flag & ~1) | 1;
  out[i] = triples[i].set + points[i].y + (flags[i] & 1) + work_group_broadcast(first, 0);
}

// CHECK: ncpu: checked 10 kernels: 8 faults
