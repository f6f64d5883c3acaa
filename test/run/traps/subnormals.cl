// A kernel that was not built to flush subnormals keeps them on every thread.
// RUN: %run-kernels %s --only default,scalar

// LAUNCH: halve global=40000 float[40000]=1e-38,3e-40,-2e-44
kernel void halve(global float *data) { data[get_global_id(0)] *= 0.5f; }
