; Lowered by the release that wrote descriptor version 1. Never regenerate it: it stands for what
; users have stored. Its source:
;
;   kernel void mirror(global int *data, local int *tile, int factor) {
;     int own = tile[get_local_id(0)] = data[get_global_id(0)];
;     barrier(CLK_LOCAL_MEM_FENCE);
;     data[get_global_id(0)] = own + factor * tile[get_local_size(0) - 1 - get_local_id(0)];
;   }
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@0 = private unnamed_addr constant [72 x i8] c"ncpu: %sin kernel '%s': no memory for the %lu bytes that a group needs\0A\00", align 1
@1 = private unnamed_addr constant [1 x i8] zeroinitializer, align 1
@2 = private constant [3 x { i32, i32 }] [{ i32, i32 } { i32 1, i32 8 }, { i32, i32 } { i32 2, i32 8 }, { i32, i32 } { i32 0, i32 4 }]
@3 = private unnamed_addr constant [7 x i8] c"mirror\00", align 1
@4 = private constant { i32, i32, ptr, ptr, ptr, i64, i64, i64, i64, [3 x i64], [2 x i32], i32, i32, i64, ptr, ptr, i64 } { i32 1, i32 1, ptr @3, ptr @5, ptr @2, i64 3, i64 0, i64 4, i64 0, [3 x i64] zeroinitializer, [2 x i32] [i32 1, i32 1], i32 4, i32 0, i64 342, ptr @1, ptr null, i64 0 }
@ncpu.kernels = private constant [1 x { ptr, ptr }] [{ ptr, ptr } { ptr @3, ptr @mirror.SYCLNCPU }], section "ncpu_kernels", align 8
@llvm.used = appending global [1 x ptr] [ptr @ncpu.kernels], section "llvm.metadata"

@ncpu.own = private alias void (ptr, ptr), ptr @mirror.SYCLNCPU

define internal void @5(ptr readonly captures(none) %0, ptr noalias readonly captures(none) %1, ptr noalias readonly captures(none) %2, ptr captures(none) %3) #0 {
  %5 = load ptr addrspace(1), ptr %0, align 8
  %6 = getelementptr i8, ptr %0, i64 8
  %7 = load ptr addrspace(3), ptr %6, align 8
  %8 = getelementptr i8, ptr %0, i64 16
  %9 = load ptr, ptr %8, align 8
  %10 = load i32, ptr %9, align 1
  %11 = getelementptr i8, ptr %1, i64 24
  %12 = load i64, ptr %11, align 8, !range !8, !noundef !9
  %13 = getelementptr i8, ptr %1, i64 32
  %14 = load i64, ptr %13, align 8, !range !8, !noundef !9
  %15 = getelementptr i8, ptr %1, i64 40
  %16 = load i64, ptr %15, align 8, !range !8, !noundef !9
  %17 = load i64, ptr %2, align 8
  %18 = getelementptr i8, ptr %2, i64 8
  %19 = load i64, ptr %18, align 8
  %20 = getelementptr i8, ptr %2, i64 16
  %21 = load i64, ptr %20, align 8
  %22 = getelementptr i8, ptr %2, i64 24
  %23 = load i64, ptr %22, align 8
  %24 = getelementptr i8, ptr %2, i64 32
  %25 = load i64, ptr %24, align 8
  %26 = getelementptr i8, ptr %2, i64 40
  %27 = load i64, ptr %26, align 8
  %28 = getelementptr i8, ptr %1, i64 72
  %29 = load i64, ptr %28, align 8
  %30 = getelementptr i32, ptr addrspace(1) %5, i64 %29
  %31 = getelementptr i32, ptr addrspace(3) %7, i64 %12
  br label %32

32:
  %33 = phi i64 [ %21, %4 ], [ %101, %98 ]
  br label %34

34:
  %35 = phi i64 [ %19, %32 ], [ %97, %94 ]
  br label %36

