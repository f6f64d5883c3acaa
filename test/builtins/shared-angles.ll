; The sine and the cosine of one angle reduce it once. With fast math, a sine alone has a shorter routine.
; RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu-builtins<cpu=x86-64-v3>,ncpu-canonicalize<cpu=x86-64-v3>,function(early-cse)' -S %s \
; RUN:   | grep -E '^define|0x3FE45F306DC9C883|0x3FD45F306DC9C883' | FileCheck %s

; The constants are 2 / pi and 1 / pi.
; CHECK-LABEL: @both(
; CHECK-NEXT: 0x3FE45F306DC9C883
; CHECK-NEXT: @apart(
; CHECK-NEXT: 0x3FD45F306DC9C883
; CHECK-NEXT: 0x3FD45F306DC9C883
define spir_kernel void @both(ptr %out, double %x) {
  %sine = call afn double @_Z3sind(double %x)
  %cosine = call afn double @_Z3cosd(double %x)
  %sum = fadd double %sine, %cosine
  store double %sum, ptr %out
  ret void
}

define spir_kernel void @apart(ptr %out, double %x) {
  %sine = call afn double @_Z3sind(double %x)
  %cosine = call afn double @_Z3cosd(double %sine)
  store double %cosine, ptr %out
  ret void
}

declare double @_Z3sind(double)
declare double @_Z3cosd(double)
