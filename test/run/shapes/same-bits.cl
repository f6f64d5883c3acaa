// Fast math may change a result, but not from one width to another. The harness compares those exactly.
// RUN: %run-kernels %s --device-flag=-cl-fast-relaxed-math --device-flag=-ffp-contract=fast
// RUN: %run-kernels %s --only default,scalar,width2,width8

__attribute__((noinline)) static float scaled(float x, float by) { return x * by + x / by; }

// LAUNCH: mixed global=203 tolerance=1e-4 float[1218]=0 int[203]=1..4000 float=2.7 int=11
kernel void mixed(global float *out, global const int *in, float by, int count) {
  size_t i = get_global_id(0);
  float x = in[i] * 0.013f, sum = 0;
  for (int k = 0; k < count; k++)
    sum += x * k / by + (x + k) * (x + by) * 0.01f;
  out[6 * i] = sum + x * x + by * x;
  out[6 * i + 1] = by / sqrt(x) + 1 / sqrt(by);
  out[6 * i + 2] = sin(x) * cos(x) + sin(by);
  out[6 * i + 3] = in[i] % 3 ? pow(x, by) : exp(-x) * log(x);
  out[6 * i + 4] = scaled(x, by) + x;
  out[6 * i + 5] = sin((double)in[i] * 0x1p45);
}

// LAUNCH: zeros global=37 tolerance=1e-9 float[148]=1 float[38]=0,-0.0,-0.0,0,0
kernel void zeros(global float *out, global const float *in) {
  size_t i = get_global_id(0);
  out[i] = fmax(in[i], 0.f), out[37 + i] = fmin(0.f, in[i]);
  out[74 + i] = fmax(in[i], in[i + 1]), out[111 + i] = fmin(in[i], in[i + 1]);
}
