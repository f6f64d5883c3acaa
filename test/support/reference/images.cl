// Images, one channel at a time, by the rules of the OpenCL C specification. Of an `ncpu_image`, this reads only what
// does not follow from the format.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define BUILTIN __attribute__((overloadable))

typedef struct {
  global char *pixels;
  long pitches[2];
  int size[3], order, type;
} Image;

// On the host an image or a sampler is the address of its argument, but OpenCL C has no cast for that.
const void *reference_address(const void *address) { return address; }
#define ADDRESS_OF(T) BUILTIN const void *address_of(T) __asm__("reference_address");
BUILTIN const int *bits_of(sampler_t) __asm__("reference_address");

constant int *__translate_sampler_initializer(int bits) {
#define EIGHT_FROM(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7
  static constant int all[] = {EIGHT_FROM(16), EIGHT_FROM(24), EIGHT_FROM(32), EIGHT_FROM(40)};
  return &all[bits - 16];
}

// From the lowest address on. I stands for all four channels, and L for the three colours.
static constant char *channels_of(const Image *image) {
  switch (image->order + CLK_R) {
  case CLK_A: return "A";
  case CLK_RG: return "RG";
  case CLK_RA: return "RA";
  case CLK_RGBA: return "RGBA";
  case CLK_BGRA: return "BGRA";
  case CLK_ARGB: return "ARGB";
  case CLK_ABGR: return "ABGR";
  case CLK_INTENSITY: return "I";
  case CLK_LUMINANCE: return "L";
  default: return "R";
  }
}

static bool holds(char channel, int index) {
  return channel == "RGBA"[index] || channel == 'I' || (channel == 'L' && index < 3);
}

static long index_of(const Image *image, int x, int position) {
  int count = 0;
  while (channels_of(image)[count])
    count++;
  return (long)x * count + position;
}

// X(type, its type in memory, the number that stands for 1, the least value, the greatest)
#define EACH_WHOLE_TYPE(X)                                                                         \
  X(SNORM_INT8, char, 127, CHAR_MIN, CHAR_MAX) X(SNORM_INT16, short, 32767, SHRT_MIN, SHRT_MAX)    \
  X(UNORM_INT8, uchar, 255, 0, UCHAR_MAX) X(UNORM_INT16, ushort, 65535, 0, USHRT_MAX)              \
  X(SIGNED_INT8, char, 1, CHAR_MIN, CHAR_MAX) X(UNSIGNED_INT8, uchar, 1, 0, UCHAR_MAX)             \
  X(SIGNED_INT16, short, 1, SHRT_MIN, SHRT_MAX) X(UNSIGNED_INT16, ushort, 1, 0, USHRT_MAX)         \
  X(SIGNED_INT32, int, 1, INT_MIN, INT_MAX) X(UNSIGNED_INT32, uint, 1, 0, UINT_MAX)

static double load(const Image *image, global char *row, long index) {
  switch (image->type + CLK_SNORM_INT8) {
#define X(name, T, one, least, greatest)                                                           \
  case CLK_##name: return one == 1 ? ((global T *)row)[index] : __builtin_fmax(((global T *)row)[index] / (double)one, -1.0);
    EACH_WHOLE_TYPE(X)
#undef X
  case CLK_HALF_FLOAT: return ((global half *)row)[index];
  default: return ((global float *)row)[index];
  }
}

static void store(const Image *image, global char *row, long index, double value) {
  switch (image->type + CLK_SNORM_INT8) {
#define X(name, T, one, least, greatest)                                                           \
  case CLK_##name:                                                                                 \
    value = value != value ? 0 : one == 1 ? value : __builtin_rintf((float)value * one);           \
    ((global T *)row)[index] = value < least ? least : value > greatest ? greatest : (T)value;     \
    return;
    EACH_WHOLE_TYPE(X)
#undef X
  case CLK_HALF_FLOAT: ((global half *)row)[index] = (float)value; return;
  default: ((global float *)row)[index] = value;
  }
}

// Null outside the image.
static global char *row_at(const Image *image, int3 at) {
  for (int axis = 0; axis < 3; axis++)
    if (at[axis] < 0 || at[axis] >= image->size[axis])
      return 0;
  return image->pixels + at.y * image->pitches[0] + at.z * image->pitches[1];
}

static double4 pixel(const Image *image, int3 at) {
  double4 colour = {0, 0, 0, 1};
  global char *row = row_at(image, at);
  for (int position = 0; channels_of(image)[position]; position++)
    for (int index = 0; index < 4; index++)
      if (holds(channels_of(image)[position], index))
        colour[index] = row ? load(image, row, index_of(image, at.x, position)) : 0;
  return colour;
}

