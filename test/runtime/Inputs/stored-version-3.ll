; Lowered by the release that wrote descriptor version 3. Never regenerate it: it stands for what
; users have stored. Its source:
;
;   global int totals[2] = {0, 5};
;   global int *total = &totals[1];
;   kernel void count(global int *out) {
;     if (get_global_id(0) == 0)
;       *out = ++*total;
;   }
;   kernel void mirror(global int *data, local int *tile, int factor) {
;     int own = tile[get_local_id(0)] = data[get_global_id(0)];
;     barrier(CLK_LOCAL_MEM_FENCE);
;     data[get_global_id(0)] = own + factor * tile[get_local_size(0) - 1 - get_local_id(0)] + *total - 5;
;   }
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@0 = internal addrspace(1) global [2 x i32] [i32 0, i32 5], align 4
@1 = internal addrspace(1) global ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @0, i64 4), align 8
@2 = private unnamed_addr constant [7 x i8] c"totals\00", align 1
@3 = private constant [2 x i32] [i32 0, i32 5]
@4 = private unnamed_addr constant [6 x i8] c"total\00", align 1
@5 = private constant ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @0, i64 4)
@6 = private constant [1 x { i64, i64 }] zeroinitializer
@7 = private constant [2 x { ptr, ptr, i64, i64, ptr, ptr, i64, i64 }] [{ ptr, ptr, i64, i64, ptr, ptr, i64, i64 } { ptr @2, ptr addrspacecast (ptr addrspace(1) @0 to ptr), i64 8, i64 4, ptr @3, ptr null, i64 0, i64 0 }, { ptr, ptr, i64, i64, ptr, ptr, i64, i64 } { ptr @4, ptr addrspacecast (ptr addrspace(1) @1 to ptr), i64 8, i64 8, ptr @5, ptr @6, i64 1, i64 0 }]
@8 = private constant [2 x ptr] [ptr addrspacecast (ptr addrspace(1) @0 to ptr), ptr addrspacecast (ptr addrspace(1) @1 to ptr)]
@9 = private unnamed_addr constant [1 x i8] zeroinitializer, align 1
@10 = private constant [1 x { i32, i32 }] [{ i32, i32 } { i32 1, i32 8 }]
@11 = private unnamed_addr constant [6 x i8] c"count\00", align 1
@12 = private constant { i32, i32, ptr, ptr, ptr, i64, i64, i64, i64, [3 x i64], [2 x i32], i32, i32, i64, ptr, ptr, i64, ptr, ptr, i64, ptr } { i32 3, i32 64, ptr @11, ptr @19, ptr @10, i64 1, i64 0, i64 0, i64 0, [3 x i64] zeroinitializer, [2 x i32] [i32 1, i32 1], i32 4, i32 0, i64 235, ptr @9, ptr null, i64 0, ptr null, ptr @7, i64 2, ptr @8 }
@13 = private constant [3 x { i32, i32 }] [{ i32, i32 } { i32 1, i32 8 }, { i32, i32 } { i32 2, i32 8 }, { i32, i32 } { i32 0, i32 4 }]
@14 = private unnamed_addr constant [7 x i8] c"mirror\00", align 1
@15 = private constant { i32, i32, ptr, ptr, ptr, i64, i64, i64, i64, [3 x i64], [2 x i32], i32, i32, i64, ptr, ptr, i64, ptr, ptr, i64, ptr } { i32 3, i32 65, ptr @14, ptr @20, ptr @13, i64 3, i64 0, i64 4, i64 0, [3 x i64] zeroinitializer, [2 x i32] [i32 1, i32 1], i32 4, i32 0, i64 491, ptr @9, ptr null, i64 0, ptr null, ptr @7, i64 2, ptr @8 }
@16 = private unnamed_addr constant [67 x i8] c"ncpu: %sin kernel '%s': no memory for the %lu bytes that it needs\0A\00", align 1
@17 = private unnamed_addr constant [1 x i8] zeroinitializer, align 1
@18 = private unnamed_addr constant [7 x i8] c"mirror\00", align 1
@ncpu.kernels = private constant [2 x { ptr, ptr }] [{ ptr, ptr } { ptr @11, ptr @count.SYCLNCPU }, { ptr, ptr } { ptr @14, ptr @mirror.SYCLNCPU }], section "ncpu_kernels", align 8
@llvm.used = appending global [1 x ptr] [ptr @ncpu.kernels], section "llvm.metadata"

