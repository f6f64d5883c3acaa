; The module gets a CPU's triple, conventions and features, and keeps the input's offsets.
; RUN: %ncpu-opt -mtriple=x86_64-unknown-linux-gnu -passes='ncpu-retarget<cpu=x86-64-v3>' -S %s \
; RUN:   | FileCheck %s --implicit-check-not=spir_ --implicit-check-not=min-legal --implicit-check-not=@unused

target datalayout = "e"
; CHECK: target datalayout = "{{.*}}i64:64
%moves = type { i32, i64 }
%stays = type { i32, i32 }

; CHECK: @table = internal constant <{ {{.*}} }> <{ {{.*}}i32 1, [0 x i8] zeroinitializer, i64 2,
@table = constant %moves { i32 1, i64 2 }

define spir_func void @unused() {
  ret void
}

; CHECK:      define void @k(ptr byval([12 x i8]) align 4 %by_value, ptr %p, i64 %i)
; CHECK-NEXT:   alloca [12 x i8]
; CHECK-NEXT:   mul i64 %i, 12
; CHECK-NEXT:   add i64 %{{.*}}, 4
; CHECK:        getelementptr %stays
; CHECK:        load i64, ptr getelementptr (i8, ptr @table, i64 4)
; CHECK:      "prefer-vector-width"="256" "target-cpu"="x86-64-v3"
define spir_kernel void @k(ptr byval(%moves) %by_value, ptr %p, i64 %i) "min-legal-vector-width"="0" "target-cpu"="x86-64" {
  %private = alloca %moves
  %moved = getelementptr %moves, ptr %p, i64 %i, i32 1
  %stayed = getelementptr %stays, ptr %p, i64 %i, i32 1
  %field = load i64, ptr getelementptr (%moves, ptr @table, i64 0, i32 1)
  ret void
}
