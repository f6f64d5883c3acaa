// A group that is one work-item wide has its lanes along y.
// RUN: %run-kernels %s

// LAUNCH: sums global=3x74x2 local=1x37x2 offset=5x9x0 uint[444] uint[300]
// LAUNCH: sums global=4x16x2 local=2x16x1 offset=5x9x0 uint[128] uint[300]
kernel void sums(global uint *out, global const uint *in) {
  uint own[3] = {get_global_id(0), get_global_id(1), get_local_linear_id()};
  for (size_t i = get_local_id(1); i < 300; i += get_local_size(1))
    own[in[i] % 3] += in[i] + get_local_id(0) + get_local_id(2);
  out[get_global_linear_id()] = own[0] - 3 * own[1] + work_group_reduce_add(own[2]);
}
