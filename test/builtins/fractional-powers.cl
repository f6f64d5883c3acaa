// With fast math, a double to a small constant power is within 8 ULP, and keeps its special cases.
// RUN: %run-kernels %s --device-flag=-fapprox-func
// RUN: clang --target=spir64 -O2 -fapprox-func -c -emit-llvm %s -o - | %ncpu-opt -passes=ncpu -S | FileCheck %s --implicit-check-not=_pow --implicit-check-not=powf64
// CHECK: define {{.*}}@powers.range(

// LAUNCH: powers global=20000 tolerance=1.8e-15 double[80000]=0
kernel void powers(global double *out) {
  ulong i = get_global_id(0);
  double x = as_double((i + 1) * 0x9e3779b97f4a7c15ul >> 1);
  x = i == 0 ? 0 : i == 1 ? INFINITY : i == 2 ? -INFINITY : i == 3 ? -2 : i == 4 ? 0x1p-1074 : i == 5 ? NAN : x;
  out[4 * i] = pow(x, 0.21), out[4 * i + 1] = pow(x, -0.64);
  out[4 * i + 2] = pow(0.5 + i * 0x1p-13, 3.9), out[4 * i + 3] = pow(x > 1e-200 && x < 1e100 ? 1 / x : x * x * 0, 1.5);
}
