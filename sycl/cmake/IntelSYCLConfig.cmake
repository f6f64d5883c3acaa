# Hands find_package(IntelSYCL) on to the package of the DPC++ that the compiler uses.

execute_process(
  COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=cmake/IntelSYCL/IntelSYCLConfig.cmake
  OUTPUT_VARIABLE ncpu_dpcpp_package OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT IS_ABSOLUTE "${ncpu_dpcpp_package}")
  set(IntelSYCL_FOUND FALSE)
  set(IntelSYCL_NOT_FOUND_MESSAGE "${CMAKE_CXX_COMPILER} leads to no DPC++. Set CMAKE_CXX_COMPILER to ncpu-cxx.")
  return()
endif()

# That package would otherwise look for DPC++'s headers and libraries beside the compiler.
get_filename_component(SYCL_PACKAGE_DIR "${ncpu_dpcpp_package}/../../../.." ABSOLUTE CACHE)
include("${ncpu_dpcpp_package}")
