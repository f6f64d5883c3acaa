// The adapter refuses a loader of another version, and answers "unsupported" for what it lacks.
// REQUIRES: dpcpp
// RUN: clang -std=c23 -I%dpcpp/include %s %stage/lib/libur_adapter_native_cpu.so.0 %ncpu-libs -o %t
// RUN: %t 2>&1 | FileCheck %s
// CHECK: this SYCL library uses Unified Runtime 0.13, but the adapter was built for 0.12
//
// Other releases of DPC++ have the same version number. Two empty libraries stand in for theirs.
// RUN: rm -rf %t.other && mkdir %t.other && cd %t.other
// RUN: clang -shared -x c /dev/null -o libsycl.so.9
// RUN: clang -shared -x c /dev/null -Wl,-soname,libur_loader.so.0 -o libur_loader.so.0
// RUN: env LD_PRELOAD=./libsycl.so.9 %t refused 2>&1 | FileCheck %s --check-prefix=NEWER
// NEWER: this process has loaded ./libsycl.so.9. The adapter works only with DPC++ 2025.3.
// RUN: env LD_PRELOAD=./libur_loader.so.0 %t refused 2>&1 | FileCheck %s --check-prefix=OLDER
// OLDER: this process's Unified Runtime lacks ur{{[A-Za-z]+}}. The adapter works only with DPC++ 2025.3.

#include <assert.h>
#include <ur_api.h>

ur_result_t urGetPhysicalMemProcAddrTable(ur_api_version_t, ur_result_t (**table)(void));

int main(int argc, char **) {
  ur_result_t (*table[16])(void) = {};
  if (argc > 1)
    return urGetPhysicalMemProcAddrTable(UR_API_VERSION_CURRENT, table) != UR_RESULT_ERROR_UNSUPPORTED_VERSION || table[0];
  assert(urGetPhysicalMemProcAddrTable(UR_MAKE_VERSION(0, 13), table) == UR_RESULT_ERROR_UNSUPPORTED_VERSION);
  assert(!table[0]);
  assert(urGetPhysicalMemProcAddrTable(UR_API_VERSION_CURRENT, table) == UR_RESULT_SUCCESS);
  assert(table[0]() == UR_RESULT_ERROR_UNSUPPORTED_FEATURE);
}
