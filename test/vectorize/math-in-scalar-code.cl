// Math does not keep LLVM from vectorising a work-item's own loop, or its vectors.
// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// DEFINE: %{lower} = %ncpu-opt -mtriple=x86_64-linux-gnu -S %t.bc
// RUN: %{lower} -passes='ncpu<cpu=x86-64-v4;lanes=loop>' | FileCheck %s --check-prefixes=CHECK,AVX512 --implicit-check-not=variant
// RUN: %{lower} -passes='ncpu<cpu=x86-64-v3;lanes=loop>' | FileCheck %s --check-prefixes=CHECK,AVX2 --implicit-check-not=variant

// CHECK-LABEL: define {{.*}} @in_loop.range
// AVX512:      call <{{8|16}} x float> @llvm.x86.avx512.mask.scalef
// AVX2:        call {{.*}}<8 x float> @{{.*}}rare_exp
kernel void in_loop(global float *restrict out, global const float *in, int count) {
  for (int k = 0; k < count; k++) out[k] = exp(in[k]);
}

// CHECK-LABEL: define {{.*}} @of_vector.range
// CHECK:       call {{.*}}<8 x float> @{{.*}}rare_sin
kernel void of_vector(global float8 *data) { data[get_global_id(0)] = sin(data[get_global_id(0)]); }

// A vector loop would take the slow path for the very arguments that the condition keeps out.
// CHECK-LABEL: define {{.*}} @guarded.range
// CHECK-NOT:   <{{[0-9]+}} x float>
// CHECK:       ret void
kernel void guarded(global float *restrict out, global const float *in, int count) {
  for (int k = 0; k < count; k++)
    if (in[k] < 100) out[k] = fmod(in[k], 0.7f);
}
