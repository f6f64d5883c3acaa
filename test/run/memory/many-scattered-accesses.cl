// Past a limit, masked accesses that the processor lacks become loops or gathers of whole words.
// RUN: %run-kernels %s --also avx2-width16
// RUN: clang --target=spir64 -O2 -c -emit-llvm %s -o %t.bc
// RUN: %ncpu-opt -mtriple=x86_64-linux-gnu -S %t.bc -passes='ncpu<cpu=znver3;width=16>' | FileCheck %s

// Each step is under a mask of its own. The buffers' lengths are odd, so that the last elements lie in a part of a word.
#define STEP(j) if (bits >> (j) & 1) { sum += in[(bits + (j)) % 61]; out[(i * 7 + 3) % 75 * 16 + (j)] = sum; }
#define KERNEL(T)                                                                       \
  kernel void of_##T(global T *out, global const T *in, global const uint *choices) {   \
    size_t i = get_global_id(0);                                                        \
    uint bits = choices[i];                                                             \
    T sum = 0;                                                                          \
    STEP(0) STEP(1) STEP(2) STEP(3) STEP(4) STEP(5)                                     \
    STEP(6) STEP(7) STEP(8) STEP(9) STEP(10) STEP(11)                                   \
    STEP(12) STEP(13) STEP(14) STEP(15)                                                 \
  }

// CHECK-LABEL: define internal void @of_uchar.range(
// CHECK-DAG:   @llvm.masked.gather.v16i32
// CHECK-DAG:   @llvm.cttz
// CHECK:       }
// CHECK:       +fast-gather
// LAUNCH: of_uchar global=75 local=75 uchar[1200] uchar[61] uint[75]
KERNEL(uchar)
// LAUNCH: of_ushort global=75 local=25 ushort[1200] ushort[61] uint[75]
KERNEL(ushort)
// LAUNCH: of_ulong global=75 local=75 ulong[1200] ulong[61] uint[75]
KERNEL(ulong)

#define CONTIGUOUS(j) if (bits >> (j) & 1) out[(j) * 75 + i] = in[i + (j)];
// LAUNCH: contiguous global=75 local=75 uchar[450] uchar[80] uint[75]
kernel void contiguous(global uchar *out, global const uchar *in, global const uint *choices) {
  size_t i = get_global_id(0);
  uint bits = choices[i];
  CONTIGUOUS(0) CONTIGUOUS(1) CONTIGUOUS(2) CONTIGUOUS(3) CONTIGUOUS(4) CONTIGUOUS(5)
}
