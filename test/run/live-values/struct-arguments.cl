// A pointer into a struct that is passed by value stays valid across barriers, also where each region is a function.
// RUN: %run-kernels %s --only default,scalar,O0,debug-O0,check

// No work-item gets a copy of a struct that is only read, not even for a helper that takes it by value.
// RUN: clang -cl-std=CL3.0 --target=spir64 -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o - \
// RUN:   | %ncpu-opt -passes=ncpu-retarget,ncpu-builtins,ncpu-canonicalize -S | FileCheck %s
// CHECK-LABEL: define {{.*}}@keeps_row(
// CHECK-NOT: alloca
// CHECK-LABEL: define {{.*}}@passes_on(
// CHECK-NOT: alloca
// CHECK-LABEL: define {{.*}}@changes_copy(
// CHECK: alloca

typedef struct { uint words[16]; } Row;
typedef struct { Row rows[2]; } Table;

#define STEP                                       \
  tile[lid] = value;                               \
  barrier(CLK_LOCAL_MEM_FENCE);                    \
  value += tile[(lid + 1) % 20] * row[value % 16]; \
  barrier(CLK_LOCAL_MEM_FENCE);
#define THRICE(step) step step step

// LAUNCH: keeps_row global=40 local=20 {uint16=iota uint16=100..999} uint[40]
kernel void keeps_row(Table table, global uint *data) {
  local uint tile[20];
  uint lid = get_local_id(0), value = data[get_global_id(0)];
  const uint *row = table.rows[value % 2].words;
  THRICE(THRICE(STEP))
  data[get_global_id(0)] = value;
}

uint word_of(Row row, uint index) { return row.words[index % 16]; }
uint last_row(Table table, uint index) { return word_of(table.rows[1], index) + table.rows[index % 2].words[3]; }

// LAUNCH: passes_on global=40 {uint16=iota uint16=100..999} uint[40]
kernel void passes_on(Table table, global uint *data) {
  data[get_global_id(0)] = last_row(table, data[get_global_id(0)]);
}

// LAUNCH: changes_copy global=40 {uint16=iota uint16=100..999} uint[40]
kernel void changes_copy(Table table, global uint *data) {
  uint value = data[get_global_id(0)];
  Table copy = table;
  copy.rows[value % 2].words[value / 2 % 2] = value;
  data[get_global_id(0)] = last_row(copy, value / 4 % 2) + last_row(table, value / 4 % 2);
}
