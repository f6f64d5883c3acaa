kernel void vectors(global float *data, constant float *terms) {
  global float *own = data + 8 * get_global_id(0);
  for (int j = 0; j < 8; j++) own[j] = own[j] * 2 + terms[8 + j];
}

kernel void structs(global float *to, global const float *from) {
  size_t first = 16 * get_global_id(0);
  for (int j = 0; j < 16; j++) to[first + j] = from[first + j] * (j / 4 == 1 ? 2 : 1);
}

typedef struct { global float *data; } Holder;

kernel void in_struct(Holder holder) {
  for (int j = 0; j < 8; j++) holder.data[8 * get_global_id(0) + j] *= 2;
}

kernel void low_bits(global float *data, global uint *agrees) { *agrees = 1; }
