// RUN: %run-kernels %s

// LAUNCH: reversed global=203 ushort[203] long[203]
kernel void reversed(global const ushort *in, global long *out) {
  out[202 - get_global_id(0)] = in[get_global_id(0)] * 3 + in[202 - get_global_id(0)];
}

// The third byte of each pixel is left as it was.
// LAUNCH: interleaved global=203 uchar[609] uchar[609]
kernel void interleaved(global const uchar *in, global uchar *out) {
  size_t i = 3 * get_global_id(0);
  out[i] = in[i + 2];
  out[i + 1] = in[i] + in[i + 1];
}

// LAUNCH: stride_from_argument global=101 uint[303] int=3
// LAUNCH: stride_from_argument global=101 uint[101] int=1
kernel void stride_from_argument(global uint *data, int stride) {
  data[get_global_id(0) * stride] += get_global_id(0);
}

// Both arguments are one buffer, and each work-item's own order must stay.
// LAUNCH: aliased global=101 uint[101] @0
kernel void aliased(global uint *first, global uint *second) {
  size_t i = get_global_id(0);
  first[i] += 1;
  second[i] *= 3;
  first[i] ^= 5;
}

// LAUNCH: vectors global=37 float4[37] short3[37] uchar[37]
kernel void vectors(global float4 *points, global const short3 *steps, global const uchar *lanes) {
  size_t i = get_global_id(0);
  float4 point = points[i];
  point.xyz += __builtin_convertvector(steps[i], float3);
  point[lanes[i] % 4] = point[lanes[i] / 4 % 4];
  points[i] = point > 0 ? point.wzyx : -point;
}

typedef struct {
  int key;
  char name[7];
  double weight;
} Record;

// LAUNCH: struct_copies global=37 ulong[37*3] ulong[37*3]
kernel void struct_copies(global const Record *in, global Record *out) {
  size_t i = get_global_id(0);
  if (in[i].key & 1)
    out[i] = in[36 - i];
}

constant uint primes[] = {2, 3, 5, 7, 11};

// LAUNCH: address_spaces global=38 local=19 uint[38] local[76] uint[5]
kernel void address_spaces(global uint *data, local uint *tile, constant uint *table) {
  uint seed = data[get_global_id(0)], own = primes[seed % 5];
  tile[get_local_id(0)] = table[seed % 5];
  uint *any = &own;
  if (seed & 32)
    any = tile + get_local_id(0);
  if (seed & 64)
    any = data + get_global_id(0);
  *any += 100;
  data[get_global_id(0)] += own * 3 + tile[get_local_id(0)];
}
