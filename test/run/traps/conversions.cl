// A number that is out of range becomes the same narrow integer at every width: the low bits of a word.
// RUN: %run-kernels %s

// LAUNCH: narrow global=100 uint[100]=0 uint[100]=0
kernel void narrow(global uint *out, global uint *large) {
  int i = get_global_id(0);
  float number = 1777.5f * (i - 50);
  out[i] = (uchar)number | (uchar)(char)number << 8 | (uint)(ushort)number << 16;
  large[i] = (uint)(i * 4.29e7f) ^ (uint)(i * 4.29e7 + 0.5);
}
