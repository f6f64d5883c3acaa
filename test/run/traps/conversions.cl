// A number that is out of range becomes the same narrow integer at every width: the low bits of a word.
// RUN: %run-kernels %s

// LAUNCH: narrow global=100 uint[100]=0 uint[100]=0
kernel void narrow(global uint *out, global uint *large) {
  int i = get_global_id(0);
  float number = 1777.5f * (i - 50);
  out[i] = (uchar)number | (uchar)(char)number << 8 | (uint)(ushort)number << 16;
  large[i] = (uint)(i * 4.29e7f) ^ (uint)(i * 4.29e7 + 0.5);
}

// The operands become constants only when the loop is unrolled.
// LAUNCH: upper_half global=20 uint[20]=0 ulong[20]=0
kernel void upper_half(global uint *words, global ulong *longs) {
  for (int k = 1; k < 5; k++) {
    words[get_global_id(0)] += (uint)(k * 1e9f);
    longs[get_global_id(0)] += (ulong)(k * 4e18 + get_global_id(0) * 1e16);
  }
}
