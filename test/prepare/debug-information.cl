// The body keeps its subprogram and its variables.
// RUN: clang --target=spir64 -O0 -g -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -passes=ncpu-prepare -S %t.bc | FileCheck %s

// CHECK: define internal void @scale.NativeCPUKernel({{.*}}, ptr %state) {{.*}}!dbg [[PROGRAM:![0-9]+]]
// CHECK: #dbg_declare(
// CHECK: [[PROGRAM]] = distinct !DISubprogram(name: "scale"
kernel void scale(global float *data) { data[get_global_id(0)] *= 2; }
