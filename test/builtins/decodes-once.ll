; A name is decoded once however many calls it has, an unused one not at all, and only the routines
; that are called are linked.
; RUN: env NCPU_LOG=trace %ncpu-opt -passes=ncpu-builtins -S %s -o %t.ll 2> %t.log
; RUN: FileCheck %s --check-prefix=LOG --implicit-check-not=decoding < %t.log
; RUN: FileCheck %s --implicit-check-not=define < %t.ll

; LOG: decoding _Z6mul_hiii
; LOG: decoding _Z20__spirv_ocl_s_mul_hiDv2_iS_
; LOG: linked 1 library routines

; CHECK: define void @first(
; CHECK: define void @second(
; CHECK: define internal {{.*}} @__ncpu._Z6mul_hiii(

declare i32 @_Z6mul_hiii(i32, i32)
declare <2 x i32> @_Z20__spirv_ocl_s_mul_hiDv2_iS_(<2 x i32>, <2 x i32>)
declare i32 @_Z6rotateii(i32, i32)

define void @first(ptr %out, i32 %x) {
  %a = call i32 @_Z6mul_hiii(i32 %x, i32 %x)
  %b = call i32 @_Z6mul_hiii(i32 %a, i32 %x)
  store i32 %b, ptr %out
  ret void
}

define void @second(ptr %out, i32 %x, <2 x i32> %pair) {
  %a = call i32 @_Z6mul_hiii(i32 %x, i32 %x)
  store i32 %a, ptr %out
  %b = call <2 x i32> @_Z20__spirv_ocl_s_mul_hiDv2_iS_(<2 x i32> %pair, <2 x i32> %pair)
  %c = call <2 x i32> @_Z20__spirv_ocl_s_mul_hiDv2_iS_(<2 x i32> %b, <2 x i32> %pair)
  store <2 x i32> %c, ptr %out
  ret void
}
