// Each takes two buffers of as many floats as the launch has work-items, in groups of 256.

kernel void scale(global const float *in, global float *out) {
  size_t i = get_global_id(0);
  out[i] = 2 * in[i] + out[i] / 2;
}

kernel void stencil(global const float *in, global float *out) {
  int i = get_global_id(0), last = get_global_size(0) - 1;
  float sum = 0;
  for (int k = -4; k <= 4; k++)
    sum += in[clamp(i + k, 0, last)];
  out[i] = sum / 9;
}

kernel void reduce(global const float *in, global float *out) {
  local float partial[256];
  size_t own = get_local_id(0);
  partial[own] = in[get_global_id(0)];
  for (size_t half_size = 128; half_size > 0; half_size /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < half_size)
      partial[own] += partial[own + half_size];
  }
  if (own == 0)
    out[get_group_id(0)] = partial[0];
}

// Each group squares a matrix of 16 by 16.
kernel void square(global const float *in, global float *out) {
  local float tile[16][16];
  size_t row = get_local_id(0) / 16, column = get_local_id(0) % 16;
  tile[row][column] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (int k = 0; k < 16; k++)
    sum += tile[row][k] * tile[k][column];
  out[get_global_id(0)] = sum;
}

kernel void iterate(global const float *in, global float *out) {
  float x = in[get_global_id(0)];
  for (int k = 0; k < 32; k++)
    x = 3.5f * x * (1 - x);
  out[get_global_id(0)] = x;
}