@ncpu.own = private alias void (ptr, ptr), ptr @count.SYCLNCPU
@ncpu.own.13 = private alias void (ptr, ptr), ptr @mirror.SYCLNCPU

define internal void @19(ptr %0, ptr noalias %1, ptr noalias %2, ptr %3) #0 {
  %5 = load ptr addrspace(1), ptr %0, align 8
  %6 = getelementptr i8, ptr %1, i64 24
  %7 = load i64, ptr %6, align 8, !range !7, !noundef !8
  %8 = getelementptr i8, ptr %1, i64 32
  %9 = load i64, ptr %8, align 8, !range !7, !noundef !8
  %10 = getelementptr i8, ptr %1, i64 40
  %11 = load i64, ptr %10, align 8, !range !7, !noundef !8
  %12 = load i64, ptr %2, align 8
  %13 = getelementptr i8, ptr %2, i64 8
  %14 = load i64, ptr %13, align 8
  %15 = getelementptr i8, ptr %2, i64 16
  %16 = load i64, ptr %15, align 8
  %17 = getelementptr i8, ptr %2, i64 24
  %18 = load i64, ptr %17, align 8
  %19 = getelementptr i8, ptr %2, i64 32
  %20 = load i64, ptr %19, align 8
  %21 = getelementptr i8, ptr %2, i64 40
  %22 = load i64, ptr %21, align 8
  %23 = getelementptr i8, ptr %1, i64 72
  %24 = load i64, ptr %23, align 8
  %25 = mul i64 %12, %7
  %26 = mul i64 %18, %7
  %27 = sub i64 %20, %14
  %28 = mul i64 %27, %9
  %29 = sub i64 %22, %16
  %30 = mul i64 %29, %11
  %31 = mul i64 %28, %30
  %32 = getelementptr i8, ptr %1, i64 120
  br label %33

33:                                               ; preds = %51, %4
  %34 = phi i64 [ 0, %4 ], [ %54, %51 ]
  br label %35

35:                                               ; preds = %47, %33
  %36 = phi i64 [ %25, %33 ], [ %50, %47 ]
  %37 = sub i64 0, %36
  %38 = icmp eq i64 %24, %37
  br i1 %38, label %39, label %47

39:                                               ; preds = %35
  %40 = load i64, ptr %32, align 8
  %41 = inttoptr i64 %40 to ptr
  %42 = getelementptr i8, ptr %41, i64 8
  %43 = load ptr addrspace(1), ptr %42, align 8
  %44 = load ptr addrspace(1), ptr addrspace(1) %43, align 8, !tbaa !9
  %45 = load i32, ptr addrspace(1) %44, align 4, !tbaa !3
  %46 = add nsw i32 %45, 1
  store i32 %46, ptr addrspace(1) %44, align 4, !tbaa !3
  store i32 %46, ptr addrspace(1) %5, align 4, !tbaa !3
  br label %47

47:                                               ; preds = %35, %39
  %48 = sub i64 %26, %36
  %49 = icmp ugt i64 %48, 1
  %50 = add i64 %36, 1
  br i1 %49, label %35, label %51, !llvm.loop !12

51:                                               ; preds = %47
  %52 = sub i64 %31, %34
  %53 = icmp ugt i64 %52, 1
  %54 = add i64 %34, 1
  br i1 %53, label %33, label %55, !llvm.loop !14

55:                                               ; preds = %51
  ret void
}

