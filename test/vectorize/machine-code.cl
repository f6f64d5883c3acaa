// What the last stage does for the code generator shows in the instructions.
// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu<cpu=x86-64-v4;tile=1x1>' %t.bc | llc | FileCheck %s --check-prefix=AVX512
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu<cpu=znver3;tile=1x1>' %t.bc -S | FileCheck %s --check-prefix=AVX2

// AVX512-LABEL: {{^}}look_up.range:
// AVX512-NOT:   vgatherq
// AVX512:       vgatherdps
// AVX512-NOT:   vgatherq
// AVX512:       .Lfunc_end

// The processor has no fast gather, and its lanes get no branches.
// AVX2-LABEL: define {{.*}} @look_up.range(
// AVX2:       select <8 x i1> {{.*}}, <8 x ptr
// AVX2-NEXT:  @llvm.masked.gather.v8f32{{.*}} <8 x i1> {{splat \(i1 true\)|<i1 true}}
kernel void look_up(global float *out, global const float *table, global const uint *indices, long row) {
  uint index = indices[get_global_id(0)];
  if (index % 3)
    out[get_global_id(0)] = table[row + index];
}

// AVX512-LABEL: {{^}}divide.range:
// AVX512-NOT:   vdivpd
// AVX512:       vmulpd
// AVX512-NOT:   vdivpd
// AVX512:       .Lfunc_end
kernel void divide(global int *data, int divisor) { data[get_global_id(0)] /= divisor; }

// AVX2-LABEL: define {{.*}} @halve.range(
// AVX2-NOT:   phi <8 x i1>
// AVX2:       icmp slt <8 x i32> {{.*}}, zeroinitializer
// AVX2-NOT:   phi <8 x i1>
// AVX2:       {{^}}}
kernel void halve(global float *data) {
  float value = data[get_global_id(0)];
  while (value > 1)
    value /= 2;
  data[get_global_id(0)] = value;
}
