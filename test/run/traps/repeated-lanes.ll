; At -O0 with AVX2, LLVM's code generator would recurse without end on this conversion.
; RUN: %run-kernels %s --only default,O0,avx2-O0

; LAUNCH: converts global=1 long4[1]=7,8,9,10 float3[1]=0 float4[1]=1
; EXPECT: @1 7 7 7 0
; EXPECT: @2 0 0 0 0
target triple = "spir64"

define spir_kernel void @converts(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(1) %other) {
  call void @convert(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(1) %other)
  ret void
}

define void @convert(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(1) %other) {
  %all = load <4 x i64>, ptr addrspace(1) %in
  %first = shufflevector <4 x i64> %all, <4 x i64> poison, <3 x i32> zeroinitializer
  %floats = sitofp <3 x i64> %first to <3 x float>
  %padded = shufflevector <3 x float> %floats, <3 x float> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 poison>
  store <4 x float> %padded, ptr addrspace(1) %out
  store <4 x float> zeroinitializer, ptr addrspace(1) %other
  ret void
}
