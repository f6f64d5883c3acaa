// LAUNCH: scale global=4096 float[4096]
// LAUNCH: scale global=4096 float[4096]
kernel void scale(global float *p) { p[get_global_id(0)] *= 2; }

// LAUNCH: look_up global=4096 local=64 int[4096]=0..4096 float[4096] float[4096]
kernel void look_up(global const int *places, global const float *table, global float *out) {
  float value = table[places[get_global_id(0)]];
  out[get_global_id(0)] = exp(value) * sin(value);
}
