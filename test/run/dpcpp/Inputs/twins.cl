// What the kernels of ../kernels.cpp compute, with the parameters that DPC++ gives them.

// LAUNCH: _ZTS5Scale global=203 float[203] float=2.5
kernel void _ZTS5Scale(global float *data, float factor) {
  data[get_global_id(0)] = data[get_global_id(0)] * factor + get_global_id(0);
}

typedef struct {
  ulong count;
} Range;

typedef struct {
  global float *data;
  float factor;
} Lambda;

// LAUNCH: _ZTSN4sycl3_V16detail19__pf_kernel_wrapperI5ScaleEE global=256 \
//   {ulong=203} {float[203] float=2.5}
// LAUNCH: _ZTSN4sycl3_V16detail19__pf_kernel_wrapperI5ScaleEE global=64 \
//   {ulong=203} {float[203] float=2.5}
kernel void _ZTSN4sycl3_V16detail19__pf_kernel_wrapperI5ScaleEE(Range range, Lambda lambda) {
  for (size_t i = get_global_id(0); i < range.count; i += get_global_size(0))
    lambda.data[i] = lambda.data[i] * lambda.factor + i;
}

// LAUNCH: _ZTS6Mirror global=14x6 local=7x3 int[84]
kernel void _ZTS6Mirror(global int *values) {
  local int tile[21];
  tile[get_local_linear_id()] = values[get_global_linear_id()];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_linear_id()] = tile[20 - get_local_linear_id()];
}

// LAUNCH: _ZTS3Sum global=150 local=50 int[150]=-99..99 int[3]
kernel void _ZTS3Sum(global const int *values, global int *sums) {
  int sum = work_group_reduce_add(values[get_global_id(0)]);
  if (get_local_id(0) == 0)
    sums[get_group_id(0)] = sum;
}
