// Gathers and scatters with 32-bit indices reach the elements that 64-bit addresses would, also under a mask.
// RUN: %run-kernels %s

// LAUNCH: unsigned_index global=150 float[150] float[64] uint[150]=0..64 uint=0 ulong=0
// LAUNCH: unsigned_index global=150 float[150] float[64] uint[150]=0..64 uint=2147483620 ulong=2147483620
// LAUNCH: unsigned_index global=150 float[150] float[64] uint[150]=0..64 uint=4294967200 ulong=4294967200
kernel void unsigned_index(global float *out, global const float *table, global const uint *indices, uint added, ulong taken) {
  size_t i = get_global_id(0);
  out[i] = table[(indices[i] + added) - taken];
}

// LAUNCH: signed_index global=150 double[150] double[64] int[150]=0..64 int=-2147483600 long=2147483600
// LAUNCH: signed_index global=150 double[150] double[64] int[150]=0..64 int=-30 long=30
kernel void signed_index(global double *out, global const double *table, global const int *indices, int added, long back) {
  size_t i = get_global_id(0);
  out[i] = table[back + (indices[i] ^ 1) + (long)added] - table[63 - indices[i]];
}

// LAUNCH: narrow_index global=150 int[150] int[512] uchar[150] char[150] int=128
kernel void narrow_index(global int *out, global const int *table, global const uchar *bytes, global const char *signs, int middle) {
  size_t i = get_global_id(0);
  out[i] = table[2 * bytes[i] + 1] ^ (table + middle)[signs[i]];
}

// The inactive lanes' indices lead far outside both buffers.
// LAUNCH: guarded global=150 short[150*7] short[50] int[150]=3,1000000000,49,-1000000000,0,7,2000000000
kernel void guarded(global short *out, global const short *table, global const int *indices) {
  int i = get_global_id(0), index = indices[i];
  if (index >= 0 && index < 50)
    out[i * 7 + index % 7] = table[index];
}
