// Four masks of 8 lanes come from comparisons of 16 bytes, and serve accesses of two widths. LLVM's
// register allocator spilled one together with the 8 lanes above it.
// RUN: %run-kernels %s --only default,avx512-width8

// A host without AVX-512 only compiles that, so the accesses are also checked to be widened, with hidden padding.
// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -passes='ncpu<cpu=x86-64-v4;width=8>' -S %t.bc \
// RUN:   | FileCheck %s --implicit-check-not='call {{.*}}@llvm.masked.{{load|store}}.v8i8' \
// RUN:       --implicit-check-not='<8 x i1> zeroinitializer, <16 x i32>'
// CHECK-DAG: call void @llvm.masked.store.v16i8
// CHECK-DAG: call <16 x i8> @llvm.masked.load.v16i8

// LAUNCH: stores global=400 local=200 uint[400] uchar[1200] float[1200] uchar[1600]
kernel void stores(global uint *words, global uchar *bytes, global float *reals, global const uchar *in) {
  size_t i = get_global_id(0);
  if ((in[i * 4 + 1] ^ in[i * 4 + 3]) % 2 == 0) {
    bytes[i] = i;
    reals[2 * get_global_size(0) + i] = 1;
  }
  words[i] = 0;
}

// LAUNCH: loads global=403 uint[403] uchar[403] uchar[1612]
kernel void loads(global uint *words, global const uchar *bytes, global const uchar *in) {
  size_t i = get_global_id(0);
  if ((in[i * 4 + 1] ^ in[i * 4 + 3]) % 2 == 0)
    words[i] += bytes[i];
}
