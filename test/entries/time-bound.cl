// The descriptor bounds a kernel's time only if nothing in it can take long.
// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes=ncpu -S %t.bc | FileCheck %s

// CHECK-DAG: @straight.descriptor = {{.*}} i64 {{[1-9][0-9]*}}, ptr {{[^,]+}}, ptr null, i64 0, ptr null, ptr null, i64 0, ptr null, ptr null, ptr null, ptr null, i64 0, ptr null, ptr null }
kernel void straight(global float *data) { data[get_global_id(0)] = sin(data[get_global_id(0)]); }

// CHECK-DAG: @long_copy.descriptor = {{.*}} i64 0, ptr {{[^,]+}}, ptr null, i64 0, ptr null, ptr null, i64 0, ptr null, ptr null, ptr null, ptr null, i64 0, ptr null, ptr null }
kernel void long_copy(global char *to, global char *from, ulong size) { __builtin_memcpy(to, from, size); }

__attribute__((noinline, cold)) int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

// CHECK-DAG: @pure_but_long.descriptor = {{.*}} i64 0, ptr {{[^,]+}}, ptr null, i64 0, ptr null, ptr null, i64 0, ptr null, ptr null, ptr null, ptr null, i64 0, ptr null, ptr null }
kernel void pure_but_long(global int *data) { *data = fibonacci(*data); }