define void @count.SYCLNCPU(ptr %0, ptr %1) #1 prefix { i64, i64 } { i64 7235877730697571967, i64 sub (i64 ptrtoint (ptr @12 to i64), i64 ptrtoint (ptr @ncpu.own to i64)) } {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  %6 = alloca [16 x i64], align 8
  %7 = alloca [6 x i64], align 8
  %8 = getelementptr i8, ptr %1, i64 24
  %9 = load i64, ptr %8, align 8
  store i64 %9, ptr %6, align 8
  %10 = getelementptr i8, ptr %1, i64 48
  %11 = load i64, ptr %10, align 8
  %12 = getelementptr i8, ptr %6, i64 24
  store i64 %11, ptr %12, align 8
  %13 = getelementptr i8, ptr %1, i64 120
  %14 = load i64, ptr %13, align 8
  %15 = getelementptr i8, ptr %6, i64 48
  store i64 %14, ptr %15, align 8
  %16 = getelementptr i8, ptr %1, i64 144
  %17 = load i64, ptr %16, align 8
  %18 = getelementptr i8, ptr %6, i64 72
  store i64 %17, ptr %18, align 8
  %19 = getelementptr i8, ptr %1, i64 72
  %20 = load i64, ptr %19, align 8
  store i64 %20, ptr %7, align 8
  %21 = getelementptr i8, ptr %1, i64 72
  %22 = load i64, ptr %21, align 8
  %23 = add i64 %22, 1
  %24 = getelementptr i8, ptr %7, i64 24
  store i64 %23, ptr %24, align 8
  %25 = getelementptr i8, ptr %1, i64 32
  %26 = load i64, ptr %25, align 8
  %27 = getelementptr i8, ptr %6, i64 8
  store i64 %26, ptr %27, align 8
  %28 = getelementptr i8, ptr %1, i64 56
  %29 = load i64, ptr %28, align 8
  %30 = getelementptr i8, ptr %6, i64 32
  store i64 %29, ptr %30, align 8
  %31 = getelementptr i8, ptr %1, i64 128
  %32 = load i64, ptr %31, align 8
  %33 = getelementptr i8, ptr %6, i64 56
  store i64 %32, ptr %33, align 8
  %34 = getelementptr i8, ptr %1, i64 152
  %35 = load i64, ptr %34, align 8
  %36 = getelementptr i8, ptr %6, i64 80
  store i64 %35, ptr %36, align 8
  %37 = getelementptr i8, ptr %1, i64 80
  %38 = load i64, ptr %37, align 8
  %39 = getelementptr i8, ptr %7, i64 8
  store i64 %38, ptr %39, align 8
  %40 = getelementptr i8, ptr %1, i64 80
  %41 = load i64, ptr %40, align 8
  %42 = add i64 %41, 1
  %43 = getelementptr i8, ptr %7, i64 32
  store i64 %42, ptr %43, align 8
  %44 = getelementptr i8, ptr %1, i64 40
  %45 = load i64, ptr %44, align 8
  %46 = getelementptr i8, ptr %6, i64 16
  store i64 %45, ptr %46, align 8
  %47 = getelementptr i8, ptr %1, i64 64
  %48 = load i64, ptr %47, align 8
  %49 = getelementptr i8, ptr %6, i64 40
  store i64 %48, ptr %49, align 8
  %50 = getelementptr i8, ptr %1, i64 136
  %51 = load i64, ptr %50, align 8
  %52 = getelementptr i8, ptr %6, i64 64
  store i64 %51, ptr %52, align 8
  %53 = getelementptr i8, ptr %1, i64 160
  %54 = load i64, ptr %53, align 8
  %55 = getelementptr i8, ptr %6, i64 88
  store i64 %54, ptr %55, align 8
  %56 = getelementptr i8, ptr %1, i64 88
  %57 = load i64, ptr %56, align 8
  %58 = getelementptr i8, ptr %7, i64 16
  store i64 %57, ptr %58, align 8
  %59 = getelementptr i8, ptr %1, i64 88
  %60 = load i64, ptr %59, align 8
  %61 = add i64 %60, 1
  %62 = getelementptr i8, ptr %7, i64 40
  store i64 %61, ptr %62, align 8
  %63 = getelementptr i8, ptr %6, i64 96
  store ptr null, ptr %63, align 8
  %64 = getelementptr i8, ptr %6, i64 104
  store i64 -1, ptr %64, align 8
  %65 = getelementptr i8, ptr %1, i64 32
  %66 = load i64, ptr %65, align 8
  %67 = sub i64 %66, 1
  %68 = getelementptr i8, ptr %1, i64 152
  %69 = load i64, ptr %68, align 8
  %70 = or i64 %67, %69
  %71 = icmp ne i64 %70, 0
  %72 = select i1 %71, i64 2, i64 1
  %73 = getelementptr i8, ptr %1, i64 40
  %74 = load i64, ptr %73, align 8
  %75 = sub i64 %74, 1
  %76 = getelementptr i8, ptr %1, i64 160
  %77 = load i64, ptr %76, align 8
  %78 = or i64 %75, %77
  %79 = icmp ne i64 %78, 0
  %80 = select i1 %79, i64 3, i64 %72
  %81 = getelementptr i8, ptr %6, i64 112
  store i64 %80, ptr %81, align 8
  %82 = getelementptr i8, ptr %6, i64 120
  store ptr @8, ptr %82, align 8
  %83 = call ptr @__errno_location()
  %84 = load i32, ptr %83, align 4
  call void @llvm.x86.sse.stmxcsr(ptr %5)
  %85 = load i32, ptr %5, align 4
  %86 = and i32 %85, -64
  %87 = icmp ne i32 %86, 8064
  br i1 %87, label %88, label %89

