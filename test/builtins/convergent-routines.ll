; A routine that holds a barrier or a ballot is convergent, so that LLVM does not thread jumps through it.
; RUN: %ncpu-opt -passes='ncpu-builtins,simplifycfg,jump-threading' -S %s | FileCheck %s

; CHECK-LABEL: define void @between_equal_conditions(
; CHECK: call void @__ncpu._Z7barrierj(
; CHECK-NOT: call
; CHECK: ret void
; CHECK: define internal void @__ncpu._Z7barrierj({{.*}} #[[ROUTINE:[0-9]+]]
; CHECK: attributes #[[ROUTINE]] = { {{.*}}convergent
define void @between_equal_conditions(i1 %is_first, ptr %p) {
  br i1 %is_first, label %before, label %wait
before:
  store i32 1, ptr %p
  br label %wait
wait:
  call void @_Z7barrierj(i32 1)
  br i1 %is_first, label %after, label %done
after:
  store i32 2, ptr %p
  br label %done
done:
  ret void
}

declare void @_Z7barrierj(i32)
