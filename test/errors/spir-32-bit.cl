// RUN: %refuses %s --target=spir | FileCheck %s
// RUN: %refuses %s --target=spirv32 -O1 | FileCheck %s

// CHECK: ncpu: {{.*}}32-bit
kernel void fill(global uint *out) { out[get_global_id(0)] = 1; }
