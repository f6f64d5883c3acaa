; Which code a math function becomes, by its flags and its constants.
; RUN: %ncpu-opt -passes=ncpu-builtins -S %s | FileCheck %s

; CHECK-LABEL: @flags_are_kept(
; CHECK: call float @__ncpu._Z{{[0-9]+(__ncpu_avx512_)?}}log10f(
; CHECK: call nnan float @llvm.maxnum.f32(
define float @flags_are_kept(float %x) {
  %log = call afn float @_Z5log10f(float %x)
  %max = call nnan float @_Z16__spirv_ocl_fmaxff(float %log, float %x)
  ret float %max
}

; CHECK-LABEL: @glibc_is_called_by_its_aliases(
; CHECK: call float @tgammaf32(
define float @glibc_is_called_by_its_aliases(float %x) {
  %log = call float @_Z6tgammaf(float %x)
  ret float %log
}

; CHECK-LABEL: @plain_names_do_not_reach_the_linker(
; CHECK: call double @__ncpu._Z{{[0-9]+(__ncpu_avx512_)?}}sind(
; CHECK: call double @__ncpu._Z{{[0-9]+(__ncpu_avx512_)?}}erfd(
; CHECK: call double @__ncpu._Z4tanhd(
define double @plain_names_do_not_reach_the_linker(double %x) {
  %sin = call double @llvm.sin.f64(double %x)
  %erf = call double @erf(double %sin)
  %tanh = call double @__devicelib_tanh(double %erf)
  ret double %tanh
}

; CHECK-LABEL: @constant_powers(
; CHECK-NEXT: %[[SQUARE:.*]] = fmul float %x, %x
; CHECK-NEXT: %[[STRICT:.*]] = call float @__ncpu._Z{{[0-9]+(__ncpu_avx512_)?}}powff(float %[[SQUARE]], float 9.0
; CHECK-NEXT: %[[INVERSE:.*]] = fdiv afn float 1.0{{.*}}, %[[STRICT]]
; CHECK-NEXT: %[[SECOND:.*]] = fmul afn float %[[INVERSE]], %[[INVERSE]]
; CHECK-NEXT: %[[FOURTH:.*]] = fmul afn float %[[SECOND]], %[[SECOND]]
; CHECK-NEXT: %[[FIFTH:.*]] = fmul afn float %[[FOURTH]], %[[INVERSE]]
; CHECK-NEXT: ret float %[[FIFTH]]
define float @constant_powers(float %x) {
  %square = call float @_Z3powff(float %x, float 2.0)
  %strict = call float @_Z3powff(float %square, float 9.0)
  %fast = call afn float @_Z3powff(float %strict, float -5.0)
  ret float %fast
}

; CHECK-LABEL: @max_error_is_honoured(
; CHECK: call float @__ncpu._Z{{[0-9]+(__ncpu_avx512_)?}}sinf(
; CHECK: call double @__ncpu._Z{{[0-9]+(__ncpu_avx512_)?}}sind(
; CHECK: call double @sinf64(
; CHECK: fdiv arcp double
; CHECK: fdiv double
define double @max_error_is_honoured(float %x) {
  %loose = call float @llvm.fpbuiltin.sin.f32(float %x) "fpbuiltin-max-error"="4.0"
  %tight = call float @llvm.fpbuiltin.sin.f32(float %loose) "fpbuiltin-max-error"="1.0"
  %wide = fpext float %tight to double
  %sin = call double @llvm.fpbuiltin.sin.f64(double %wide) "fpbuiltin-max-error"="1.0"
  %rough = call arcp double @llvm.fpbuiltin.fdiv.f64(double %sin, double %wide) "fpbuiltin-max-error"="2.5"
  %exact = call arcp double @llvm.fpbuiltin.fdiv.f64(double %rough, double %wide) "fpbuiltin-max-error"="0.5"
  ret double %exact
}

; CHECK-LABEL: @other_functions_are_left(
; CHECK: call float @_Z3dot4vec3S_(
; CHECK: call float @_Z7my_sinef(
define float @other_functions_are_left(ptr %p) {
  %dot = call float @_Z3dot4vec3S_(ptr %p, ptr %p)
  %sine = call float @_Z7my_sinef(float %dot)
  ret float %sine
}

declare float @_Z6tgammaf(float)
declare float @_Z5log10f(float)
declare float @_Z16__spirv_ocl_fmaxff(float, float)
declare double @erf(double)
declare double @__devicelib_tanh(double)
declare float @_Z3powff(float, float)
declare float @llvm.fpbuiltin.sin.f32(float)
declare double @llvm.fpbuiltin.sin.f64(double)
declare double @llvm.fpbuiltin.fdiv.f64(double, double)
declare float @_Z3dot4vec3S_(ptr, ptr)
declare float @_Z7my_sinef(float)
declare spir_func signext i16 @_Z17convert_short_satDh(half)

; LLVM's saturating conversion from `half` is wrong for NaN on processors that have one.
; CHECK-LABEL: @half_saturates_as_float(
; CHECK: @llvm.fptosi.sat.i16.f32(
define i16 @half_saturates_as_float(half %x) {
  %short = call spir_func signext i16 @_Z17convert_short_satDh(half %x)
  ret i16 %short
}

; A cluster may be larger than any sub-group.
declare spir_func i32 @_Z30sub_group_clustered_reduce_addij(i32, i32)
; CHECK-LABEL: @large_cluster(
; CHECK-COUNT-64: @ncpu.sub_group.shuffle
; CHECK-NOT: @ncpu.sub_group.shuffle
; CHECK: ret i32
define i32 @large_cluster(i32 %x) {
  %sum = call spir_func i32 @_Z30sub_group_clustered_reduce_addij(i32 %x, i32 128)
  ret i32 %sum
}
