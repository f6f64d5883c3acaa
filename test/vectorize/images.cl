// Images are vectorised though their formats are unknown, and each size of pixel gets a contiguous access.
// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu<cpu=x86-64-v3>' %t.bc -o /dev/null \
// RUN:   -pass-remarks=ncpu -pass-remarks-missed=ncpu 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -S %t.bc \
// RUN:   -passes='ncpu-retarget,ncpu-builtins,ncpu-canonicalize,ncpu-vectorize<cpu=x86-64-v4;width=16>' | FileCheck %s

constant sampler_t TO_EDGE = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// REMARK: kernel 'difference' is vectorised
// CHECK-LABEL: define internal void @difference.item.{{tile|partial}}
// CHECK-DAG:   {{load <16 x i8>|masked.load.v16i8}}
// CHECK-DAG:   {{load <16 x i16>|masked.load.v16i16}}
// CHECK-DAG:   {{load <16 x i32>|masked.load.v16i32}}
// CHECK-DAG:   {{store <16 x i8>|masked.store.v16i8}}
// CHECK-DAG:   {{store <16 x i32>|masked.store.v16i32}}
kernel void difference(read_only image2d_t from, write_only image2d_t to) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, at, read_imagef(from, TO_EDGE, at + (int2)(1, 0)) - read_imagef(from, TO_EDGE, at));
}

// REMARK: kernel 'scaled' is vectorised
kernel void scaled(read_only image2d_t from, sampler_t how, float factor, write_only image2d_t to) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, at, read_imagef(from, how, convert_float2(at) * factor));
}
