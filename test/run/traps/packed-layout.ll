; Under the layout "e" an i64 is aligned to 4, so the last field is at byte 16, not the host's 24.
; RUN: %run-kernels %s --only default,O0,neon,prepare

; LAUNCH: fields global=2 {int=1 int=2 int=0 int=3 int=4 int=0} int[12]=iota
; EXPECT: @0 0 1 2 3 11 5 6 7 8 9 17 11

target datalayout = "e"
target triple = "native_cpu"

%record = type { i32, i64, i32, i64 }

@table = internal constant [2 x %record] [%record { i32 0, i64 0, i32 0, i64 7 },
                                          %record { i32 0, i64 0, i32 0, i64 13 }]

declare i64 @_Z28__spirv_GlobalInvocationId_xv()

define spir_kernel void @fields(ptr byval(%record) align 4 %argument, ptr addrspace(1) %records) {
  %id = call i64 @_Z28__spirv_GlobalInvocationId_xv()
  %from_argument = getelementptr %record, ptr %argument, i64 0, i32 3
  %from_table = getelementptr %record, ptr @table, i64 %id, i32 3
  %to = getelementptr %record, ptr addrspace(1) %records, i64 %id, i32 3
  %a = load i32, ptr %from_argument
  %b = load i32, ptr %from_table
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %to
  ret void
}
