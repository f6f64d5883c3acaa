; All arrays without a length become one last parameter, of just those functions that reach one.
; RUN: %ncpu-opt -passes=ncpu-import,ncpu-import,globaldce -S %s | FileCheck %s --implicit-check-not=@words --implicit-check-not=@bytes

target triple = "spir64"

@words = external hidden addrspace(3) global [0 x i32]
@bytes = external hidden addrspace(3) global [0 x i8]
@llvm.used = appending global [1 x ptr] [ptr @read], section "llvm.metadata"

; CHECK-DAG: define dso_local spir_kernel void @without(ptr addrspace(1) %out)
define hidden spir_kernel void @without(ptr addrspace(1) %out) {
  ret void
}

; CHECK-DAG: define i8 @read(ptr addrspace(3) %dynamic_shared_memory) {
; CHECK-DAG: getelementptr i8, ptr addrspace(3) %dynamic_shared_memory, i64 3
define i8 @read() memory(read, argmem: none) {
  %value = load i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @bytes, i64 3)
  ret i8 %value
}

; CHECK-DAG: define dso_local spir_kernel void @with(i32 %word, ptr addrspace(3) %dynamic_shared_memory)
; CHECK-DAG: store i32 %word, ptr addrspace(3) %dynamic_shared_memory
; CHECK-DAG: call i8 @read(ptr addrspace(3) %dynamic_shared_memory)
define hidden spir_kernel void @with(i32 %word) {
  store i32 %word, ptr addrspace(3) @words
  %byte = call i8 @read()
  ret void
}
