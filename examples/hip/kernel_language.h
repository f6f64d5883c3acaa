// The keywords and ids of HIP and CUDA, in terms of Clang's own headers. No SDK is needed.
#pragma once
#include <gpuintrin.h>

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __syncthreads __gpu_sync_threads

struct uint3 {
  unsigned x, y, z;
};

#define threadIdx (uint3{__gpu_thread_id_x(), __gpu_thread_id_y(), __gpu_thread_id_z()})
#define blockIdx (uint3{__gpu_block_id_x(), __gpu_block_id_y(), __gpu_block_id_z()})
#define blockDim (uint3{__gpu_num_threads_x(), __gpu_num_threads_y(), __gpu_num_threads_z()})
#define gridDim (uint3{__gpu_num_blocks_x(), __gpu_num_blocks_y(), __gpu_num_blocks_z()})