static void write(const Image *image, int3 at, double4 colour) {
  global char *row = row_at(image, at);
  for (int position = 0; row && channels_of(image)[position]; position++)
    for (int index = 3; index >= 0; index--)
      if (holds(channels_of(image)[position], index))
        store(image, row, index_of(image, at.x, position), colour[index]);
}

static int inside(int index, int size) { return index < 0 ? 0 : index >= size ? size - 1 : index; }

static int address(int mode, int index, int size) {
  return mode == CLK_ADDRESS_CLAMP ? index : mode == CLK_ADDRESS_REPEAT ? (index + size) % size : inside(index, size);
}

// The axis after the first `dimensions` is that of the layers.
static double4 read(const Image *image, int sampler, float3 at, int dimensions) {
  int mode = sampler & (CLK_ADDRESS_REPEAT | CLK_ADDRESS_MIRRORED_REPEAT);
  bool is_linear = sampler & CLK_FILTER_LINEAR;
  double4 sum = -0.0;
  for (int corner = 0; corner < (is_linear ? 1 << dimensions : 1); corner++) {
    int3 place = 0;
    double weight = 1;
    if (dimensions < 3)
      place[dimensions] = inside(__builtin_rintf(at[dimensions]), image->size[dimensions]);
    for (int axis = 0; axis < dimensions; axis++) {
      float u = at[axis];
      u = mode == CLK_ADDRESS_REPEAT ? u - __builtin_floorf(u) : u;
      u = mode == CLK_ADDRESS_MIRRORED_REPEAT ? __builtin_fabsf(u - 2 * __builtin_rintf(u / 2)) : u;
      u = (sampler & CLK_NORMALIZED_COORDS_TRUE ? u * image->size[axis] : u) - (is_linear ? 0.5f : 0);
      u = __builtin_fminf(__builtin_fmaxf(u, -2), 0x1p30f);
      int step = corner >> axis & 1, first = __builtin_floorf(u);
      place[axis] = address(mode, first + step, image->size[axis]);
      weight *= !is_linear ? 1 : step ? u - first : 1 - (u - first);
    }
    sum += weight * pixel(image, place);
  }
  return sum;
}

#define TO __builtin_convertvector
static BUILTIN float3 point(float at) { return (float3)(at, 0, 0); }
static BUILTIN float3 point(float2 at) { return (float3)(at, 0); }
static BUILTIN float3 point(float4 at) { return at.xyz; }
static BUILTIN float3 point(int at) { return point((float)at); }
static BUILTIN float3 point(int2 at) { return point(TO(at, float2)); }
static BUILTIN float3 point(int4 at) { return point(TO(at, float4)); }

#define READS(access, kind, N, dimensions, suffix, T)                                              \
  BUILTIN T read_image##suffix(access kind image, int##N at) {                                     \
    return TO(read(address_of(image), CLK_FILTER_NEAREST, point(at), dimensions), T);              \
  }
#define SAMPLES(kind, C, dimensions, suffix, T)                                                    \
  BUILTIN T read_image##suffix(read_only kind image, sampler_t sampler, C at) {                    \
    return TO(read(address_of(image), *bits_of(sampler), point(at), dimensions), T);               \
  }
#define WRITES(access, kind, N, suffix, T)                                                         \
  BUILTIN void write_image##suffix(access kind image, int##N at, T colour) {                       \
    write(address_of(image), TO(point(at), int3), TO(colour, double4));                            \
  }
#define FOR_COLOUR(kind, N, dimensions, suffix, T)                                                 \
  READS(read_only, kind, N, dimensions, suffix, T) READS(read_write, kind, N, dimensions, suffix, T) \
  SAMPLES(kind, int##N, dimensions, suffix, T) SAMPLES(kind, float##N, dimensions, suffix, T)      \
  WRITES(write_only, kind, N, suffix, T) WRITES(read_write, kind, N, suffix, T)
#define FOR_KIND(kind, N, dimensions)                                                              \
  ADDRESS_OF(read_only kind) ADDRESS_OF(write_only kind) ADDRESS_OF(read_write kind)               \
  FOR_COLOUR(kind, N, dimensions, f, float4) FOR_COLOUR(kind, N, dimensions, h, half4)             \
  FOR_COLOUR(kind, N, dimensions, i, int4) FOR_COLOUR(kind, N, dimensions, ui, uint4)
FOR_KIND(image1d_t, , 1)
FOR_KIND(image1d_array_t, 2, 1)
FOR_KIND(image2d_t, 2, 2)
FOR_KIND(image2d_array_t, 4, 2)
FOR_KIND(image3d_t, 4, 3)
