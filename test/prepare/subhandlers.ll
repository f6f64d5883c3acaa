; Each named kernel gets one subhandler, which unpacks its arguments, and no other function does.
; RUN: %ncpu-opt -passes=ncpu-prepare -S %s | FileCheck %s --implicit-check-not=SYCLNCPU --implicit-check-not=comdat

target triple = "spir64"
$weak = comdat any
$helper = comdat any
%pair = type { i32, float }

; CHECK: define internal i32 @helper()
define linkonce_odr spir_func i32 @helper() comdat {
  ret i32 7
}

; CHECK: define internal void @strong.NativeCPUKernel(ptr addrspace(1) noalias %out, i16 signext %n, ptr byval(%pair) align 4 %pair, ptr %state) {{.*}}!kernel_arg_type
; CHECK: call i32 @helper()
define spir_kernel void @strong(ptr addrspace(1) noalias %out, i16 signext %n, ptr byval(%pair) align 4 %pair) !kernel_arg_type !0 {
  %value = call spir_func i32 @helper()
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; CHECK: define internal void @weak.NativeCPUKernel(ptr %state)
define weak_odr spir_kernel void @weak() comdat {
  ret void
}

; CHECK:      define void @strong.SYCLNCPU(ptr %args, ptr %state)
; CHECK:        [[OUT:%.*]] = load ptr addrspace(1), ptr %args
; CHECK:        getelementptr i8, ptr %args, i64 8
; CHECK-NEXT:   [[SLOT:%.*]] = load ptr,
; CHECK-NEXT:   [[N:%.*]] = load i16, ptr [[SLOT]], align 1
; CHECK-NEXT:   getelementptr i8, ptr %args, i64 16
; CHECK-NEXT:   [[PAIR:%.*]] = load ptr,
; CHECK-NEXT:   call void @strong.NativeCPUKernel({{.*}} [[OUT]], i16 signext [[N]], ptr byval(%pair) align 4 [[PAIR]], ptr %state)
; CHECK:      define weak_odr void @weak.SYCLNCPU(

!0 = !{!"int*", !"short", !"pair"}
