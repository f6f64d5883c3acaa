// ncpu is the default device, though the environment stays as the program was given it. A value that the program
// sets counts. All this also holds for a shared library that a program of another compiler loads.
// RUN: %ncpu-cxx -O0 -fPIC -c %s -o %t.o
// RUN: %ncpu-cxx %t.o -o %t && %ncpu-cxx -shared %t.o -o %t.so
// DEFINE: %{given} = env -i OCL_ICD_FILENAMES=%dpcpp/lib/intel-ocl-cpu/libintelocl.so
// RUN: %{given} %t | FileCheck %s -DBACK_END=ext_oneapi_native_cpu --implicit-check-not=DEVICE_ --implicit-check-not=platform:
// RUN: %{given} %python -c 'import ctypes, sys; ctypes.CDLL(sys.argv[1]).main(1, None)' %t.so \
// RUN:   | FileCheck %s -DBACK_END=ext_oneapi_native_cpu --implicit-check-not=DEVICE_ --implicit-check-not=platform:
// RUN: %{given} %t opencl:cpu | FileCheck %s -DBACK_END=opencl --implicit-check-not=ALLOWLIST --implicit-check-not=platform:
// CHECK: platform: [[BACK_END]]
// CHECK: OCL_ICD_FILENAMES=

#include <cstdlib>
#include <iostream>
#include <sycl/platform.hpp>

int main(int argc, char **argv) {
  if (argc > 1)
    setenv("ONEAPI_DEVICE_SELECTOR", argv[1], /* overwrite */ 0);
  for (const sycl::platform &platform : sycl::platform::get_platforms())
    std::cout << "platform: " << platform.get_backend() << std::endl;
  return std::system("/usr/bin/env");
}
