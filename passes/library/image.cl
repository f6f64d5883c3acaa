// Reads and writes the pixels of images.
//
// The format and the sampler are the same for all work-items, so the branches on them stay scalar in vector code, and
// fold once they are constants. Each size of pixel has an access of its own, whose stride is then a constant.
//
// No access leaves the image, whatever the coordinates and the addressing mode.

// As `Image` in abi/src/image.rs.
typedef struct {
  global char *data;
  long pitches[2];
  int size[3];
  uint order, channel_type, version;
  ulong format;
} ImageArgument;
_Static_assert(sizeof(ImageArgument) == 56, "");

// With these, one short piece of code serves every format.
typedef struct {
  global char *data;
  long pitches[2];
  int size[3];
  uint order, channel_type, pixel_bytes;
  // For red, green, blue and alpha. The mask of a channel that the pixel lacks is 0.
  uint shifts[4], masks[4];
  // The limits of the integer in a channel, and what normalises it.
  int least;
  uint greatest;
  float scale;
} ImageFields;
typedef const private ImageFields *Image;

enum { ORDER_R = 0, ORDER_INTENSITY = 8, ORDER_LUMINANCE = 9 };
enum { TYPE_HALF = 13, TYPE_FLOAT = 14, SIGNED_TYPES = 1 << 0 | 1 << 1 | 1 << 7 | 1 << 8 | 1 << 9 };
enum { NORMALIZED = 1, ADDRESSING = 14, TO_BORDER = 4, REPEAT = 6, MIRRORED = 8, LINEAR = 0x20 };

HELPER uint shift_of(ulong format, int channel) { return format >> 8 * channel & 31; }
HELPER uint mask_of(ulong format, int channel, uint all) { return format >> 8 * channel & 128 ? 0 : all; }

HELPER ImageFields unpack(const private ImageArgument *image) {
  ulong format = image->format;
  uint type = (uchar)(format >> 40), all = ~0u >> (32 - (uint)(format >> 56)), is_signed = SIGNED_TYPES >> type & 1;
  return (ImageFields){
      image->data,
      {image->pitches[0], image->pitches[1]},
      {image->size[0], image->size[1], image->size[2]},
      .order = (uchar)(format >> 32),
      .channel_type = type,
      .pixel_bytes = (uchar)(format >> 48),
      .shifts = {shift_of(format, 0), shift_of(format, 1), shift_of(format, 2), shift_of(format, 3)},
      .masks = {mask_of(format, 0, all), mask_of(format, 1, all), mask_of(format, 2, all), mask_of(format, 3, all)},
      .least = ~(all >> 1) & -is_signed,
      .greatest = all >> is_signed,
      // No division, since a kernel's options may make that inexact.
      .scale = all == 255 ? (is_signed ? 1.f / 127 : 1.f / 255) : is_signed ? 1.f / 32767 : 1.f / 65535};
}
#define UNPACK(argument) const ImageFields fields = unpack((const private ImageArgument *)argument); Image image = &fields;

#define UNALIGNED(T) typedef T __attribute__((aligned(1))) unaligned_##T;
UNALIGNED(uchar) UNALIGNED(ushort) UNALIGNED(uint) UNALIGNED(ulong) UNALIGNED(uint4)
#undef UNALIGNED
#define PIXEL(T, row, x) ((global unaligned_##T *)(row))[x]
#define CONVERT __builtin_convertvector

// A pixel's place. `axes` counts the layers of an array too.
typedef struct {
  int x, y, z, axes;
} Place;

HELPER Place place(int at) { return (Place){at, 0, 0, 1}; }
HELPER Place place(int2 at) { return (Place){at.x, at.y, 0, 2}; }
HELPER Place place(int3 at) { return (Place){at.x, at.y, at.z, 3}; }

HELPER bool is_inside(Image image, Place at, int axes) {
  return ((uint)at.x < image->size[0]) & (axes < 2 || (uint)at.y < image->size[1]) &
         (axes < 3 || (uint)at.z < image->size[2]);
}

HELPER int nearest_inside(int index, int size) { return max(min(index, size - 1), 0); }

HELPER global char *row_of(Image image, int y, int z) {
  return image->data + y * image->pitches[0] + z * image->pitches[1];
}

