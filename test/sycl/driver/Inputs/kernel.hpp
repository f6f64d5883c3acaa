// Defines kernels without <sycl/sycl.hpp>, which takes seconds to compile. They can be lowered and
// linked, but not launched.
#pragma once

template <typename Name, typename Body> [[clang::sycl_kernel]] void kernel(const Body &body) {
#ifdef __SYCL_DEVICE_ONLY__
  body();
#endif
}

#define DEVICE __attribute__((sycl_device))
