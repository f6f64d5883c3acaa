// An inactive lane touches no memory and traps on nothing.
// RUN: %run-kernels %s

// LAUNCH: division global=101 int[101]=-2147483648,7,-9,100 int[101]=0,-1,3,0,-5 int=0
kernel void division(global int *data, global const int *divisors, int zero) {
  size_t i = get_global_id(0);
  int divisor = divisors[i];
  if (divisor != 0 && (divisor != -1 || data[i] != INT_MIN))
    data[i] = data[i] / divisor + data[i] % divisor;
  if (divisor == 12345)
    data[i] += 1000 / zero;
}

// LAUNCH: past_the_end global=256 uint[101] uint[101] int=101
// LAUNCH: past_the_end global=256 local=64 uint[1] uint[1] int=1
kernel void past_the_end(global uint *out, global const uint *in, int count) {
  int i = get_global_id(0);
  if (i < count)
    out[i] = in[i] + in[count - 1 - i];
}

// LAUNCH: before_the_start global=70 uint[70] uint[69]
kernel void before_the_start(global uint *out, global const uint *in) {
  int i = get_global_id(0);
  out[i] = i > 0 ? in[i - 1] : 5;
}

// The last work-item's element is the buffer's last, so a wide load of whole strides overruns.
// LAUNCH: strided_to_the_end global=64 uint[64] uint[190]
kernel void strided_to_the_end(global uint *out, global uint *in) {
  size_t i = get_global_id(0);
  out[i] = in[3 * i];
  in[3 * i] = i;
}

// LAUNCH: wild_addresses global=101 uint[101]=0..300 uint[100] long=0x100000000000
kernel void wild_addresses(global uint *data, global const uint *table, long far) {
  uint index = data[get_global_id(0)];
  if (index < 100)
    data[get_global_id(0)] = table[index + index / 100 * far];
  if (index == 999)
    data[get_global_id(0)] = table[far];
}

// LAUNCH: uniform_stores global=101 uint[101]=iota uint[3]=5
// EXPECT: @1 5 2 77
kernel void uniform_stores(global const uint *data, global uint *flags) {
  uint value = data[get_global_id(0)];
  if (value == 999)
    flags[0] = 1;
  if (value == 42)
    flags[1] = 2;
  if (value == 77)
    flags[2] = get_global_id(0);
}

// The loop's bound is uniform and vast, but no lane enters it.
// LAUNCH: loop_that_none_enters global=101 uint[101]=0..100 ulong=0xffffffffffffffff
kernel void loop_that_none_enters(global uint *data, ulong rounds) {
  uint value = data[get_global_id(0)];
  if (value > 100)
    for (ulong i = 0; i < rounds; i++)
      value = value * value + 1;
  data[get_global_id(0)] = value + 1;
}
