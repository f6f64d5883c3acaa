// Vectors of up to 32 bits are loaded and stored as integers, and bit casts of up to 64 bits are made by shifts.
// RUN: %run-kernels %s

// LAUNCH: swizzle global=70 local=35 uchar4[70] uchar4[70] short2[70]
kernel void swizzle(global uchar4 *out, global const uchar4 *in, global short2 *pairs) {
  size_t i = get_global_id(0);
  uchar4 own = in[i * 3 % 70];
  out[i] = own.wxzy + in[i];
  if (own.x & 1)
    pairs[i] = pairs[i].yx - as_short2(own);
}

// The fourth byte of a `char3` is padding, and must not spoil the others.
// LAUNCH: padded global=70 local=70 char3[70] char[72]
kernel void padded(global char3 *out, global const char *in) {
  size_t i = get_global_id(0);
  out[i] = (char3)(in[i + 2], in[i], in[i + 1]);
}

// LAUNCH: casts global=70 local=70 ulong[70] uchar8[70] ulong[70]
kernel void casts(global ulong *out, global uchar8 *bytes, global const ulong *in) {
  size_t i = get_global_id(0);
  out[i] = as_ulong(as_ushort4(bytes[i]).zwyx) ^ as_uint2(in[i]).y;
  bytes[i] = as_uchar8(in[i]).s76102345;
}
