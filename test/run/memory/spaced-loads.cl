// Each buffer ends at the last element that is read, in a whole vector of any width. The vectors
// that cover the gaps must end there too, also where they have fewer lanes than a gap has elements.
// RUN: %run-kernels %s

#define SPACED(spacing)                                                     \
  kernel void spaced##spacing(global uint *out, global const uint *in) {    \
    out[get_global_id(0)] = in[spacing * get_global_id(0)];                 \
  }

// LAUNCH: spaced2 global=128 uint[128] uint[255]
SPACED(2)
// LAUNCH: spaced3 global=128 uint[128] uint[382]
SPACED(3)
// LAUNCH: spaced4 global=128 uint[128] uint[509]
SPACED(4)