36:
  %37 = phi i64 [ %17, %34 ], [ %93, %90 ]
  %38 = mul i64 %37, %12
  %39 = getelementptr i32, ptr addrspace(1) %30, i64 %38
  br label %40

40:
  %41 = phi i64 [ 0, %36 ], [ %61, %60 ]
  %42 = mul nuw nsw i64 %41, %14
  br label %43

43:
  %44 = phi i64 [ 0, %40 ], [ %58, %57 ]
  %45 = add nuw nsw i64 %44, %42
  %46 = mul i64 %45, %12
  br label %47

47:
  %48 = phi i64 [ 0, %43 ], [ %55, %47 ]
  %49 = add nuw nsw i64 %48, %46
  %50 = getelementptr i32, ptr addrspace(1) %39, i64 %48
  %51 = load i32, ptr addrspace(1) %50, align 4, !tbaa !4, !noalias !10
  %52 = shl nuw nsw i64 %49, 2
  %53 = getelementptr i8, ptr %3, i64 %52
  store i32 %51, ptr %53, align 4, !noalias !10
  %54 = getelementptr inbounds nuw i32, ptr addrspace(3) %7, i64 %48
  store i32 %51, ptr addrspace(3) %54, align 4, !tbaa !4, !noalias !10
  %55 = add nuw nsw i64 %48, 1
  %56 = icmp eq i64 %55, %12
  br i1 %56, label %57, label %47, !llvm.loop !13

57:
  %58 = add nuw nsw i64 %44, 1
  %59 = icmp eq i64 %58, %14
  br i1 %59, label %60, label %43, !llvm.loop !15

60:
  %61 = add nuw nsw i64 %41, 1
  %62 = icmp eq i64 %61, %16
  br i1 %62, label %63, label %40, !llvm.loop !16

63:
  %64 = phi i64 [ %88, %87 ], [ 0, %60 ]
  %65 = mul nuw nsw i64 %64, %14
  br label %66

66:
  %67 = phi i64 [ 0, %63 ], [ %85, %84 ]
  %68 = add nuw nsw i64 %67, %65
  %69 = mul i64 %68, %12
  br label %70

70:
  %71 = phi i64 [ 0, %66 ], [ %82, %70 ]
  %72 = add nuw nsw i64 %71, %69
  %73 = getelementptr i32, ptr addrspace(1) %39, i64 %71
  %74 = shl nuw nsw i64 %72, 2
  %75 = getelementptr i8, ptr %3, i64 %74
  %76 = load i32, ptr %75, align 4
  %77 = xor i64 %71, -1
  %78 = getelementptr i32, ptr addrspace(3) %31, i64 %77
  %79 = load i32, ptr addrspace(3) %78, align 4, !tbaa !4
  %80 = mul nsw i32 %79, %10
  %81 = add nsw i32 %80, %76
  store i32 %81, ptr addrspace(1) %73, align 4, !tbaa !4
  %82 = add nuw nsw i64 %71, 1
  %83 = icmp eq i64 %82, %12
  br i1 %83, label %84, label %70, !llvm.loop !17

84:
  %85 = add nuw nsw i64 %67, 1
  %86 = icmp eq i64 %85, %14
  br i1 %86, label %87, label %66, !llvm.loop !18

87:
  %88 = add nuw nsw i64 %64, 1
  %89 = icmp eq i64 %88, %16
  br i1 %89, label %90, label %63, !llvm.loop !19

90:
  %91 = sub i64 %23, %37
  %92 = icmp ugt i64 %91, 1
  %93 = add i64 %37, 1
  br i1 %92, label %36, label %94, !llvm.loop !20

94:
  %95 = sub i64 %25, %35
  %96 = icmp ugt i64 %95, 1
  %97 = add i64 %35, 1
  br i1 %96, label %34, label %98, !llvm.loop !21

98:
  %99 = sub i64 %27, %33
  %100 = icmp ugt i64 %99, 1
  %101 = add i64 %33, 1
  br i1 %100, label %32, label %102, !llvm.loop !22

