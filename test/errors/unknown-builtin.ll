; One diagnostic lists every kernel's error, and none for what no kernel reaches.
; RUN: llvm-extract --delete --func=loads %s -o %t.calls.bc
; RUN: %refuses %t.calls.bc | FileCheck %s --check-prefix=CALLS --implicit-check-not=Unused
; RUN: llvm-extract --delete --func=calls --func=calls_too %s -o %t.loads.bc
; RUN: %refuses %t.loads.bc | FileCheck %s --check-prefix=LOADS --implicit-check-not=Unused

; CALLS-DAG: in kernel 'calls': {{.*}}__spirv_NoSuchThing
; CALLS-DAG: in kernel 'calls_too': {{.*}}__mux_no_such_thing
; LOADS: in kernel 'loads': {{.*}}__spirv_BuiltInNoSuchId

target triple = "spir64"

@__spirv_BuiltInNoSuchId = external addrspace(1) constant <3 x i64>
@__spirv_BuiltInUnusedId = external addrspace(1) constant <3 x i64>

declare spir_func i32 @_Z19__spirv_NoSuchThingi(i32)
declare void @__mux_no_such_thing()
declare spir_func i32 @_Z19__spirv_UnusedThingi(i32)

define spir_func i32 @unreached() {
  %value = call spir_func i32 @_Z19__spirv_UnusedThingi(i32 1)
  ret i32 %value
}

define spir_kernel void @calls(ptr addrspace(1) %out) {
  %value = call spir_func i32 @_Z19__spirv_NoSuchThingi(i32 1)
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @calls_too() {
  call void @__mux_no_such_thing()
  ret void
}

define spir_kernel void @loads(ptr addrspace(1) %out) {
  %value = load i64, ptr addrspace(1) @__spirv_BuiltInNoSuchId
  store i64 %value, ptr addrspace(1) %out
  ret void
}
