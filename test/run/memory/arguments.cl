// RUN: %run-kernels %s

// LAUNCH: mixed_sizes global=3 char=-3 double=2.5 long[3*8]=0 ushort=65000 float3=1,2,3 \
//   long=-5000000000 uchar2=200,9 float=-8 int16=iota
// EXPECT: @0 -3 5 65000 3 -5000000000 209 -8 15 \
//            -3 5 65000 3 -5000000000 209 -8 16 \
//            -3 5 65000 3 -5000000000 209 -8 17
kernel void mixed_sizes(char a, double b, global long *out, ushort c, float3 d, long e, uchar2 f,
                        float g, int16 h) {
  long values[8] = {a, b * 2, c, d.z, e, f.x + f.y, g, h.sf + get_global_id(0)};
  for (int i = 0; i < 8; i++)
    out[get_global_id(0) * 8 + i] = values[i];
}

typedef struct { char only; } Byte;
typedef struct { short low; char high; } Pair;
typedef struct { char tag; float4 vector; } Aligned;

// LAUNCH: small_structs global=21 {char=7} {short=-300 char=4} {char=2 float4=1,2,3,4} float4[21]
kernel void small_structs(Byte byte, Pair pair, Aligned aligned, global float4 *out) {
  out[get_global_id(0)] += aligned.vector * (float)(byte.only * aligned.tag + pair.low * pair.high);
}

typedef struct { uint values[4]; } Table;

// All work-items are given one copy, and each must write to its own.
// LAUNCH: writes_to_struct global=70 local=35 {uint4=1,2,3,4} uint[70]
kernel void writes_to_struct(Table table, global uint *data) {
  uint seed = data[get_global_id(0)];
  table.values[seed % 4] += seed;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = table.values[seed / 4 % 4];
}

// LAUNCH: mixed_alignment global=15 local=5 local[5] local[640] local[10] double[15]
kernel void mixed_alignment(local uchar *bytes, local double16 *wide, local short *shorts,
                            global double *data) {
  local char odd[5];
  local float8 vectors[5];
  size_t lid = get_local_id(0), other = 4 - lid;
  double value = data[get_global_id(0)];
  bytes[lid] = lid;
  wide[lid] = value;
  shorts[lid] = lid * 100;
  odd[lid] = -lid;
  vectors[lid] = (float)value * 2;
  barrier(CLK_LOCAL_MEM_FENCE);
  volatile size_t wide_address = (size_t)wide, vector_address = (size_t)vectors;
  data[get_global_id(0)] = bytes[other] + wide[other].sf + shorts[other] + odd[other] * 7 +
                           vectors[other].s7 + wide_address % 128 + vector_address % 32;
}
