; As icpx writes a kernel: pinned to an old CPU, allowed to flush subnormals, and calling llvm.fpbuiltin.
; RUN: %run-kernels %s

; LAUNCH: math global=5 tolerance=1e-5 float[5]=0,1,4,9,0.25
; EXPECT: @0 0.5 3.2006119 28.5422725 4054.9540823 1.3894167

target triple = "spir64_x86_64"

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>

declare float @llvm.fpbuiltin.sin.f32(float)
declare float @llvm.fpbuiltin.sqrt.f32(float)
declare float @llvm.fpbuiltin.fdiv.f32(float, float)
declare spir_func float @_Z15__spirv_ocl_expf(float)

; sin(x) + exp(x) / 2 + sqrt(x)
define spir_kernel void @math(ptr addrspace(1) %data) #0 {
  %id = load i64, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId
  %own = getelementptr float, ptr addrspace(1) %data, i64 %id
  %x = load float, ptr addrspace(1) %own
  %sine = call fast float @llvm.fpbuiltin.sin.f32(float %x) #1
  %root = call fast float @llvm.fpbuiltin.sqrt.f32(float %x) #1
  %power = call fast spir_func float @_Z15__spirv_ocl_expf(float %x)
  %half = call fast float @llvm.fpbuiltin.fdiv.f32(float %power, float 2.0) #1
  %part = fadd fast float %sine, %half
  %sum = fadd fast float %part, %root
  store float %sum, ptr addrspace(1) %own
  ret void
}

attributes #0 = { "denormal-fp-math"="preserve-sign,preserve-sign" "target-cpu"="x86-64" "unsafe-fp-math"="true" }
attributes #1 = { "fpbuiltin-max-error"="4.0" }
