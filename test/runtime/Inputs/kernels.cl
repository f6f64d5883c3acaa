kernel void scale(global float *data, float factor) { data[get_global_id(0)] *= factor; }

kernel void reverse(global int *data, local int *staged) {
  staged[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = staged[get_local_size(0) - 1 - get_local_id(0)];
}
