; OpenCL C reserves no name of the C library. What a module calls so must not stand in for the
; functions that lowered code needs: here `memset`, `fmodf`, `aligned_alloc`, `free`, `abort` and `dprintf`.
; RUN: %run-kernels %s --only default,O0 --also check

target triple = "spir64"

@dprintf = addrspace(2) constant i32 100
@aligned_alloc = addrspace(2) constant i32 20

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func void @_Z7barrierj(i32) convergent

define spir_func void @memset(ptr addrspace(1) %element) noinline cold {
  %old = load i32, ptr addrspace(1) %element
  %step = load volatile i32, ptr addrspace(2) @dprintf
  %new = add i32 %old, %step
  store i32 %new, ptr addrspace(1) %element
  ret void
}

define spir_func float @fmodf(float %x, float %y) noinline cold {
  %remainder = frem float %x, %y
  %result = fadd float %remainder, 1.0
  ret float %result
}

define spir_func i32 @abort(i32 %index) noinline cold {
  %array = alloca [50000 x i32]
  call void @llvm.memset(ptr %array, i8 1, i64 200000, i1 true)
  %element = getelementptr i32, ptr %array, i32 %index
  %ones = load volatile i32, ptr %element
  %is_set = icmp eq i32 %ones, u0x01010101
  %step = load volatile i32, ptr addrspace(2) @aligned_alloc
  %result = select i1 %is_set, i32 %step, i32 0
  ret i32 %result
}

; LAUNCH: free global=4 local=4 int[4]=iota
; EXPECT: @0 121 123 125 124
define spir_kernel void @free(ptr addrspace(1) %data) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %element = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %index = load i32, ptr addrspace(1) %element
  call spir_func void @memset(ptr addrspace(1) %element)
  call spir_func void @_Z7barrierj(i32 1)
  %twenty = call spir_func i32 @abort(i32 %index)
  %real = sitofp i32 %index to float
  %remainder = call spir_func float @fmodf(float %real, float 3.0)
  %whole = fptosi float %remainder to i32
  %old = load i32, ptr addrspace(1) %element
  %some = add i32 %old, %twenty
  %all = add i32 %some, %whole
  store i32 %all, ptr addrspace(1) %element
  ret void
}
