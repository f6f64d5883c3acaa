// Each block counts its values in shared memory, and then adds its counts to the totals.
#include "kernel_language.h"

extern "C" __global__ void histogram(const unsigned *values, unsigned count, unsigned *totals, unsigned bins) {
  extern __shared__ unsigned counts[];
  for (unsigned bin = threadIdx.x; bin < bins; bin += blockDim.x)
    counts[bin] = 0;
  __syncthreads();

  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    __scoped_atomic_fetch_add(&counts[values[i] % bins], 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
  __syncthreads();

  for (unsigned bin = threadIdx.x; bin < bins; bin += blockDim.x)
    __scoped_atomic_fetch_add(&totals[bin], counts[bin], __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
