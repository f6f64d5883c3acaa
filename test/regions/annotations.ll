; Metadata and attributes that speak of one call or one work-item do not reach a region. Unknown kinds do not either.
; REQUIRES: llvm-21+
; RUN: %ncpu-opt -passes=ncpu-retarget,ncpu-regions -S %s | FileCheck %s
; RUN: %ncpu-opt -passes='ncpu-retarget,ncpu-entries<no-vectorize>' -S %s | FileCheck %s --check-prefix=TYPES

target triple = "spir64"

; CHECK-LABEL: define {{.*}} @annotated.item(ptr addrspace(1) noundef align 4 %to, ptr addrspace(1) readonly %from,
; CHECK-NEXT:    %value = load i32, ptr addrspace(1) %from, align 4, !range !{{[0-9]+}}{{$}}
; CHECK-NEXT:    store i32 %value, ptr addrspace(1) %to, align 4{{$}}
; CHECK-NEXT:    ret void
define spir_kernel void @annotated(ptr addrspace(1) noundef writeonly captures(none) initializes((0, 4)) align 4 %to,
                                   ptr addrspace(1) nofree readonly %from) {
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %frozen = call ptr @llvm.invariant.start.p1(i64 4, ptr addrspace(1) %from)
  %value = load i32, ptr addrspace(1) %from, !range !3, !alias.scope !2, !invariant.load !4, !invariant.group !4, !novel !4
  store i32 %value, ptr addrspace(1) %to, !noalias !2, !nontemporal !5, !llvm.access.group !6
  call void @llvm.invariant.end.p1(ptr %frozen, i64 4, ptr addrspace(1) %from)
  ret void
}

; Types still tell accesses apart in a kernel that has only global memory and does not synchronise.
; TYPES-LABEL: define {{.*}} @plain.range(
; TYPES:         store i32 7, {{.*}} !tbaa
define spir_kernel void @plain(ptr addrspace(1) %to) {
  store i32 7, ptr addrspace(1) %to, !tbaa !9
  ret void
}

; TYPES-LABEL: define {{.*}} @with_array.range(
; TYPES:         store i32 7, ptr %{{[^,]*}}, align 4{{$}}
define spir_kernel void @with_array(ptr addrspace(1) %to, i64 %written, i64 %read) {
  %array = alloca [8 x i32]
  %first = getelementptr i32, ptr %array, i64 %written
  store i32 7, ptr %first, !tbaa !9
  %second = getelementptr i32, ptr %array, i64 %read
  %value = load i32, ptr %second, !tbaa !9
  store i32 %value, ptr addrspace(1) %to
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
!3 = !{i32 0, i32 9}
!4 = !{}
!5 = !{i32 1}
!6 = distinct !{}
!7 = !{!"types"}
!8 = !{!"int", !7, i64 0}
!9 = !{!8, !8, i64 0}
