// 16 kernels that shuffle vectors of bytes, by indices that differ for each work-item.

#define SHUFFLES(T, N)                                                                                    \
  kernel void one_##T##N(global T##N *out, global const T##N *in, global const uchar##N *index) {         \
    size_t i = get_global_id(0);                                                                          \
    out[i] = shuffle(in[i], index[i]);                                                                    \
  }                                                                                                       \
  kernel void two_##T##N(global T##N *out, global const T##N *in, global const uchar##N *index) {         \
    size_t i = get_global_id(0);                                                                          \
    out[i] = shuffle2(in[2 * i], in[2 * i + 1], index[i]);                                                \
  }
#define WIDTHS(T) SHUFFLES(T, 2) SHUFFLES(T, 4) SHUFFLES(T, 8) SHUFFLES(T, 16)

WIDTHS(char)
WIDTHS(uchar)
