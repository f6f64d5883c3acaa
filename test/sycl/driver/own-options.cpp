// Each kernel is lowered with its own source's options, however the device code is split.
// RUN: %ncpu-cxx -O2 -fPIC -fp-model=precise -DFLUSHES -ftz -fncpu-check=races -c %s -o %t.flushes.o
// RUN: %ncpu-cxx -O1 -fp-model=precise -c %s -o %t.keeps.o
// RUN: %ncpu-cxx %t.flushes.o %t.keeps.o -o %t && %t
// RUN: %ncpu-cxx %t.keeps.o %t.flushes.o -fsycl-device-code-split=off -o %t && %t
// RUN: %ncpu-cxx %t.flushes.o -shared -o %t.so && %ncpu-cxx %t.keeps.o %t.so -o %t && %t

#include <cassert>
#include <sycl/sycl.hpp>

namespace oneapi = sycl::ext::oneapi::experimental;

struct Scale {
  SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(oneapi::indirectly_callable) virtual void apply(float *x) const { *x *= 0.5f; }
};

struct Results {
  bool plain, by_virtual_call;
};
Results underflows_with_ftz(Scale *own, Scale *called);

// The kernels of the two sources need different names.
#ifdef FLUSHES
inline namespace flushes {
#else
inline namespace keeps {
#endif
struct Call {
  Scale *scale;
  float *x;
  void operator()() const { scale->apply(x); }
  auto get(oneapi::properties_tag) const { return oneapi::properties{oneapi::assume_indirect_calls}; }
};

// Makes an object at `own`, and calls the one at `called`.
Results underflows(Scale *own, Scale *called) {
  sycl::queue queue{sycl::property::queue::in_order()};
  float values[] = {0x1p-126f, 0x1p-126f}, *x = values;
  queue.single_task([=] { new (own) Scale; });
  queue.single_task([=] { x[0] *= 0.5f; });
  queue.single_task(Call{called, x + 1}).wait();
  return {sycl::bit_cast<int>(x[0]) == 0, sycl::bit_cast<int>(x[1]) == 0};
}
} // namespace

#ifdef FLUSHES
Results underflows_with_ftz(Scale *own, Scale *called) { return underflows(own, called); }
#else
int main() {
  Scale ours, theirs;
  underflows(&ours, &ours);
  Results flushed = underflows_with_ftz(&theirs, &ours), kept = underflows(&ours, &theirs);
  assert(flushed.plain && flushed.by_virtual_call);
  assert(!kept.plain && !kept.by_virtual_call);
}
#endif
