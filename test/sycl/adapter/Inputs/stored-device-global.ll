; Lowered by the release that wrote descriptor version 2. Never regenerate it: it stands for what users have stored.
; Its kernel `count` adds 1 to the device_global `total`, which starts at 5, and stores the sum.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@ncpu.device_global.total = weak hidden addrspace(1) externally_initialized global i32 5, align 4 #0
@0 = private unnamed_addr constant [6 x i8] c"total\00", align 1
@1 = private unnamed_addr constant [1 x i8] zeroinitializer, align 1
@2 = private constant [1 x { ptr, ptr, i64 }] [{ ptr, ptr, i64 } { ptr @0, ptr addrspacecast (ptr addrspace(1) @ncpu.device_global.total to ptr), i64 4 }]
@3 = private constant [1 x { i32, i32 }] [{ i32, i32 } { i32 1, i32 8 }]
@4 = private unnamed_addr constant [6 x i8] c"count\00", align 1
@5 = private constant { i32, i32, ptr, ptr, ptr, i64, i64, i64, i64, [3 x i64], [2 x i32], i32, i32, i64, ptr, ptr, i64, ptr } { i32 2, i32 0, ptr @4, ptr @6, ptr @3, i64 1, i64 0, i64 0, i64 0, [3 x i64] zeroinitializer, [2 x i32] [i32 1, i32 1], i32 4, i32 0, i64 192, ptr @1, ptr @2, i64 1, ptr null }
@ncpu.kernels = private constant [1 x { ptr, ptr }] [{ ptr, ptr } { ptr @4, ptr @count.SYCLNCPU }], section "ncpu_kernels", align 8
@llvm.used = appending global [1 x ptr] [ptr @ncpu.kernels], section "llvm.metadata"

@ncpu.own = private alias void (ptr, ptr), ptr @count.SYCLNCPU

define internal void @6(ptr %0, ptr noalias %1, ptr noalias %2, ptr %3) #1 {
  %5 = load ptr addrspace(1), ptr %0, align 8
  %6 = getelementptr i8, ptr %1, i64 24
  %7 = load i64, ptr %6, align 8, !range !0, !noundef !1
  %8 = getelementptr i8, ptr %1, i64 32
  %9 = load i64, ptr %8, align 8, !range !0, !noundef !1
  %10 = getelementptr i8, ptr %1, i64 40
  %11 = load i64, ptr %10, align 8, !range !0, !noundef !1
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
  br label %32

32:                                               ; preds = %45, %4
  %33 = phi i64 [ 0, %4 ], [ %48, %45 ]
  br label %34

34:                                               ; preds = %41, %32
  %35 = phi i64 [ %25, %32 ], [ %44, %41 ]
  %36 = sub i64 0, %35
  %37 = icmp eq i64 %24, %36
  br i1 %37, label %38, label %41

38:                                               ; preds = %34
  %39 = load i32, ptr addrspace(1) @ncpu.device_global.total, align 4
  %40 = add i32 %39, 1
  store i32 %40, ptr addrspace(1) @ncpu.device_global.total, align 4
  store i32 %40, ptr addrspace(1) %5, align 4
  br label %41

41:                                               ; preds = %34, %38
  %42 = sub i64 %26, %35
  %43 = icmp ugt i64 %42, 1
  %44 = add i64 %35, 1
  br i1 %43, label %34, label %45, !llvm.loop !2

45:                                               ; preds = %41
  %46 = sub i64 %31, %33
  %47 = icmp ugt i64 %46, 1
  %48 = add i64 %33, 1
  br i1 %47, label %32, label %49, !llvm.loop !4

49:                                               ; preds = %45
  ret void
}

define void @count.SYCLNCPU(ptr %0, ptr %1) #2 prefix { i64, i64 } { i64 7235877730697571967, i64 sub (i64 ptrtoint (ptr @5 to i64), i64 ptrtoint (ptr @ncpu.own to i64)) } {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  %6 = alloca [15 x i64], align 8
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
  %82 = call ptr @__errno_location()
  %83 = load i32, ptr %82, align 4
  call void @llvm.x86.sse.stmxcsr(ptr %5)
  %84 = load i32, ptr %5, align 4
  %85 = and i32 %84, -64
  %86 = icmp ne i32 %85, 8064
  br i1 %86, label %87, label %88

87:                                               ; preds = %2
  store i32 8064, ptr %4, align 4
  call void @llvm.x86.sse.ldmxcsr(ptr %4)
  br label %89

88:                                               ; preds = %2
  br label %89

89:                                               ; preds = %88, %87
  %90 = alloca i8, i64 0, align 128
  call void @6(ptr %0, ptr %6, ptr %7, ptr %90)
  br i1 %86, label %91, label %92

91:                                               ; preds = %89
  store i32 %84, ptr %3, align 4
  call void @llvm.x86.sse.ldmxcsr(ptr %3)
  br label %93

92:                                               ; preds = %89
  br label %93

93:                                               ; preds = %92, %91
  store i32 %83, ptr %82, align 4
  ret void
}

declare ptr @__errno_location()

declare void @llvm.x86.sse.stmxcsr(ptr) #3

declare void @llvm.x86.sse.ldmxcsr(ptr) #4

attributes #0 = { "sycl-unique-id"="total" }
attributes #1 = { noinline nounwind uwtable "prefer-vector-width"="128" "reciprocal-estimates"="none" "target-cpu"="x86-64" "target-features" }
attributes #2 = { noinline optnone uwtable "prefer-vector-width"="128" "target-cpu"="x86-64" "target-features" }
attributes #3 = { nounwind memory(argmem: write) }
attributes #4 = { nounwind }

!0 = !{i64 1, i64 0}
!1 = !{}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.disable"}
!4 = distinct !{!4, !3}
