// An index that is combined bit by bit with an argument is contiguous only for some arguments.
// RUN: %run-kernels %s

// LAUNCH: partner global=512 uint[512] uint[512]=iota uint=128
// LAUNCH: partner global=512 uint[512] uint[512]=iota uint=16
// LAUNCH: partner global=512 uint[512] uint[512]=iota uint=131
// LAUNCH: partner global=400 offset=37 uint[512] uint[512]=iota uint=64
kernel void partner(global uint *out, global const uint *in, uint distance) {
  uint i = get_global_id(0);
  out[i] = in[i ^ distance];
}

// LAUNCH: exchanges global=256 long[256] uint=1
// LAUNCH: exchanges global=256 long[256] uint=13
// LAUNCH: exchanges global=256 long[256] uint=128
// LAUNCH: exchanges global=200 offset=5 long[256] uint=2
kernel void exchanges(global long *keys, uint distance) {
  uint own = get_global_id(0), other = own ^ distance;
  if (other > own && keys[own] > keys[other]) {
    long larger = keys[own];
    keys[own] = keys[other], keys[other] = larger;
  }
}

// The index wraps in the middle of a vector.
// LAUNCH: narrow_partner global=256 float[256] float[256]=iota uint=7
kernel void narrow_partner(global float *out, global const float *in, uint shift) {
  uchar own = get_global_id(0);
  out[own] = in[(uchar)((own ^ 3) + shift)];
}

// LAUNCH: wraps global=500 uint[500] uint[512]=iota uint=255 uint=0
// LAUNCH: wraps global=500 uint[500] uint[512]=iota uint=255 uint=23
// LAUNCH: wraps global=500 uint[500] uint[512]=iota uint=7 uint=0
// LAUNCH: wraps global=500 uint[500] uint[512]=iota uint=447 uint=0
// LAUNCH: wraps global=500 uint[500] uint[512]=iota uint=503 uint=0
kernel void wraps(global uint *out, global const uint *in, uint mask, uint shift) {
  uint i = get_global_id(0);
  out[i] = in[mask & (2 * i + shift)] * 1000 + in[(i + shift) & mask];
}