102:
  ret void
}

define void @mirror.SYCLNCPU(ptr readonly captures(none) %0, ptr readonly captures(none) %1) #1 prefix { i64, i64 } { i64 7235877730697571967, i64 sub (i64 ptrtoint (ptr @4 to i64), i64 ptrtoint (ptr @ncpu.own to i64)) } {
  %3 = alloca [15 x i64], align 8
  %4 = alloca [6 x i64], align 8
  %5 = getelementptr i8, ptr %1, i64 24
  %6 = load i64, ptr %5, align 8
  store i64 %6, ptr %3, align 8
  %7 = getelementptr i8, ptr %1, i64 48
  %8 = load i64, ptr %7, align 8
  %9 = getelementptr inbounds nuw i8, ptr %3, i64 24
  store i64 %8, ptr %9, align 8
  %10 = getelementptr i8, ptr %1, i64 120
  %11 = load i64, ptr %10, align 8
  %12 = getelementptr inbounds nuw i8, ptr %3, i64 48
  store i64 %11, ptr %12, align 8
  %13 = getelementptr i8, ptr %1, i64 144
  %14 = load i64, ptr %13, align 8
  %15 = getelementptr inbounds nuw i8, ptr %3, i64 72
  store i64 %14, ptr %15, align 8
  %16 = getelementptr i8, ptr %1, i64 72
  %17 = load i64, ptr %16, align 8
  store i64 %17, ptr %4, align 8
  %18 = add i64 %17, 1
  %19 = getelementptr inbounds nuw i8, ptr %4, i64 24
  store i64 %18, ptr %19, align 8
  %20 = getelementptr i8, ptr %1, i64 32
  %21 = load i64, ptr %20, align 8
  %22 = getelementptr inbounds nuw i8, ptr %3, i64 8
  store i64 %21, ptr %22, align 8
  %23 = getelementptr i8, ptr %1, i64 56
  %24 = load i64, ptr %23, align 8
  %25 = getelementptr inbounds nuw i8, ptr %3, i64 32
  store i64 %24, ptr %25, align 8
  %26 = getelementptr i8, ptr %1, i64 128
  %27 = load i64, ptr %26, align 8
  %28 = getelementptr inbounds nuw i8, ptr %3, i64 56
  store i64 %27, ptr %28, align 8
  %29 = getelementptr i8, ptr %1, i64 152
  %30 = load i64, ptr %29, align 8
  %31 = getelementptr inbounds nuw i8, ptr %3, i64 80
  store i64 %30, ptr %31, align 8
  %32 = getelementptr i8, ptr %1, i64 80
  %33 = load i64, ptr %32, align 8
  %34 = getelementptr inbounds nuw i8, ptr %4, i64 8
  store i64 %33, ptr %34, align 8
  %35 = add i64 %33, 1
  %36 = getelementptr inbounds nuw i8, ptr %4, i64 32
  store i64 %35, ptr %36, align 8
  %37 = getelementptr i8, ptr %1, i64 40
  %38 = load i64, ptr %37, align 8
  %39 = getelementptr inbounds nuw i8, ptr %3, i64 16
  store i64 %38, ptr %39, align 8
  %40 = getelementptr i8, ptr %1, i64 64
  %41 = load i64, ptr %40, align 8
  %42 = getelementptr inbounds nuw i8, ptr %3, i64 40
  store i64 %41, ptr %42, align 8
  %43 = getelementptr i8, ptr %1, i64 136
  %44 = load i64, ptr %43, align 8
  %45 = getelementptr inbounds nuw i8, ptr %3, i64 64
  store i64 %44, ptr %45, align 8
  %46 = getelementptr i8, ptr %1, i64 160
  %47 = load i64, ptr %46, align 8
  %48 = getelementptr inbounds nuw i8, ptr %3, i64 88
  store i64 %47, ptr %48, align 8
  %49 = getelementptr i8, ptr %1, i64 88
  %50 = load i64, ptr %49, align 8
  %51 = getelementptr inbounds nuw i8, ptr %4, i64 16
  store i64 %50, ptr %51, align 8
  %52 = add i64 %50, 1
  %53 = getelementptr inbounds nuw i8, ptr %4, i64 40
  store i64 %52, ptr %53, align 8
  %54 = getelementptr inbounds nuw i8, ptr %3, i64 96
  store ptr null, ptr %54, align 8
  %55 = getelementptr inbounds nuw i8, ptr %3, i64 104
  store i64 -1, ptr %55, align 8
  %56 = add i64 %21, -1
  %57 = or i64 %30, %56
  %58 = icmp eq i64 %57, 0
  %59 = select i1 %58, i64 1, i64 2
  %60 = add i64 %38, -1
  %61 = or i64 %47, %60
  %62 = icmp eq i64 %61, 0
  %63 = select i1 %62, i64 %59, i64 3
  %64 = getelementptr inbounds nuw i8, ptr %3, i64 112
  store i64 %63, ptr %64, align 8
  %65 = shl i64 %8, 2
  %66 = mul i64 %65, %24
  %67 = mul i64 %66, %41
  %68 = add i64 %67, 508
  %69 = and i64 %68, -512
  %70 = icmp ult i64 %69, 65537
  br i1 %70, label %71, label %73

