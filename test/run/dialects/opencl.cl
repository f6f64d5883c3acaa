// RUN: %run-kernels %s %S/Inputs/ids.cl --only default,scalar,debug-O0,width4,neon
// RUN: %run-kernels %s %S/Inputs/ids.cl --only default,debug --device-flag=--target=spirv64

// Past the third dimension an id is 0 and a size is 1.
// LAUNCH: any_dimension global=4x2 local=2x2 offset=10x20 ulong[8]=0,1,2,3,4,1,0,100000
// EXPECT: @0 10040202 20020201 10101 10101 10101 21020201 12040202 10101
kernel void any_dimension(global ulong *data) {
  uint d = data[get_global_linear_id()];
  data[get_global_linear_id()] =
      ((get_global_id(d) * 100 + get_global_size(d)) * 100 + get_local_size(d)) * 100 +
      get_num_groups(d);
}

// LAUNCH: linear_ids global=6x4x2 local=3x2x2 offset=1x2x3 ulong[48]
kernel void linear_ids(global ulong *out) {
  out[get_global_linear_id()] = get_local_linear_id() * 100 + get_enqueued_local_size(0);
}
