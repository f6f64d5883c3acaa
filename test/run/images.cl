// Every format, kind of image and sampler, against the reference. Coordinates leave the image on every side.
// RUN: %run-kernels %s

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

constant sampler_t TO_BORDER = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

int2 place(void) { return (int2)(get_global_id(0), get_global_id(1)); }
size_t item(void) { return get_global_linear_id(); }

// LAUNCH: read_floats global=41x5 tolerance=2e-7 R:unorm8[37x3] float4[41*5]
// LAUNCH: read_floats global=41x5 tolerance=2e-7 A:snorm8[37x3] float4[41*5]
// LAUNCH: read_floats global=41x5 tolerance=2e-7 RG:unorm8[37x3] float4[41*5]
// LAUNCH: read_floats global=41x5 tolerance=2e-7 RG:snorm16[37x3] float4[41*5]
// LAUNCH: read_floats global=41x5 tolerance=2e-7 RA:half[37x3] float4[41*5]
// LAUNCH: read_floats global=41x5 tolerance=2e-7 R:float[37x3] float4[41*5]
// LAUNCH: read_floats global=41x5 tolerance=2e-7 RG:float[37x3] float4[41*5]
// LAUNCH: read_floats global=41x5 tolerance=2e-7 RA:float[37x3] float4[41*5]
// LAUNCH: read_floats global=41x5 tolerance=2e-7 RGBA:unorm8[37x3] float4[41*5]
// LAUNCH: read_floats global=41x5 tolerance=2e-7 BGRA:unorm8[37x3] float4[41*5]
// LAUNCH: read_floats global=41x5 tolerance=2e-7 ARGB:snorm8[37x3] float4[41*5]
// LAUNCH: read_floats global=41x5 tolerance=2e-7 ABGR:unorm8[37x3] float4[41*5]
// LAUNCH: read_floats global=41x5 tolerance=2e-7 RGBA:unorm16[37x3] float4[41*5]
// LAUNCH: read_floats global=41x5 tolerance=2e-7 RGBA:half[37x3] float4[41*5]
// LAUNCH: read_floats global=41x5 tolerance=2e-7 RGBA:float[37x3] float4[41*5]
// LAUNCH: read_floats global=41x5 tolerance=2e-7 INTENSITY:unorm16[37x3] float4[41*5]
// LAUNCH: read_floats global=41x5 tolerance=2e-7 LUMINANCE:float[37x3] float4[41*5]
kernel void read_floats(read_only image2d_t image, global float4 *out) { out[item()] = read_imagef(image, TO_BORDER, place() - 1); }

// LAUNCH: write_floats global=41x5 R:unorm8[37x3] float4[41*5]
// LAUNCH: write_floats global=41x5 A:snorm8[37x3] float4[41*5]
// LAUNCH: write_floats global=41x5 RG:unorm8[37x3] float4[41*5]
// LAUNCH: write_floats global=41x5 RG:snorm16[37x3] float4[41*5]
// LAUNCH: write_floats global=41x5 RA:half[37x3] float4[41*5]
// LAUNCH: write_floats global=41x5 R:float[37x3] float4[41*5]
// LAUNCH: write_floats global=41x5 RG:float[37x3] float4[41*5]
// LAUNCH: write_floats global=41x5 RA:float[37x3] float4[41*5]
// LAUNCH: write_floats global=41x5 RGBA:unorm8[37x3] float4[41*5]
// LAUNCH: write_floats global=41x5 BGRA:unorm8[37x3] float4[41*5]
// LAUNCH: write_floats global=41x5 ARGB:snorm8[37x3] float4[41*5]
// LAUNCH: write_floats global=41x5 ABGR:unorm8[37x3] float4[41*5]
// LAUNCH: write_floats global=41x5 RGBA:unorm16[37x3] float4[41*5]
// LAUNCH: write_floats global=41x5 RGBA:half[37x3] float4[41*5]
// LAUNCH: write_floats global=41x5 RGBA:float[37x3] float4[41*5]
// LAUNCH: write_floats global=41x5 INTENSITY:unorm16[37x3] float4[41*5]
// LAUNCH: write_floats global=41x5 LUMINANCE:float[37x3] float4[41*5]
// LAUNCH: write_floats global=8x2 RGBA:snorm8[8x1] float4[16]=nan,inf,-inf,-0.0,1e30
kernel void write_floats(write_only image2d_t image, global float4 *in) { write_imagef(image, place() - 1, in[item()] * 0.1875f); }

// LAUNCH: signed_ints global=37x3 R:char[37x3] int4[37*3]
// LAUNCH: signed_ints global=37x3 RG:short[37x3] int4[37*3]
// LAUNCH: signed_ints global=37x3 A:int[37x3] int4[37*3]
// LAUNCH: signed_ints global=37x3 RGBA:char[37x3] int4[37*3]
// LAUNCH: signed_ints global=37x3 RGBA:short[37x3] int4[37*3]
// LAUNCH: signed_ints global=37x3 RGBA:int[37x3] int4[37*3]
// LAUNCH: signed_ints global=37x3 RA:int[37x3] int4[37*3]
kernel void signed_ints(read_write image2d_t image, global int4 *data) {
  int4 old = read_imagei(image, place());
  write_imagei(image, place(), data[item()] >> (int)item() % 32);
  data[item()] = old;
}

