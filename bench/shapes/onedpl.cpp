// Calls six of oneDPL's algorithms, each of which brings many kernels. Fails if a result is wrong.

#include <oneapi/dpl/execution>

#include <oneapi/dpl/algorithm>
#include <oneapi/dpl/numeric>

#include <cstdio>

namespace dpl = oneapi::dpl;

// A prime, so that multiplying by another number permutes the indices.
constexpr long n = 100003;

template <typename T, typename Value> T *filled(sycl::queue &queue, Value value) {
  T *values = sycl::malloc_shared<T>(n, queue);
  for (long i = 0; i < n; i++)
    values[i] = value(i);
  return values;
}

template <typename T, typename Value> long differences(const T *values, long count, Value expected) {
  long wrong = 0;
  for (long i = 0; i < count; i++)
    wrong += values[i] != expected(i);
  return wrong;
}

int main() {
  sycl::queue queue;
  auto policy = dpl::execution::make_device_policy(queue);
  auto zero = [](long) { return 0; };
  auto shuffled = [](long i) { return i * 7919 % n; };
  int *numbers = filled<int>(queue, shuffled), *keys = filled<int>(queue, [](long i) { return i / 10; });
  int *results = filled<int>(queue, zero), *result_keys = filled<int>(queue, zero);
  float *reals = filled<float>(queue, shuffled);
  long *sums = filled<long>(queue, zero), wrong = 0;

  dpl::sort(policy, numbers, numbers + n);
  wrong += differences(numbers, n, [](long i) { return i; });

  dpl::stable_sort(policy, reals, reals + n, [](float x, float y) { return x > y; });
  wrong += differences(reals, n, [](long i) { return n - 1 - i; });

  dpl::inclusive_scan(policy, numbers, numbers + n, sums, std::plus<long>(), 0L);
  wrong += differences(sums, n, [](long i) { return i * (i + 1) / 2; });

  long kept = dpl::copy_if(policy, numbers, numbers + n, results, [](int x) { return x % 3 == 0; }) - results;
  wrong += (kept != (n + 2) / 3) + differences(results, kept, [](long i) { return 3 * i; });

  wrong += dpl::reduce(policy, numbers, numbers + n, 0L) != n * (n - 1) / 2;

  long segments = dpl::reduce_by_segment(policy, keys, keys + n, numbers, result_keys, results).first - result_keys;
  wrong += (segments != (n + 9) / 10) + differences(results, n / 10, [](long i) { return 100 * i + 45; });

  if (wrong)
    std::fprintf(stderr, "%ld results are wrong\n", wrong);
  return wrong != 0;
}
