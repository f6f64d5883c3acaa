/* GNU ld script
   DPC++'s CMake package IntelSYCL looks for the SYCL library beside the compiler, which is ncpu-cxx.
   This file leads the linker on to the real one. */
INPUT(-l:libsycl.so.8)
