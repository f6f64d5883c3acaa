; What is named like a built-in but cannot be lowered gets an error, whatever its types.
; RUN: not %ncpu-opt -passes=ncpu-builtins -disable-output %s 2>&1 | FileCheck %s

; CHECK-DAG: in kernel 'k': unsupported: the unknown built-in '__spirv_ocl_sine'
; CHECK-DAG: unsupported: the unknown built-in '__mux_dma_wait'
; CHECK-DAG: unsupported: the unknown built-in 'sub_group_guess'
; CHECK-DAG: unsupported: the unknown built-in 'llvm.fpbuiltin.guess.f32'
; CHECK-DAG: the built-in 'sin' (_Z3sinf) has no overload of type float (i32)
; CHECK-DAG: the built-in 'cos' (_Z3cosi) has no overload of type i32 (i32)
; CHECK-DAG: the built-in 'tan' (_Z3tanf) has no overload of type double (float)
; CHECK-DAG: the built-in 'normalize' (_Z9normalizeDv8_f) has no overload
; CHECK-DAG: the built-in '__spirv_AtomicIAdd' {{.*}} has no overload
; CHECK-DAG: the scope of '__spirv_GroupIAdd' {{.*}} must be a valid constant
; CHECK-DAG: unsupported: a pointer to a built-in: 'exp'
; CHECK-DAG: unsupported: this kind of image or of access to one: 'get_image_width'
; CHECK-DAG: unsupported: pipes: '__read_pipe_2'
; CHECK-DAG: unsupported: device-side enqueue: 'get_default_queue'
; CHECK-DAG: unsupported: joint matrices

define spir_kernel void @k(ptr %p, i32 %n, float %x, <8 x float> %v) {
  call float @_Z16__spirv_ocl_sinef(float %x)
  call void @__mux_dma_wait(i32 1, ptr %p)
  call i32 @_Z15sub_group_guessi(i32 %n)
  call float @llvm.fpbuiltin.guess.f32(float %x)
  call float @_Z3sinf(i32 %n)
  call i32 @_Z3cosi(i32 %n)
  call double @_Z3tanf(float %x)
  call <8 x float> @_Z9normalizeDv8_f(<8 x float> %v)
  call i32 @_Z18__spirv_AtomicIAddiiii(i32 %n, i32 1, i32 0, i32 %n)
  call i32 @_Z17__spirv_GroupIAddiii(i32 %n, i32 0, i32 %n)
  store ptr @_Z3expf, ptr %p
  call i32 @_Z15get_image_width19ocl_image2d_msaa_ro(ptr %p)
  call i32 @__read_pipe_2(ptr %p, ptr %p, i32 4, i32 4)
  call ptr @_Z17get_default_queuev()
  call i32 @_Z34__spirv_CooperativeMatrixLengthKHRPv(ptr %p)
  ret void
}

declare float @_Z16__spirv_ocl_sinef(float)
declare void @__mux_dma_wait(i32, ptr)
declare i32 @_Z15sub_group_guessi(i32)
declare float @llvm.fpbuiltin.guess.f32(float)
declare float @_Z3sinf(i32)
declare i32 @_Z3cosi(i32)
declare double @_Z3tanf(float)
declare <8 x float> @_Z9normalizeDv8_f(<8 x float>)
declare i32 @_Z18__spirv_AtomicIAddiiii(i32, i32, i32, i32)
declare i32 @_Z17__spirv_GroupIAddiii(i32, i32, i32)
declare float @_Z3expf(float)
declare i32 @_Z15get_image_width19ocl_image2d_msaa_ro(ptr)
declare i32 @__read_pipe_2(ptr, ptr, i32, i32)
declare ptr @_Z17get_default_queuev()
declare i32 @_Z34__spirv_CooperativeMatrixLengthKHRPv(ptr)
