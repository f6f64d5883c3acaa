// The host's memory need not be aligned as the kernel's types are. Each buffer ends at a page on some routes, so one
// of an odd number of floats starts at an odd one.
// RUN: %run-kernels %s --twin %S/Inputs/misaligned-twin.cl --only default,scalar,O0,debug-O0,avx2,sse2

// LAUNCH: vectors global=21 float[169] float[17]
kernel void vectors(global float8 *data, constant float16 *terms) {
  data[get_global_id(0)] = data[get_global_id(0)] * 2 + terms->hi;
}

typedef struct { float4 parts[4]; } Block;

__attribute__((noinline, cold)) void twice(Block *block) { block->parts[1] *= 2; }

// LAUNCH: structs global=21 float[337] float[337]
kernel void structs(global Block *to, global const Block *from) {
  to[get_global_id(0)] = from[get_global_id(0)];
  twice(&to[get_global_id(0)]);
}

typedef struct { global float8 *data; } Holder;

// LAUNCH: in_struct global=21 {float[169]}
kernel void in_struct(Holder holder) { holder.data[get_global_id(0)] *= 2; }

// The low bits of the address are not taken for granted either.
// LAUNCH: low_bits global=1 float[9] uint[1]=0
kernel void low_bits(global float8 *data, global uint *agrees) {
  volatile size_t hidden = (size_t)data;
  *agrees = (size_t)data % 32 == hidden % 32;
}