88:                                               ; preds = %2
  store i32 8064, ptr %4, align 4
  call void @llvm.x86.sse.ldmxcsr(ptr %4)
  br label %90

89:                                               ; preds = %2
  br label %90

90:                                               ; preds = %89, %88
  %91 = alloca i8, i64 0, align 128
  call void @19(ptr %0, ptr %6, ptr %7, ptr %91)
  br i1 %87, label %92, label %93

92:                                               ; preds = %90
  store i32 %85, ptr %3, align 4
  call void @llvm.x86.sse.ldmxcsr(ptr %3)
  br label %94

93:                                               ; preds = %90
  br label %94

94:                                               ; preds = %93, %92
  store i32 %84, ptr %83, align 4
  ret void
}

declare ptr @__errno_location()

declare void @llvm.x86.sse.stmxcsr(ptr) #2

declare void @llvm.x86.sse.ldmxcsr(ptr) #3

define internal void @20(ptr %0, ptr noalias %1, ptr noalias %2, ptr %3) #0 {
  %5 = load ptr addrspace(1), ptr %0, align 8
  %6 = getelementptr i8, ptr %0, i64 8
  %7 = load ptr addrspace(3), ptr %6, align 8
  %8 = getelementptr i8, ptr %0, i64 16
  %9 = load ptr, ptr %8, align 8
  %10 = load i32, ptr %9, align 1
  %11 = getelementptr i8, ptr %1, i64 24
  %12 = load i64, ptr %11, align 8, !range !15, !noundef !8
  %13 = getelementptr i8, ptr %1, i64 32
  %14 = load i64, ptr %13, align 8, !range !15, !noundef !8
  %15 = getelementptr i8, ptr %1, i64 40
  %16 = load i64, ptr %15, align 8, !range !15, !noundef !8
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
  %28 = sub i64 %25, %19
  %29 = sub i64 %27, %21
  %30 = getelementptr i8, ptr %1, i64 72
  %31 = load i64, ptr %30, align 8
  %32 = mul i64 %28, %29
  %33 = mul nuw nsw i64 %14, %16
  %34 = getelementptr i8, ptr %1, i64 120
  %35 = load i64, ptr %34, align 8
  %36 = inttoptr i64 %35 to ptr
  %37 = getelementptr i8, ptr %36, i64 8
  %38 = getelementptr i32, ptr addrspace(3) %7, i64 %12
  br label %39

39:                                               ; preds = %95, %4
  %40 = phi i64 [ 0, %4 ], [ %98, %95 ]
  br label %41

41:                                               ; preds = %91, %39
  %42 = phi i64 [ %17, %39 ], [ %94, %91 ]
  %43 = mul i64 %42, %12
  %44 = getelementptr i32, ptr addrspace(1) %5, i64 %43
  %45 = getelementptr i32, ptr addrspace(1) %44, i64 %31
  br label %46

46:                                               ; preds = %61, %41
  %47 = phi i64 [ 0, %41 ], [ %64, %61 ]
  %48 = mul i64 %47, %12
  br label %49

