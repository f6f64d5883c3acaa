// A divisor that many divisions share becomes a reciprocal. Exact multiples, and the numbers beside them, show any rounding.
// RUN: %run-kernels %s

// LAUNCH: in_lanes global=150 uint[150*6] uint[150] uint=1
// LAUNCH: in_lanes global=150 uint[150*6] uint[150] uint=2
// LAUNCH: in_lanes global=150 uint[150*6] uint[150] uint=3
// LAUNCH: in_lanes global=150 uint[150*6] uint[150] uint=7
// LAUNCH: in_lanes global=150 uint[150*6] uint[150] uint=641
// LAUNCH: in_lanes global=150 uint[150*6] uint[150] uint=65535
// LAUNCH: in_lanes global=150 uint[150*6] uint[150] uint=65537
// LAUNCH: in_lanes global=150 uint[150*6] uint[150] uint=6700417
// LAUNCH: in_lanes global=150 uint[150*6] uint[150] uint=2147483647
// LAUNCH: in_lanes global=150 uint[150*6] uint[150] uint=2147483648
// LAUNCH: in_lanes global=150 uint[150*6] uint[150] uint=4294967295
kernel void in_lanes(global uint *out, global const uint *in, uint divisor) {
  size_t i = get_global_id(0), size = get_global_size(0);
  uint multiple = (i % 5 ? in[i] : UINT_MAX) / divisor * divisor;
  for (int step = 0; step < 3; step++) {
    out[2 * step * size + i] = (multiple + step - 1) / divisor;
    out[(2 * step + 1) * size + i] = (multiple + step - 1) % divisor;
  }
}

// LAUNCH: with_signs global=150 int[150*2] int[150]=-2147483647,2147483647,0,49,-49,48,-21,65536,-65535,98,-1 int=1
// LAUNCH: with_signs global=150 int[150*2] int[150]=-2147483647,2147483647,0,49,-49,48,-21,65536,-65535,98,-1 int=-1
// LAUNCH: with_signs global=150 int[150*2] int[150]=-2147483647,2147483647,0,49,-49,48,-21,65536,-65535,98,-1 int=3
// LAUNCH: with_signs global=150 int[150*2] int[150]=-2147483647,2147483647,0,49,-49,48,-21,65536,-65535,98,-1 int=-7
// LAUNCH: with_signs global=150 int[150*2] int[150]=-2147483647,2147483647,0,49,-49,48,-21,65536,-65535,98,-1 int=49
// LAUNCH: with_signs global=150 int[150*2] int[150]=-2147483647,2147483647,0,49,-49,48,-21,65536,-65535,98,-1 int=65536
// LAUNCH: with_signs global=150 int[150*2] int[150]=-2147483647,2147483647,0,49,-49,48,-21,65536,-65535,98,-1 int=2147483647
// LAUNCH: with_signs global=150 int[150*2] int[150]=-2147483647,2147483647,0,49,-49,48,-21,65536,-65535,98,-1 int=-2147483648
kernel void with_signs(global int *out, global const int *in, int divisor) {
  size_t i = get_global_id(0);
  out[i] = in[i] / divisor;
  out[get_global_size(0) + i] = in[i] % divisor;
}

// The divisor is 0 only where no work-item divides.
// LAUNCH: in_a_loop global=3 uint[3*2] uint[200]=0,1,6,7,640,641,65534,65535,2147483647,2147483648,4294967294,4294967295 int=200 uint=0
// LAUNCH: in_a_loop global=3 uint[3*2] uint[200]=0,1,6,7,640,641,65534,65535,2147483647,2147483648,4294967294,4294967295 int=200 uint=1
// LAUNCH: in_a_loop global=3 uint[3*2] uint[200]=0,1,6,7,640,641,65534,65535,2147483647,2147483648,4294967294,4294967295 int=200 uint=2
// LAUNCH: in_a_loop global=3 uint[3*2] uint[200]=0,1,6,7,640,641,65534,65535,2147483647,2147483648,4294967294,4294967295 int=200 uint=3
// LAUNCH: in_a_loop global=3 uint[3*2] uint[200]=0,1,6,7,640,641,65534,65535,2147483647,2147483648,4294967294,4294967295 int=200 uint=7
// LAUNCH: in_a_loop global=3 uint[3*2] uint[200]=0,1,6,7,640,641,65534,65535,2147483647,2147483648,4294967294,4294967295 int=200 uint=641
// LAUNCH: in_a_loop global=3 uint[3*2] uint[200]=0,1,6,7,640,641,65534,65535,2147483647,2147483648,4294967294,4294967295 int=200 uint=65535
// LAUNCH: in_a_loop global=3 uint[3*2] uint[200]=0,1,6,7,640,641,65534,65535,2147483647,2147483648,4294967294,4294967295 int=200 uint=65537
// LAUNCH: in_a_loop global=3 uint[3*2] uint[200]=0,1,6,7,640,641,65534,65535,2147483647,2147483648,4294967294,4294967295 int=200 uint=6700417
// LAUNCH: in_a_loop global=3 uint[3*2] uint[200]=0,1,6,7,640,641,65534,65535,2147483647,2147483648,4294967294,4294967295 int=200 uint=2147483647
// LAUNCH: in_a_loop global=3 uint[3*2] uint[200]=0,1,6,7,640,641,65534,65535,2147483647,2147483648,4294967294,4294967295 int=200 uint=2147483648
// LAUNCH: in_a_loop global=3 uint[3*2] uint[200]=0,1,6,7,640,641,65534,65535,2147483647,2147483648,4294967294,4294967295 int=200 uint=4294967295
kernel void in_a_loop(global uint *out, global const uint *in, int count, uint divisor) {
  uint quotients = 1, remainders = 1;
  for (int step = 0; step < count; step++)
    if (divisor >= (step | 1) % 2) {
      quotients = quotients * 31 + in[step] / divisor;
      remainders = remainders * 31 + in[step] % divisor;
    }
  out[2 * get_global_id(0)] = quotients;
  out[2 * get_global_id(0) + 1] = remainders;
}

// Long numbers are divided as short ones only where all that matter are small.
// LAUNCH: long_numbers global=75 long[75]=0..2147483647 long[75]=1..70000 long=977
// LAUNCH: long_numbers global=75 long[75]=2147483647,5,0,2147483646 long[75]=1,2147483647,3 long=2147483647
// LAUNCH: long_numbers global=75 long[75]=7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,2147483648,4294967301,-9 long[75]=3,2 long=4
// LAUNCH: long_numbers global=75 long[75]=0..99999 long[75]=3,4294967298,-2,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19 long=4294967299
kernel void long_numbers(global long *values, global const long *divisors, long shared) {
  size_t i = get_global_id(0);
  long value = values[i], own = divisors[i];
  ulong result = value / shared * 31 + (ulong)value % shared * 7;
  if (value != 2147483648)
    result += value % own * 3 + (ulong)value / own;
  values[i] = result;
}