71:
  %72 = alloca i8, i64 %69, align 128
  call void @5(ptr %0, ptr nonnull %3, ptr nonnull %4, ptr nonnull %72)
  br label %79

73:
  %74 = tail call align 128 ptr @aligned_alloc(i64 128, i64 %69)
  %75 = icmp eq ptr %74, null
  br i1 %75, label %76, label %78

76:
  %77 = tail call i32 (i32, ptr, ...) @dprintf(i32 2, ptr nonnull @0, ptr nonnull @1, ptr nonnull @3, i64 %69)
  tail call void @abort() #5
  unreachable

78:
  call void @5(ptr %0, ptr nonnull %3, ptr nonnull %4, ptr nonnull %74)
  tail call void @free(ptr nonnull %74)
  br label %79

79:
  ret void
}

declare noalias noundef ptr @aligned_alloc(i64 allocalign noundef, i64 noundef) local_unnamed_addr #2

declare i32 @dprintf(i32, ptr, ...) local_unnamed_addr

declare void @abort() local_unnamed_addr #3

declare void @free(ptr allocptr noundef captures(none)) local_unnamed_addr #4

attributes #0 = { nofree noinline norecurse nosync nounwind memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) uwtable "frame-pointer"="all" "no-trapping-math"="true" "prefer-vector-width"="128" "target-cpu"="x86-64" "target-features" }
attributes #1 = { uwtable "prefer-vector-width"="128" "target-cpu"="x86-64" "target-features" }
attributes #2 = { mustprogress nofree nounwind willreturn allockind("alloc,uninitialized,aligned") allocsize(1) memory(inaccessiblemem: readwrite) "alloc-family"="malloc" }
attributes #3 = { cold nofree noreturn nounwind }
attributes #4 = { mustprogress nounwind willreturn allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="malloc" }
attributes #5 = { noreturn }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{!"clang"}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = !{i64 1, i64 8193}
!9 = !{}
!10 = !{!11}
!11 = distinct !{!11, !12, !"mirror.item.region0: %KeptAfter"}
!12 = distinct !{!12, !"mirror.item.region0"}
!13 = distinct !{!13, !14}
!14 = !{!"llvm.loop.unroll.disable"}
!15 = distinct !{!15, !14}
!16 = distinct !{!16, !14}
!17 = distinct !{!17, !14}
!18 = distinct !{!18, !14}
!19 = distinct !{!19, !14}
!20 = distinct !{!20, !14}
!21 = distinct !{!21, !14}
!22 = distinct !{!22, !14}
