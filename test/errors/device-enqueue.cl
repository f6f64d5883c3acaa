// RUN: %refuses %s -cl-std=CL2.0 | FileCheck %s

// CHECK: in kernel 'parent': unsupported: {{.*}}enqueue
kernel void parent(global int *out) {
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{ *out = 1; });
}