49:                                               ; preds = %49, %46
  %50 = phi i64 [ 0, %46 ], [ %60, %49 ]
  %51 = add i64 %48, %50
  %52 = load ptr addrspace(1), ptr %37, align 8, !noalias !16
  %53 = getelementptr i32, ptr addrspace(1) %45, i64 %50
  %54 = load i32, ptr addrspace(1) %53, align 4, !noalias !16
  %55 = shl nuw nsw i64 %51, 2
  %56 = getelementptr i8, ptr %3, i64 %55
  store i32 %54, ptr %56, align 4, !noalias !16
  %57 = getelementptr inbounds nuw i32, ptr addrspace(3) %7, i64 %50
  store i32 %54, ptr addrspace(3) %57, align 4, !noalias !16
  %58 = sub i64 %12, %50
  %59 = icmp ugt i64 %58, 1
  %60 = add i64 %50, 1
  br i1 %59, label %49, label %61, !llvm.loop !19

61:                                               ; preds = %49
  %62 = sub i64 %33, %47
  %63 = icmp ugt i64 %62, 1
  %64 = add i64 %47, 1
  br i1 %63, label %46, label %65, !llvm.loop !20

65:                                               ; preds = %61, %87
  %66 = phi i64 [ %90, %87 ], [ 0, %61 ]
  %67 = mul i64 %66, %12
  br label %68

68:                                               ; preds = %68, %65
  %69 = phi i64 [ 0, %65 ], [ %86, %68 ]
  %70 = add i64 %67, %69
  %71 = getelementptr i32, ptr addrspace(1) %45, i64 %69
  %72 = shl nuw nsw i64 %70, 2
  %73 = getelementptr i8, ptr %3, i64 %72
  %74 = load i32, ptr %73, align 4, !noalias !21
  %75 = xor i64 %69, -1
  %76 = getelementptr i32, ptr addrspace(3) %38, i64 %75
  %77 = load i32, ptr addrspace(3) %76, align 4, !noalias !21
  %78 = mul nsw i32 %10, %77
  %79 = add nsw i32 %74, %78
  %80 = load ptr addrspace(1), ptr addrspace(1) %52, align 8, !noalias !21
  %81 = load i32, ptr addrspace(1) %80, align 4, !noalias !21
  %82 = add nsw i32 %79, %81
  %83 = add nsw i32 %82, -5
  store i32 %83, ptr addrspace(1) %71, align 4, !noalias !21
  %84 = sub i64 %12, %69
  %85 = icmp ugt i64 %84, 1
  %86 = add i64 %69, 1
  br i1 %85, label %68, label %87, !llvm.loop !24

87:                                               ; preds = %68
  %88 = sub i64 %33, %66
  %89 = icmp ugt i64 %88, 1
  %90 = add i64 %66, 1
  br i1 %89, label %65, label %91, !llvm.loop !25

91:                                               ; preds = %87
  %92 = sub i64 %23, %42
  %93 = icmp ugt i64 %92, 1
  %94 = add i64 %42, 1
  br i1 %93, label %41, label %95, !llvm.loop !26

95:                                               ; preds = %91
  %96 = sub i64 %32, %40
  %97 = icmp ugt i64 %96, 1
  %98 = add i64 %40, 1
  br i1 %97, label %39, label %99, !llvm.loop !27

99:                                               ; preds = %95
  ret void
}

