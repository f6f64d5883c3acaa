// Vectors of 64-bit numbers give the upper halves of their products, and are divided by constants, without being taken apart.
// RUN: %run-kernels %s

#define UPPER(W, a, b) (ulong)((W)(a) * (W)(b) >> 64)

// LAUNCH: products global=77 ulong[77] ulong[77]
// LAUNCH: products global=77 long[77]=0,1,-1,9223372036854775807,-9223372036854775807,4294967295,-4294967296 long[77]=-1,3,9223372036854775807,-9223372036854775808
kernel void products(global ulong *data, global const ulong *factors) {
  size_t i = get_global_id(0);
  ulong a = data[i], b = factors[i];
  data[i] = UPPER(unsigned _BitInt(128), a, b) + 3 * UPPER(_BitInt(128), (long)a, (long)b) +
            5 * UPPER(unsigned _BitInt(128), a, 0xd2e7470ee14c6c93ul) + 7 * UPPER(_BitInt(128), (long)b, -77777777777l);
}

// LAUNCH: quotients global=77 ulong[77]
// LAUNCH: quotients global=77 long[77]=0,6,7,-7,-6,-1,9223372036854775807,-9223372036854775808,1000002,1000003,-2
kernel void quotients(global ulong *data) {
  size_t i = get_global_id(0);
  ulong a = data[i];
  long b = a;
  data[i] = a / 3 + 3 * (a / 7) + 5 * (a % 1000003) + 7 * (a / 0x7fffffffffffffff) + 9 * (a % 0x100000001) +
            11ul * (b / 7) + 13ul * (b % 10) + 17ul * (b / 0x7fffffffffffffff) + 19ul * (b / -5);
}
