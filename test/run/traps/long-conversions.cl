// Vectors of 64-bit integers are converted as 32-bit ones only if every lane fits.
// RUN: %run-kernels %s

// LAUNCH: from_signed global=64 long=-2147483660 float[64] double[64]
// LAUNCH: from_signed global=64 long=-30 float[64] double[64]
// LAUNCH: from_signed global=64 long=2147483620 float[64] double[64]
// LAUNCH: from_signed global=64 long=4294967270 float[64] double[64]
// LAUNCH: from_signed global=64 long=9223372036854775000 float[64] double[64]
kernel void from_signed(long first, global float *floats, global double *doubles) {
  long i = get_global_id(0);
  floats[i] = first + i;
  doubles[i] = first + i;
}

// LAUNCH: from_unsigned global=64 ulong=16777200 float[64] double[64]
// LAUNCH: from_unsigned global=64 ulong=2147483620 float[64] double[64]
// LAUNCH: from_unsigned global=64 ulong=4294967270 float[64] double[64]
// LAUNCH: from_unsigned global=64 ulong=18446744073709551590 float[64] double[64]
kernel void from_unsigned(ulong first, global float *floats, global double *doubles) {
  ulong i = get_global_id(0);
  floats[i] = first + i;
  doubles[i] = first + i;
}
