; The state goes to the helpers that need it, through recursion too, and to no other.
; RUN: env NCPU_LOG=debug %ncpu-opt -passes=ncpu-prepare -S %s 2> %t.log \
; RUN:   | FileCheck %s --implicit-check-not=thread_local --implicit-check-not=@unreachable
; RUN: FileCheck %s --check-prefix=LOG < %t.log

; LOG: cloned 4 functions
; CHECK-DAG: define internal i64 @plain(i64 %x) [[PURE:#[0-9]+]]
; CHECK-DAG: define internal i64 @reads_id(ptr %state) [[READS:#[0-9]+]]
; CHECK-DAG: getelementptr i8, ptr %state, i64 104
; CHECK-DAG: define internal i64 @even(i64 %n, ptr %state)
; CHECK-DAG: define internal i64 @odd(i64 %n, ptr %state)
; CHECK-DAG: call i64 @reads_id(ptr %state){{$}}
; CHECK-DAG: attributes [[PURE]] = { nounwind speculatable memory(none) }
; CHECK-DAG: attributes [[READS]] = { nounwind }

target triple = "spir64"
declare spir_func i64 @_Z12get_local_idj(i32)

define spir_func i64 @plain(i64 %x) nounwind speculatable memory(none) {
  ret i64 %x
}

define spir_func i64 @reads_id() nounwind speculatable memory(none) {
  %id = call spir_func i64 @_Z12get_local_idj(i32 1)
  ret i64 %id
}

define spir_func i64 @unreachable() {
  %id = call spir_func i64 @reads_id()
  ret i64 %id
}

define spir_func i64 @even(i64 %n) {
  %result = call spir_func i64 @odd(i64 %n)
  ret i64 %result
}

define spir_func i64 @odd(i64 %n) {
  %done = icmp eq i64 %n, 0
  br i1 %done, label %base, label %step
base:
  %id = call spir_func i64 @reads_id() memory(none)
  ret i64 %id
step:
  %less = sub i64 %n, 1
  %result = call spir_func i64 @even(i64 %less)
  ret i64 %result
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %n = call spir_func i64 @plain(i64 3)
  %id = call spir_func i64 @even(i64 %n)
  store i64 %id, ptr addrspace(1) %out
  ret void
}
