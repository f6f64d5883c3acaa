; A wrapper has taken the kernel's name, and calls it with another convention than its own.
; RUN: %run-kernels %s --only default,O0,prepare,prepare-O2

; LAUNCH: wrapped global=4 local=2 ulong[4]
; EXPECT: @0 7 8 9 10

target triple = "spir64"

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>

define spir_kernel void @0(ptr addrspace(1) %out, i64 %first) {
  %id = load i64, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId
  %element = getelementptr i64, ptr addrspace(1) %out, i64 %id
  %value = add i64 %first, %id
  store i64 %value, ptr addrspace(1) %element
  ret void
}

define spir_kernel void @1() {
  ret void
}

define spir_kernel void @wrapped(ptr addrspace(1) %out) {
  call spir_func void @0(ptr addrspace(1) %out, i64 7)
  ret void
}