define void @mirror.SYCLNCPU(ptr %0, ptr %1) #1 prefix { i64, i64 } { i64 7235877730697571967, i64 sub (i64 ptrtoint (ptr @15 to i64), i64 ptrtoint (ptr @ncpu.own.13 to i64)) } {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  %6 = alloca [16 x i64], align 8
  %7 = alloca [6 x i64], align 8
  %8 = getelementptr i8, ptr %1, i64 24
  %9 = load i64, ptr %8, align 8
  store i64 %9, ptr %6, align 8
  %10 = getelementptr i8, ptr %1, i64 48
  %11 = load i64, ptr %10, align 8
  %12 = getelementptr i8, ptr %6, i64 24
  store i64 %11, ptr %12, align 8
  %13 = getelementptr i8, ptr %1, i64 120
  %14 = load i64, ptr %13, align 8
  %15 = getelementptr i8, ptr %6, i64 48
  store i64 %14, ptr %15, align 8
  %16 = getelementptr i8, ptr %1, i64 144
  %17 = load i64, ptr %16, align 8
  %18 = getelementptr i8, ptr %6, i64 72
  store i64 %17, ptr %18, align 8
  %19 = getelementptr i8, ptr %1, i64 72
  %20 = load i64, ptr %19, align 8
  store i64 %20, ptr %7, align 8
  %21 = getelementptr i8, ptr %1, i64 72
  %22 = load i64, ptr %21, align 8
  %23 = add i64 %22, 1
  %24 = getelementptr i8, ptr %7, i64 24
  store i64 %23, ptr %24, align 8
  %25 = getelementptr i8, ptr %1, i64 32
  %26 = load i64, ptr %25, align 8
  %27 = getelementptr i8, ptr %6, i64 8
  store i64 %26, ptr %27, align 8
  %28 = getelementptr i8, ptr %1, i64 56
  %29 = load i64, ptr %28, align 8
  %30 = getelementptr i8, ptr %6, i64 32
  store i64 %29, ptr %30, align 8
  %31 = getelementptr i8, ptr %1, i64 128
  %32 = load i64, ptr %31, align 8
  %33 = getelementptr i8, ptr %6, i64 56
  store i64 %32, ptr %33, align 8
  %34 = getelementptr i8, ptr %1, i64 152
  %35 = load i64, ptr %34, align 8
  %36 = getelementptr i8, ptr %6, i64 80
  store i64 %35, ptr %36, align 8
  %37 = getelementptr i8, ptr %1, i64 80
  %38 = load i64, ptr %37, align 8
  %39 = getelementptr i8, ptr %7, i64 8
  store i64 %38, ptr %39, align 8
  %40 = getelementptr i8, ptr %1, i64 80
  %41 = load i64, ptr %40, align 8
  %42 = add i64 %41, 1
  %43 = getelementptr i8, ptr %7, i64 32
  store i64 %42, ptr %43, align 8
  %44 = getelementptr i8, ptr %1, i64 40
  %45 = load i64, ptr %44, align 8
  %46 = getelementptr i8, ptr %6, i64 16
  store i64 %45, ptr %46, align 8
  %47 = getelementptr i8, ptr %1, i64 64
  %48 = load i64, ptr %47, align 8
  %49 = getelementptr i8, ptr %6, i64 40
  store i64 %48, ptr %49, align 8
  %50 = getelementptr i8, ptr %1, i64 136
  %51 = load i64, ptr %50, align 8
  %52 = getelementptr i8, ptr %6, i64 64
  store i64 %51, ptr %52, align 8
  %53 = getelementptr i8, ptr %1, i64 160
  %54 = load i64, ptr %53, align 8
  %55 = getelementptr i8, ptr %6, i64 88
  store i64 %54, ptr %55, align 8
  %56 = getelementptr i8, ptr %1, i64 88
  %57 = load i64, ptr %56, align 8
  %58 = getelementptr i8, ptr %7, i64 16
  store i64 %57, ptr %58, align 8
  %59 = getelementptr i8, ptr %1, i64 88
  %60 = load i64, ptr %59, align 8
  %61 = add i64 %60, 1
  %62 = getelementptr i8, ptr %7, i64 40
  store i64 %61, ptr %62, align 8
  %63 = getelementptr i8, ptr %6, i64 96
  store ptr null, ptr %63, align 8
  %64 = getelementptr i8, ptr %6, i64 104
  store i64 -1, ptr %64, align 8
  %65 = getelementptr i8, ptr %1, i64 32
  %66 = load i64, ptr %65, align 8
  %67 = sub i64 %66, 1
  %68 = getelementptr i8, ptr %1, i64 152
  %69 = load i64, ptr %68, align 8
  %70 = or i64 %67, %69
  %71 = icmp ne i64 %70, 0
  %72 = select i1 %71, i64 2, i64 1
  %73 = getelementptr i8, ptr %1, i64 40
  %74 = load i64, ptr %73, align 8
  %75 = sub i64 %74, 1
  %76 = getelementptr i8, ptr %1, i64 160
  %77 = load i64, ptr %76, align 8
  %78 = or i64 %75, %77
  %79 = icmp ne i64 %78, 0
  %80 = select i1 %79, i64 3, i64 %72
  %81 = getelementptr i8, ptr %6, i64 112
  store i64 %80, ptr %81, align 8
  %82 = getelementptr i8, ptr %6, i64 120
  store ptr @8, ptr %82, align 8
  %83 = getelementptr i8, ptr %1, i64 48
  %84 = load i64, ptr %83, align 8
  %85 = getelementptr i8, ptr %1, i64 56
  %86 = load i64, ptr %85, align 8
  %87 = mul i64 %84, %86
  %88 = getelementptr i8, ptr %1, i64 64
  %89 = load i64, ptr %88, align 8
  %90 = mul i64 %87, %89
  %91 = add i64 %90, 127
  %92 = and i64 %91, -128
  %93 = mul i64 %92, 4
  %94 = add i64 %93, 0
  %95 = icmp ule i64 %94, 65536
  %96 = call ptr @__errno_location()
  %97 = load i32, ptr %96, align 4
  call void @llvm.x86.sse.stmxcsr(ptr %5)
  %98 = load i32, ptr %5, align 4
  %99 = and i32 %98, -64
  %100 = icmp ne i32 %99, 8064
  br i1 %100, label %101, label %102

