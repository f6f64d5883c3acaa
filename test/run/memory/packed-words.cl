// Short vectors whose elements all get the same operations stay whole, and any others are taken apart.
// RUN: %run-kernels %s

#define min __builtin_elementwise_min
#define max __builtin_elementwise_max
#define add_sat __builtin_elementwise_add_sat
#define sub_sat __builtin_elementwise_sub_sat

// LAUNCH: alike global=75 uint[75] uint[75] uint[77] uint[1]
kernel void alike(global uchar4 *bytes, global short2 *halves, global const uchar4 *in, global const uchar4 *same) {
  int i = get_global_id(0);
  uchar4 low = min(in[i], in[i + 1]), high = max(in[i], in[i + 1]);
  uchar4 middle = max(low, min(high, in[i + 2]));
  if (i % 5)
    bytes[i] = add_sat(middle, (uchar4)(1, 200, 3, 128)) - (low ^ high) * min(*same, (uchar4)99);
  short2 own = halves[i];
  halves[i] = sub_sat(max(own, (short2)(-5, 7)), own * own) & (short2)(-2, 0x7ff1);
}

// LAUNCH: unlike global=75 uint[75] uint[75] uint[76]
kernel void unlike(global char4 *turned, global char4 *mixed, global const char4 *in) {
  int i = get_global_id(0);
  char4 a = in[i], b = in[i + 1];
  turned[i] = min(a, b.wzyx) + a;
  mixed[i] = (char4)(max(a.xyz, b.xyz), min(a.w, b.w)) + b;
}
