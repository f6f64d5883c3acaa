// Clang's flags for single extensions reach kernels, and the list that the runtime checks.
// DEFINE: %{clang} = clang -fpass-plugin=%plugin --target=x86_64-linux-gnu -O2 -S %s -o -

// RUN: %{clang} -march=x86-64-v4 -mno-avx512f | FileCheck %s --check-prefix=AVX2 --implicit-check-not=zmm --implicit-check-not=avx512
// RUN: %{clang} -march=x86-64-v4 -mno-avx512bw | FileCheck %s --check-prefix=AVX2 --implicit-check-not=zmm --implicit-check-not=avx512
// RUN: %{clang} -mavx2 -mfma | FileCheck %s --check-prefix=AVX2
// AVX2: vfmadd{{.*}}ymm
// AVX2: .asciz "{{.*}}avx2

// RUN: %{clang} -march=x86-64-v3 -mno-fma | FileCheck %s --check-prefix=PLAIN --implicit-check-not=vfmadd
// RUN: %{clang} -march=x86-64-v4 -mno-avx | FileCheck %s --check-prefix=PLAIN --implicit-check-not=vmul --implicit-check-not=avx
// PLAIN: mulps

// A module has one processor, so it gets what all of its kernels may use.
// RUN: %{clang} -march=x86-64-v4 -DRESTRICTED | FileCheck %s --check-prefix=AVX2 --implicit-check-not=zmm

// RUN: not %{clang} -mno-sse2 2>&1 | grep 'neither SSE2 nor Neon'

kernel void scale(global float *data) { data[get_global_id(0)] = data[get_global_id(0)] * 3 + 1; }

#ifdef RESTRICTED
__attribute__((target("no-avx512f"))) kernel void fill(global float *data) { data[get_global_id(0)] = 1; }
#endif
