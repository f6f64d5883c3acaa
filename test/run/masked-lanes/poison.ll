; A condition may be poison in the lanes that never reach its branch. It must not spoil their mask.
; RUN: split-file %s %t
; RUN: %run-kernels %t/kernels.ll --twin %t/twin.cl

;--- kernels.ll
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @shift(ptr addrspace(1) %data) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %amount = load i32, ptr addrspace(1) %own
  %in_range = icmp ult i32 %amount, 32
  br i1 %in_range, label %test, label %exit
test:
  %bits = lshr i32 u0x5a5a5a5a, %amount
  %is_set = trunc i32 %bits to i1
  br i1 %is_set, label %write, label %exit
write:
  store i32 %bits, ptr addrspace(1) %own
  br label %exit
exit:
  ret void
}

; The phi is poison on exactly the edge whose lanes do not go on to use it.
define spir_kernel void @merged(ptr addrspace(1) %data) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %value = load i32, ptr addrspace(1) %own
  %is_odd = trunc i32 %value to i1
  br i1 %is_odd, label %odd, label %join
odd:
  %next = add i32 %value, 2
  store volatile i32 %next, ptr addrspace(1) %own
  %is_small = icmp ult i32 %value, 50
  br label %join
join:
  %maybe = phi i1 [ %is_small, %odd ], [ poison, %entry ]
  %wanted = select i1 %is_odd, i1 %maybe, i1 false
  br i1 %wanted, label %write, label %exit
write:
  store i32 0, ptr addrspace(1) %own
  br label %exit
exit:
  ret void
}

; Lanes that have left the loop would overflow `nuw` if they went on.
define spir_kernel void @finished_lanes(ptr addrspace(1) %data) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %own = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %start = load i32, ptr addrspace(1) %own
  br label %loop
loop:
  %value = phi i32 [ %start, %entry ], [ %doubled, %loop ]
  %doubled = shl nuw i32 %value, 1
  %again = icmp sgt i32 %doubled, 0
  br i1 %again, label %loop, label %exit
exit:
  store i32 %doubled, ptr addrspace(1) %own
  ret void
}

;--- twin.cl
// LAUNCH: shift global=101 uint[101]=0..64
kernel void shift(global uint *data) {
  global uint *own = data + get_global_id(0);
  if (*own < 32 && 0x5a5a5a5au >> *own & 1)
    *own = 0x5a5a5a5au >> *own;
}

// LAUNCH: merged global=101 uint[101]=0..100
kernel void merged(global uint *data) {
  global uint *own = data + get_global_id(0);
  if (*own & 1)
    *own = *own < 50 ? 0 : *own + 2;
}

// LAUNCH: finished_lanes global=101 uint[101]=1,0x7fffffff,77,0x40000000,0x12345
kernel void finished_lanes(global uint *data) {
  global uint *own = data + get_global_id(0);
  *own <<= clz(*own);
}
