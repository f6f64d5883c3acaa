// RUN: %refuses %s | FileCheck %s

// CHECK: images.cl:{{.*}} in kernel 'blur': unsupported: {{.*}}image
kernel void blur(read_only image2d_t picture, sampler_t sampler, global float4 *out) {
  float level_of_detail = 1;
  out[get_global_id(0)] = read_imagef(picture, sampler, (float2)(get_global_id(0), 0), level_of_detail);
}
