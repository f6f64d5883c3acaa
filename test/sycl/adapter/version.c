// The adapter refuses a loader of another version, and answers "unsupported" for what it lacks.
// REQUIRES: dpcpp
// RUN: clang -std=c23 -I%dpcpp/include %s %stage/lib/libur_adapter_native_cpu.so.0 %ncpu-libs -o %t
// RUN: %t 2>&1 | FileCheck %s
// CHECK: this SYCL library uses Unified Runtime 0.13, but the adapter was built for 0.12

#include <assert.h>
#include <ur_api.h>

ur_result_t urGetSamplerProcAddrTable(ur_api_version_t, ur_result_t (**table)(void));

int main(void) {
  ur_result_t (*table[16])(void) = {};
  assert(urGetSamplerProcAddrTable(UR_MAKE_VERSION(0, 13), table) == UR_RESULT_ERROR_UNSUPPORTED_VERSION);
  assert(!table[0]);
  assert(urGetSamplerProcAddrTable(UR_API_VERSION_CURRENT, table) == UR_RESULT_SUCCESS);
  assert(table[0]() == UR_RESULT_ERROR_UNSUPPORTED_FEATURE);
}
