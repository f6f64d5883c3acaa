; If one function whose address is taken needs the state, all do, and every indirect call passes it.
; RUN: %ncpu-opt -passes=ncpu-prepare -S %s | FileCheck %s

; CHECK-DAG: define internal i64 @own_id(ptr %state)
; CHECK-DAG: define internal i64 @zero(ptr %state)
; CHECK-DAG: call i64 %chosen(ptr %state)

target triple = "spir64"
declare spir_func i64 @_Z13get_global_idj(i32)

define spir_func i64 @own_id() {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  ret i64 %id
}

define spir_func i64 @zero() {
  ret i64 0
}

define spir_kernel void @k(ptr addrspace(1) %out, i1 %which) {
  %chosen = select i1 %which, ptr @own_id, ptr @zero
  %value = call spir_func i64 %chosen()
  store i64 %value, ptr addrspace(1) %out
  ret void
}