// Whether a pixel of 8 bytes has two channels, and not four.
HELPER bool has_whole_words(Image image) { return image->masks[0] == ~0u; }

// The 32-bit word that holds each of red, green, blue and alpha. In every format, zeros are the colour of the border.
HELPER uint4 load_words(Image image, uint sampler, Place at, int is_array) {
  int x = nearest_inside(at.x, image->size[0]);
  global char *row = row_of(image, at.axes < 2 ? 0 : nearest_inside(at.y, image->size[1]),
                            at.axes < 3 ? 0 : nearest_inside(at.z, image->size[2]));
  uint bytes = image->pixel_bytes, red, green, blue, alpha;
  if (bytes <= 4) {
    red = green = blue = alpha = bytes == 1 ? PIXEL(uchar, row, x) : bytes == 4 ? PIXEL(uint, row, x) : PIXEL(ushort, row, x);
  } else if (bytes == 8) {
    ulong pair = PIXEL(ulong, row, x);
    red = pair, blue = alpha = pair >> 32;
    green = has_whole_words(image) ? blue : red;
  } else {
    uint4 all = PIXEL(uint4, row, x);
    red = all.x, green = all.y, blue = all.z, alpha = all.w;
  }
  uint4 words = {red, green, blue, alpha};
  return (sampler & ADDRESSING) == TO_BORDER && !is_inside(image, at, at.axes - is_array) ? 0 : words;
}

HELPER void store_words(Image image, Place at, uint4 words) {
  global char *row = row_of(image, at.y, at.z);
  uint bytes = image->pixel_bytes, all = words.x | words.y | words.z | words.w;
  if (bytes == 1) {
    PIXEL(uchar, row, at.x) = all;
  } else if (bytes == 4) {
    PIXEL(uint, row, at.x) = all;
  } else if (bytes == 2) {
    PIXEL(ushort, row, at.x) = all;
  } else if (bytes == 8) {
    uint high_green = has_whole_words(image) ? words.y : 0;
    PIXEL(ulong, row, at.x) = (ulong)(high_green | words.z | words.w) << 32 | words.x | (words.y ^ high_green);
  } else {
    PIXEL(uint4, row, at.x) = words;
  }
}