// LAUNCH: unsigned_ints global=37x3 R:uchar[37x3] uint4[37*3]
// LAUNCH: unsigned_ints global=37x3 RG:uchar[37x3] uint4[37*3]
// LAUNCH: unsigned_ints global=37x3 R:ushort[37x3] uint4[37*3]
// LAUNCH: unsigned_ints global=37x3 RG:uint[37x3] uint4[37*3]
// LAUNCH: unsigned_ints global=37x3 BGRA:uchar[37x3] uint4[37*3]
// LAUNCH: unsigned_ints global=37x3 RGBA:ushort[37x3] uint4[37*3]
// LAUNCH: unsigned_ints global=37x3 RGBA:uint[37x3] uint4[37*3]
kernel void unsigned_ints(read_write image2d_t image, global uint4 *data) {
  uint4 old = read_imageui(image, place());
  write_imageui(image, place(), data[item()] >> (uint)item() % 32);
  data[item()] = old;
}

// LAUNCH: halves global=37x3 RGBA:half[37x3] RG:float[37x3]
kernel void halves(read_only image2d_t from, write_only image2d_t to) { write_imageh(to, place(), read_imageh(from, place()).wzyx); }

// A sampler's bits are 1 for normalized coordinates, 2 to 8 for the addressing mode, and 16 or 32 for the filter.
// LAUNCH: samples global=150 tolerance=1e-5 uint=18 RG:float[5] RGBA:unorm8[6x3] R:half[7x4] RGBA:float[3x2x3] R:snorm16[4x3x5] float4[150] float4[150*5]
// LAUNCH: samples global=150 tolerance=1e-5 uint=20 RG:float[5] RGBA:unorm8[6x3] R:half[7x4] RGBA:float[3x2x3] R:snorm16[4x3x5] float4[150] float4[150*5]
// LAUNCH: samples global=150 tolerance=1e-5 uint=19 RG:float[5] RGBA:unorm8[6x3] R:half[7x4] RGBA:float[3x2x3] R:snorm16[4x3x5] float4[150] float4[150*5]
// LAUNCH: samples global=150 tolerance=1e-5 uint=21 RG:float[5] RGBA:unorm8[6x3] R:half[7x4] RGBA:float[3x2x3] R:snorm16[4x3x5] float4[150] float4[150*5]
// LAUNCH: samples global=150 tolerance=1e-5 uint=23 RG:float[5] RGBA:unorm8[6x3] R:half[7x4] RGBA:float[3x2x3] R:snorm16[4x3x5] float4[150] float4[150*5]
// LAUNCH: samples global=150 tolerance=1e-5 uint=25 RG:float[5] RGBA:unorm8[6x3] R:half[7x4] RGBA:float[3x2x3] R:snorm16[4x3x5] float4[150] float4[150*5]
// LAUNCH: samples global=150 tolerance=1e-5 uint=34 RG:float[5] RGBA:unorm8[6x3] R:half[7x4] RGBA:float[3x2x3] R:snorm16[4x3x5] float4[150] float4[150*5]
// LAUNCH: samples global=150 tolerance=1e-5 uint=36 RG:float[5] RGBA:unorm8[6x3] R:half[7x4] RGBA:float[3x2x3] R:snorm16[4x3x5] float4[150] float4[150*5]
// LAUNCH: samples global=150 tolerance=1e-5 uint=35 RG:float[5] RGBA:unorm8[6x3] R:half[7x4] RGBA:float[3x2x3] R:snorm16[4x3x5] float4[150] float4[150*5]
// LAUNCH: samples global=150 tolerance=1e-5 uint=37 RG:float[5] RGBA:unorm8[6x3] R:half[7x4] RGBA:float[3x2x3] R:snorm16[4x3x5] float4[150] float4[150*5]
// LAUNCH: samples global=150 tolerance=1e-5 uint=39 RG:float[5] RGBA:unorm8[6x3] R:half[7x4] RGBA:float[3x2x3] R:snorm16[4x3x5] float4[150] float4[150*5]
// LAUNCH: samples global=150 tolerance=1e-5 uint=41 RG:float[5] RGBA:unorm8[6x3] R:half[7x4] RGBA:float[3x2x3] R:snorm16[4x3x5] float4[150] float4[150*5]
kernel void samples(sampler_t how, read_only image1d_t line, read_only image1d_array_t lines, read_only image2d_t plane,
                    read_only image2d_array_t planes, read_only image3d_t volume, global float4 *points, global float4 *out) {
  float4 at = points[item()] * 0.625f;
  out += item() * 5;
  out[0] = read_imagef(line, how, at.x);
  out[1] = read_imagef(lines, how, at.xy);
  out[2] = read_imagef(plane, how, at.xy);
  out[3] = read_imagef(planes, how, at);
  out[4] = read_imagef(volume, how, at);
}

__attribute__((noinline, cold)) uint4 fetch(read_only image3d_t image, sampler_t how, float4 at) { return read_imageui(image, how, at); }

// LAUNCH: through_a_call global=37x3x2 RG:ushort[9x3x4] uint=20 RGBA:uint[37x3x2]
kernel void through_a_call(read_only image3d_t from, sampler_t how, write_only image2d_array_t to) {
  int4 at = (int4)(place(), get_global_id(2), 0);
  write_imageui(to, at, fetch(from, how, (float4)(at.x * 0.25f, at.y, at.z * 3, 0)));
}
