; The twin of a range kernel: a grid-stride loop, with its pointer loaded from the lambda as an i64.
; RUN: %run-kernels %s

; LAUNCH: wrapper global=4 {ulong=7} {int=10 int[8]=iota}
; EXPECT: @0 10 11 12 13 14 15 16 7
; LAUNCH: wrapper global=64 local=32 {ulong=5} {int=10 int[5]=iota}
; EXPECT: @0 10 11 12 13 14

target triple = "spir64"

%lambda = type { i32, ptr addrspace(4) }

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>
@__spirv_BuiltInGlobalSize = external addrspace(1) constant <3 x i64>

define spir_kernel void @wrapper(ptr byval(i64) align 8 %range, ptr byval(%lambda) align 8 %lambda) {
entry:
  %count = load i64, ptr %range, align 8
  %addend = load i32, ptr %lambda, align 8
  %field = getelementptr i8, ptr %lambda, i64 8
  %bits = load i64, ptr %field, align 8
  %data = inttoptr i64 %bits to ptr addrspace(4)
  %first = load i64, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId
  %stride = load i64, ptr addrspace(1) @__spirv_BuiltInGlobalSize
  br label %test
test:
  %i = phi i64 [ %first, %entry ], [ %next, %body ]
  %is_inside = icmp ult i64 %i, %count
  br i1 %is_inside, label %body, label %exit
body:
  %element = getelementptr inbounds i32, ptr addrspace(4) %data, i64 %i
  %value = load i32, ptr addrspace(4) %element
  %sum = add i32 %value, %addend
  store i32 %sum, ptr addrspace(4) %element
  %next = add i64 %i, %stride
  br label %test
exit:
  ret void
}
