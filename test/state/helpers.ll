; A kernel keeps its ids, and fills a state for a helper that stays out of line.
; RUN: %ncpu-opt -passes=ncpu-state -S %s | FileCheck %s

target triple = "spir64"
declare i64 @ncpu.global_id.x()
declare i64 @ncpu.local_id.x()

; CHECK:      define spir_kernel void @k(ptr %out)
; CHECK:        %own = call i64 @ncpu.global_id.x()
; CHECK-NEXT:   [[ID:%.*]] = call i64 @ncpu.local_id.x()
; CHECK-NEXT:   [[FIELD:%.*]] = getelementptr i8, ptr %ncpu.state, i64 96
; CHECK-NEXT:   store i64 [[ID]], ptr [[FIELD]]
; CHECK-NEXT:   call i64 @helper(ptr %ncpu.state)
; CHECK:      define i64 @helper(ptr %state)
; CHECK-NEXT:   getelementptr i8, ptr %state, i64 96
define spir_kernel void @k(ptr %out) {
  %own = call i64 @ncpu.global_id.x()
  %theirs = call i64 @helper()
  %sum = add i64 %own, %theirs
  store i64 %sum, ptr %out
  ret void
}

define i64 @helper() {
  %id = call i64 @ncpu.local_id.x()
  ret i64 %id
}
