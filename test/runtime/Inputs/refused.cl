// Kernels that different stages refuse, among some that must still work.

__attribute__((noinline)) float4 first_pixel(read_only image2d_t picture) { return get_image_num_mip_levels(picture); }
kernel void uses_image(read_only image2d_t picture, global float4 *out) { *out = first_pixel(picture); }
kernel void uses_image_too(read_only image2d_t picture, global float4 *out) { out[1] = first_pixel(picture); }

int descend(int depth) {
  barrier(CLK_LOCAL_MEM_FENCE);
  return depth > 1 ? descend(depth - 1) * descend(depth - 2) : 2;
}
kernel void recurses(global int *out) { *out = descend(*out); }

constant int factors[] = {3, 5};
__attribute__((intel_reqd_sub_group_size(24))) kernel void odd_size(global int *out) {
  out[get_global_id(0)] = factors[get_global_id(0) % 2] * get_global_id(0);
}
kernel void calls_odd_size(global int *out) { odd_size(out); }

__attribute__((overloadable, convergent)) void __spirv_ControlBarrier(int, int, int);
enum { DEVICE = 1, SEQUENTIAL = 16 };
__attribute__((noinline)) void wait_for_all(void) { __spirv_ControlBarrier(DEVICE, DEVICE, SEQUENTIAL); }
kernel void reverses_all(global int *data) {
  int own = data[get_global_id(0)];
  wait_for_all();
  data[get_global_size(0) - 1 - get_global_id(0)] = own;
}

kernel void scope_from_memory(global int *data) { __spirv_ControlBarrier(data[0], DEVICE, SEQUENTIAL); }
