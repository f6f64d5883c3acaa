// RUN: %refuses %s -passes='ncpu<no-vectorise>' | FileCheck %s --check-prefix=NAME
// NAME: unknown pass parameter 'no-vectorise': expected {{.*}}no-vectorize

// RUN: %refuses %s -passes='ncpu<width=12>' | FileCheck %s --check-prefix=WIDTH
// WIDTH: width must be {{.*}}, not '12'

// RUN: %refuses %s -passes='ncpu<cpu=znver44>' | FileCheck %s --check-prefix=CPU
// CPU: unknown CPU 'znver44'

kernel void fill(global uint *out) { out[get_global_id(0)] = 1; }
