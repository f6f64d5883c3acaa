; Jump threading has copied one barrier into both arms of a branch, and has made a loop irreducible.
; RUN: split-file %s %t
; RUN: %run-kernels %t/kernels.ll --twin %t/twin.cl

;--- kernels.ll
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func i64 @_Z12get_group_idj(i32)
declare spir_func void @_Z7barrierj(i32) convergent

define spir_kernel void @both_arms(ptr addrspace(1) %data, ptr addrspace(3) %tile) {
entry:
  %gid = call spir_func i64 @_Z13get_global_idj(i32 0)
  %lid = call spir_func i64 @_Z12get_local_idj(i32 0)
  %group = call spir_func i64 @_Z12get_group_idj(i32 0)
  %mirror = sub i64 18, %lid
  %element = getelementptr i32, ptr addrspace(1) %data, i64 %gid
  %own = getelementptr i32, ptr addrspace(3) %tile, i64 %lid
  %other = getelementptr i32, ptr addrspace(3) %tile, i64 %mirror
  %value = load i32, ptr addrspace(1) %element
  %is_odd = trunc i64 %group to i1
  br i1 %is_odd, label %odd, label %even
odd:
  %tripled = mul i32 %value, 3
  store i32 %tripled, ptr addrspace(3) %own
  call spir_func void @_Z7barrierj(i32 1)
  br label %join
even:
  store i32 %value, ptr addrspace(3) %own
  call spir_func void @_Z7barrierj(i32 1)
  br label %join
join:
  %kept = phi i32 [ %tripled, %odd ], [ 9, %even ]
  %read = load i32, ptr addrspace(3) %other
  %result = xor i32 %read, %kept
  store i32 %result, ptr addrspace(1) %element
  ret void
}

define spir_kernel void @two_entries(ptr addrspace(1) %data, ptr addrspace(3) %tile) {
entry:
  %gid = call spir_func i64 @_Z13get_global_idj(i32 0)
  %lid = call spir_func i64 @_Z12get_local_idj(i32 0)
  %group = call spir_func i64 @_Z12get_group_idj(i32 0)
  %mirror = sub i64 18, %lid
  %element = getelementptr i32, ptr addrspace(1) %data, i64 %gid
  %own = getelementptr i32, ptr addrspace(3) %tile, i64 %lid
  %other = getelementptr i32, ptr addrspace(3) %tile, i64 %mirror
  %value = load i32, ptr addrspace(1) %element
  %is_odd = trunc i64 %group to i1
  br i1 %is_odd, label %scale, label %exchange
exchange:
  %round = phi i32 [ 0, %entry ], [ %next, %scale ]
  %sent = phi i32 [ %value, %entry ], [ %scaled, %scale ]
  store i32 %sent, ptr addrspace(3) %own
  call spir_func void @_Z7barrierj(i32 1)
  %read = load i32, ptr addrspace(3) %other
  %sum = add i32 %read, %round
  br label %scale
scale:
  %done = phi i32 [ 0, %entry ], [ %round, %exchange ]
  %received = phi i32 [ %value, %entry ], [ %sum, %exchange ]
  call spir_func void @_Z7barrierj(i32 1)
  %scaled = mul i32 %received, 5
  %next = add i32 %done, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %exchange, label %exit
exit:
  store i32 %scaled, ptr addrspace(1) %element
  ret void
}

;--- twin.cl
// LAUNCH: both_arms global=57 local=19 uint[57] local[76]
kernel void both_arms(global uint *data, local uint *tile) {
  size_t gid = get_global_id(0), lid = get_local_id(0);
  bool is_odd = get_group_id(0) % 2;
  tile[lid] = is_odd ? data[gid] * 3 : data[gid];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[gid] = tile[18 - lid] ^ (is_odd ? data[gid] * 3 : 9);
}

// LAUNCH: two_entries global=57 local=19 uint[57] local[76]
kernel void two_entries(global uint *data, local uint *tile) {
  size_t gid = get_global_id(0), lid = get_local_id(0);
  for (uint round = 0; round < 3; round++) {
    if (round > 0 || get_group_id(0) % 2 == 0) {
      tile[lid] = data[gid];
      barrier(CLK_LOCAL_MEM_FENCE);
      data[gid] = tile[18 - lid] + round;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    data[gid] *= 5;
  }
}
