// The harness notices a kernel that differs from its reference, and a test that is itself wrong.
// DEFINE: %{fails} = not %run-kernels %s --only scalar --kernel

#ifdef __SPIR__
#define IS_LOWERED 1
#else
#define IS_LOWERED 0
#endif

// RUN: %{fails} one_bit 2>&1 | FileCheck %s --check-prefix=BIT
// BIT: by route runtime, subhandler, whole, pieces: buffer @0: 1 of 9 elements differ
// BIT-NEXT: [8] is -0.0, expected 0.0
// LAUNCH: one_bit global=9 float[9]=1
kernel void one_bit(global float *out) {
  out[get_global_id(0)] = IS_LOWERED && get_global_id(0) == 8 ? -0.0f : 0.0f;
}

// RUN: %{fails} reads_past_end 2>&1 | FileCheck %s --check-prefix=PAST
// PAST: by route runtime: died of SIGSEGV
// LAUNCH: reads_past_end global=9 uchar[9]=0 uchar[9]=1
kernel void reads_past_end(global uchar *out, global const uchar *in) {
  out[get_global_id(0)] = in[get_global_id(0) + IS_LOWERED];
}

// RUN: %{fails} writes_before_start 2>&1 | FileCheck %s --check-prefix=BEFORE
// BEFORE: wrote to byte -1 of buffer 0
// LAUNCH: writes_before_start global=9 uchar[9]=0
kernel void writes_before_start(global uchar *out) { out[(int)get_global_id(0) - IS_LOWERED] = 1; }

// RUN: %{fails} idle 2>&1 | FileCheck %s --check-prefix=IDLE
// IDLE: it changes no buffer
// LAUNCH: idle global=9 uchar[9]
kernel void idle(global uchar *out) {}

// RUN: %{fails} misstated 2>&1 | FileCheck %s --check-prefix=MISSTATED
// MISSTATED: the reference contradicts EXPECT
// LAUNCH: misstated global=2 int[2]=0
// EXPECT: @0 1 2
kernel void misstated(global int *out) { out[get_global_id(0)] = 1; }
