// An index that looks contiguous until it wraps in the middle of a vector.
// RUN: %run-kernels %s

// LAUNCH: unsigned_byte global=300 uint[300] uint[256] uchar=201
kernel void unsigned_byte(global uint *out, global const uint *in, uchar start) {
  out[get_global_id(0)] = in[(uchar)(get_global_id(0) + start)];
}

// LAUNCH: signed_byte global=256 uint[256]=0 int=3
kernel void signed_byte(global uint *out, int start) {
  (out + 128)[(char)(get_global_id(0) + start)] = get_global_id(0);
}

// LAUNCH: low_bits global=150x5 uint[750] uint[128]
kernel void low_bits(global uint *out, global const uint *in) {
  out[get_global_linear_id()] = in[(get_global_id(0) + get_global_id(1) * 5) & 127];
}

// The ids pass 2^31 and 2^32.
// LAUNCH: large_ids global=150 offset=2147483601 long[150] long[150]
// LAUNCH: large_ids global=150 offset=4294967251 long[150] long[150]
kernel void large_ids(global long *extended, global long *guarded) {
  size_t i = get_global_linear_id();
  extended[i] = (long)(int)get_global_id(0) * 3 + (uint)get_global_id(0);
  if ((int)get_global_id(0) < 20)
    guarded[i] = 1;
  if ((uint)get_global_id(0) < 20)
    guarded[i] = 2;
}

// True at both ends of a tile, and false between them.
// LAUNCH: wrapping_guard global=300 uint[300]=0 uint=16
kernel void wrapping_guard(global uint *out, uint step) {
  if ((uchar)(get_global_id(0) * step) < 250 - step)
    out[get_global_id(0)] = 1;
  if (get_global_id(0) - 5 >= 3)
    out[get_global_id(0)] += 2;
  if (get_global_id(0) != 70)
    out[get_global_id(0)] += 4;
}