// Between the bits of channels and their values. Red is converted apart from the other three, which most images lack.
// The image's type says whether an integer is signed.
#define DEFINE(N)                                                                                  \
  HELPER int##N to_int(Image image, uint##N bits) {                                                \
    return AS(int##N, (bits ^ -(uint)image->least) + (uint)image->least);                          \
  }                                                                                                \
  HELPER float##N to_float(Image image, uint##N bits) {                                            \
    if (image->channel_type < TYPE_HALF) {                                                         \
      int##N whole = __builtin_elementwise_max(to_int(image, bits), (int##N)-(int)image->greatest); \
      return CONVERT(whole, float##N) * image->scale;                                              \
    }                                                                                              \
    return image->channel_type == TYPE_FLOAT ? AS(float##N, bits)                                  \
                                             : CONVERT(AS(half##N, CONVERT(bits, ushort##N)), float##N); \
  }                                                                                                \
  HELPER uint##N to_bits(Image image, int##N value) {                                              \
    int##N limited = __builtin_elementwise_min(value, (int##N)image->greatest);                    \
    return image->least < 0 ? AS(uint##N, __builtin_elementwise_max(limited, (int##N)image->least)) \
                            : __builtin_elementwise_min(AS(uint##N, value), (uint##N)image->greatest); \
  }                                                                                                \
  HELPER uint##N to_bits(Image image, float##N value) {                                            \
    if (image->channel_type < TYPE_HALF) {                                                         \
      float##N least = image->least, greatest = (int)image->greatest;                              \
      float##N scaled = value == value ? value * greatest : 0;                                     \
      scaled = scaled > least ? scaled : least;                                                    \
      return AS(uint##N, CONVERT(RINT(scaled < greatest ? scaled : greatest), int##N));            \
    }                                                                                              \
    return image->channel_type == TYPE_FLOAT ? AS(uint##N, value)                                  \
                                             : CONVERT(AS(ushort##N, CONVERT(value, half##N)), uint##N); \
  }
DEFINE(3)
#undef CONVERT
#define CONVERT(x, T) ((T)(x))
DEFINE()
#undef CONVERT
#undef DEFINE

HELPER uint3 after_red(const private uint *fields) { return (uint3){fields[1], fields[2], fields[3]}; }

#define DEFINE(T)                                                                                  \
  HELPER T##4 read_##T(Image image, uint sampler, Place at, int is_array) {                        \
    uint4 words = load_words(image, sampler, at, is_array);                                        \
    T red = to_##T(image, words.x >> image->shifts[0] & image->masks[0]);                          \
    T##3 others = {0, 0, 1};                                                                       \
    if (image->order != ORDER_R) {                                                                 \
      others = to_##T(image, words.yzw >> after_red(image->shifts) & after_red(image->masks));     \
      others.z = image->masks[3] ? others.z : 1;                                                   \
    }                                                                                              \
    return (T##4){red, others.x, others.y, others.z};                                              \
  }                                                                                                \
  HELPER void write(Image image, Place at, T##4 colour) {                                          \
    if (is_inside(image, at, at.axes)) {                                                           \
      uint red = (to_bits(image, colour.x) & image->masks[0]) << image->shifts[0];                 \
      uint3 others = 0;                                                                            \
      if (!(1 << image->order & (1 << ORDER_R | 1 << ORDER_INTENSITY | 1 << ORDER_LUMINANCE))) {   \
        others = (to_bits(image, colour.yzw) & after_red(image->masks)) << after_red(image->shifts); \
      }                                                                                            \
      store_words(image, at, (uint4){red, others.x, others.y, others.z});                          \
    }                                                                                              \
  }
DEFINE(int)
DEFINE(float)
#undef DEFINE

// The two pixels along one axis between which a coordinate lies, and the weight of the second.
typedef struct {
  int first, second;
  float weight;
} Neighbours;

// Any number outside the image stays outside it, and a NaN goes there. The result is finite, and fits an index.
HELPER float limited(float at) {
  at = at > -2 ? at : -2;
  return at < 0x1p30f ? at : 0x1p30f;
}

HELPER Neighbours neighbours(uint sampler, float at, int size, bool is_layer) {
#pragma OPENCL FP_CONTRACT OFF
  if (is_layer) {
    int layer = limited(RINT(at));
    return (Neighbours){layer, layer, 0};
  }
  uint addressing = sampler & ADDRESSING;
  at = addressing == REPEAT ? at - FLOOR(at) : addressing == MIRRORED ? FABS(at - 2 * RINT(0.5f * at)) : at;
  at = sampler & NORMALIZED ? at * size : at;
  at = limited(sampler & LINEAR ? at - 0.5f : at);
  int first = FLOOR(at), second = first + 1;
  if (addressing == REPEAT) {
    first += first < 0 ? size : first >= size ? -size : 0;
    second -= second >= size ? size : 0;
  }
  return (Neighbours){first, second, sampler & LINEAR ? at - FLOOR(at) : 0};
}

typedef struct {
  Neighbours x, y, z;
  int axes;
} Cell;

HELPER Cell cell(Image image, uint sampler, float at, int is_array) {
  return (Cell){.x = neighbours(sampler, at, image->size[0], false), .axes = 1};
}
HELPER Cell cell(Image image, uint sampler, float2 at, int is_array) {
  return (Cell){.x = neighbours(sampler, at.x, image->size[0], false),
                .y = neighbours(sampler, at.y, image->size[1], is_array), .axes = 2};
}
HELPER Cell cell(Image image, uint sampler, float3 at, int is_array) {
  Cell flat = cell(image, sampler, at.xy, false);
  return (Cell){flat.x, flat.y, neighbours(sampler, at.z, image->size[2], is_array), 3};
}

// Bit `n` of `corner` chooses the second neighbour along axis `n`.
HELPER Place corner_of(Cell cell, int corner) {
  return (Place){corner & 1 ? cell.x.second : cell.x.first, corner & 2 ? cell.y.second : cell.y.first,
                 corner & 4 ? cell.z.second : cell.z.first, cell.axes};
}

HELPER float weight_of(Neighbours axis, bool is_second) { return is_second ? axis.weight : 1 - axis.weight; }

// A loop, so that the code for an unknown format is there only once. The nearest pixel is its one corner.
HELPER float4 filter(Image image, uint sampler, Cell cell, int is_array) {
  int corners = sampler & LINEAR ? 1 << (cell.axes - is_array) : 1, corner = 0;
  float4 sum = -0.0f;
  do {
    float weight = weight_of(cell.x, corner & 1);
    weight *= cell.axes < 2 ? 1 : weight_of(cell.y, corner & 2);
    weight *= cell.axes < 3 ? 1 : weight_of(cell.z, corner & 4);
    sum = weight * read_float(image, sampler, corner_of(cell, corner), is_array) + sum;
  } while (++corner < corners);
  return sum;
}

#define DEFINE(N)                                                                                  \
  ROUTINE float4 __ncpu_read_floats(void *argument, int sampler, int##N at, int is_array) {        \
    UNPACK(argument)                                                                               \
    return read_float(image, sampler, place(at), is_array);                                        \
  }                                                                                                \
  ROUTINE int4 __ncpu_read_ints(void *argument, int sampler, int##N at, int is_array) {            \
    UNPACK(argument)                                                                               \
    return read_int(image, sampler, place(at), is_array);                                          \
  }                                                                                                \
  ROUTINE float4 __ncpu_read_floats(void *argument, int sampler, float##N at, int is_array) {      \
    UNPACK(argument)                                                                               \
    return filter(image, sampler, cell(image, sampler, at, is_array), is_array);                   \
  }                                                                                                \
  ROUTINE int4 __ncpu_read_ints(void *argument, int sampler, float##N at, int is_array) {          \
    UNPACK(argument)                                                                               \
    Place nearest = corner_of(cell(image, sampler & ~LINEAR, at, is_array), 0);                    \
    return read_int(image, sampler, nearest, is_array);                                            \
  }                                                                                                \
  ROUTINE void __ncpu_write_pixel(void *argument, int##N at, float4 colour) {                      \
    UNPACK(argument)                                                                               \
    write(image, place(at), colour);                                                               \
  }                                                                                                \
  ROUTINE void __ncpu_write_pixel(void *argument, int##N at, int4 colour) {                        \
    UNPACK(argument)                                                                               \
    write(image, place(at), colour);                                                               \
  }                                                                                                \
  /* The integers of `colour` have only `bits` bits. The format says whether those have a sign. */ \
  ROUTINE void __ncpu_write_narrow_pixel(void *argument, int##N at, int4 colour, int bits) {       \
    UNPACK(argument)                                                                               \
    write(image, place(at), image->least < 0 ? colour : colour & (1 << bits) - 1);                 \
  }
DEFINE()
DEFINE(2)
DEFINE(3)
#undef DEFINE

// The blocks of cl_intel_subgroups. `at.x` counts bytes, and each work-item takes the next element of the row.
HELPER long row_bytes(Image image) { return (long)image->size[0] * image->pixel_bytes; }
HELPER long byte_of_lane(int2 at, int bytes) { return at.x + (long)get_sub_group_local_id() * bytes; }

#define DEFINE(T)                                                                                  \
  ROUTINE T __ncpu_read_block(void *argument, int2 at, int row, T type) {                          \
    UNPACK(argument)                                                                               \
    long x = min(max(byte_of_lane(at, sizeof(T)), 0L), row_bytes(image) - (long)sizeof(T));        \
    return x < 0 ? 0 : PIXEL(T, row_of(image, nearest_inside(at.y + row, image->size[1]), 0) + x, 0); \
  }                                                                                                \
  ROUTINE void __ncpu_write_block(void *argument, int2 at, int row, T value) {                     \
    UNPACK(argument)                                                                               \
    long x = byte_of_lane(at, sizeof(T));                                                          \
    if (x >= 0 && x + (long)sizeof(T) <= row_bytes(image) && (uint)at.y + row < image->size[1]) {  \
      PIXEL(T, row_of(image, at.y + row, 0) + x, 0) = value;                                       \
    }                                                                                              \
  }
DEFINE(uchar)
DEFINE(ushort)
DEFINE(uint)
DEFINE(ulong)
#undef DEFINE
#undef PIXEL
#undef UNPACK
