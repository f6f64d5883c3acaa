; Which routine a call gets, by the processor and by its flags.
; RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu-builtins<cpu=x86-64-v4>' -S %s | FileCheck %s --check-prefix=AVX512
; RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu-builtins<cpu=x86-64-v3>' -S %s | FileCheck %s --implicit-check-not=ncpu.avx512

; AVX512-LABEL: @by_flags(
; AVX512-NEXT: @__ncpu._Z17__ncpu_avx512_expd(
; AVX512-NEXT: @__ncpu._Z17__ncpu_avx512_expd(
; AVX512-NEXT: @__ncpu._Z25__ncpu_avx512_relaxed_expd(
; AVX512-NEXT: @__ncpu._Z17__ncpu_avx512_expd(
; CHECK-LABEL: @by_flags(
; CHECK-COUNT-4: @__ncpu._Z3expd(
define double @by_flags(double %x) {
  %precise = call double @_Z3expd(double %x)
  %fast = call afn double @_Z3expd(double %precise)
  %relaxed = call afn nnan ninf double @_Z3expd(double %fast)
  %bounded = call fast double @llvm.fpbuiltin.exp.f64(double %relaxed) "fpbuiltin-max-error"="4.0"
  ret double %bounded
}

declare double @_Z3expd(double)
declare double @llvm.fpbuiltin.exp.f64(double)