101:                                              ; preds = %2
  store i32 8064, ptr %4, align 4
  call void @llvm.x86.sse.ldmxcsr(ptr %4)
  br label %103

102:                                              ; preds = %2
  br label %103

103:                                              ; preds = %102, %101
  br i1 %95, label %104, label %106

104:                                              ; preds = %103
  %105 = alloca i8, i64 %94, align 128
  call void @20(ptr %0, ptr %6, ptr %7, ptr %105)
  br label %113

106:                                              ; preds = %103
  %107 = call ptr @aligned_alloc(i64 128, i64 %94)
  %108 = icmp eq ptr %107, null
  br i1 %108, label %109, label %111

109:                                              ; preds = %106
  %110 = call i32 (i32, ptr, ...) @dprintf(i32 2, ptr @16, ptr @17, ptr @18, i64 %94) #4
  call void @abort() #5
  br label %112

111:                                              ; preds = %106
  br label %112

112:                                              ; preds = %111, %109
  call void @20(ptr %0, ptr %6, ptr %7, ptr %107)
  call void @free(ptr %107)
  br label %113

113:                                              ; preds = %112, %104
  br i1 %100, label %114, label %115

114:                                              ; preds = %113
  store i32 %98, ptr %3, align 4
  call void @llvm.x86.sse.ldmxcsr(ptr %3)
  br label %116

115:                                              ; preds = %113
  br label %116

116:                                              ; preds = %115, %114
  store i32 %97, ptr %96, align 4
  ret void
}

declare ptr @aligned_alloc(i64, i64)

declare i32 @dprintf(i32, ptr, ...)

declare void @abort()

declare void @free(ptr)

attributes #0 = { noinline nounwind uwtable "frame-pointer"="all" "no-trapping-math"="true" "prefer-vector-width"="128" "reciprocal-estimates"="none" "target-cpu"="x86-64" "target-features" }
attributes #1 = { noinline optnone uwtable "prefer-vector-width"="128" "target-cpu"="x86-64" "target-features" }
attributes #2 = { nounwind memory(argmem: write) }
attributes #3 = { nounwind }
attributes #4 = { nosync }
attributes #5 = { noreturn }

!llvm.module.flags = !{!0, !1}
!llvm.errno.tbaa = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C/C++ TBAA"}
!7 = !{i64 1, i64 0}
!8 = !{}
!9 = !{!10, !10, i64 0}
!10 = !{!"p1 int", !11, i64 0}
!11 = !{!"any pointer", !5, i64 0}
!12 = distinct !{!12, !13}
!13 = !{!"llvm.loop.unroll.disable"}
!14 = distinct !{!14, !13}
!15 = !{i64 1, i64 8193}
!16 = !{!17}
!17 = distinct !{!17, !18, !"mirror.item.region0: %KeptAfter"}
!18 = distinct !{!18, !"mirror.item.region0"}
!19 = distinct !{!19, !13}
!20 = distinct !{!20, !13}
!21 = !{!22}
!22 = distinct !{!22, !23, !"mirror.item.region1: %KeptBefore"}
!23 = distinct !{!23, !"mirror.item.region1"}
!24 = distinct !{!24, !13}
!25 = distinct !{!25, !13}
!26 = distinct !{!26, !13}
!27 = distinct !{!27, !13}
