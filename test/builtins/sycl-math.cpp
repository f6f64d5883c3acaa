// SYCL's math, <cmath>, <complex>, conversions and bfloat16, against the same code on the host.
// REQUIRES: dpcpp
// RUN: %ncpu-cxx -fsycl -O2 %s -o %t && %t

#include <complex>
#include <cstdlib>

#include "Inputs/expect.hpp"

using sycl::ext::oneapi::bfloat16;

constexpr size_t ITEMS = 37, MOST_RESULTS = 96;

// Each `record` notes one result and the line that computed it.
struct Results {
  double values[MOST_RESULTS];
  int lines[MOST_RESULTS];
  int count = 0;

  void record(double value, int line = __builtin_LINE()) {
    values[count] = value;
    lines[count++] = line;
  }
  template <typename T> void record(std::complex<T> value, int line = __builtin_LINE()) {
    record(value.real(), line);
    record(value.imag(), line);
  }
  template <typename T, int N> void record(sycl::vec<T, N> value, int line = __builtin_LINE()) {
    for (int lane = 0; lane < N; lane++) record(value[lane], line);
  }
};

template <typename T> void sycl_math(Results &out, T x, T y) {
  sycl::vec<T, 3> v(x, y, -x), w(y, 2, x);
  out.record(sycl::exp(x) + sycl::log(y) + sycl::sin(x) + sycl::erf(x) + sycl::rsqrt(y));
  out.record(sycl::pow(y, x) + sycl::pown(x, 3) + sycl::powr(y, x) + sycl::rootn(y, 3) + sycl::pow(y, T(-2)));
  out.record(sycl::sinpi(x) + sycl::atan2pi(x, y) + sycl::cbrt(x) + sycl::hypot(x, y) + sycl::sqrt(y) / y);
  out.record(sycl::clamp(v, T(-1), T(1)) + sycl::mix(v, w, T(0.25)) + sycl::fmax(v, w) + sycl::floor(v));
  out.record(sycl::cross(v, w) + sycl::normalize(w) + sycl::dot(v, w) + sycl::distance(v, w));
  out.record(sycl::isless(v, w));
  out.record(sycl::select(v, w, sycl::signbit(v)));
  out.record(sycl::any(sycl::isgreater(v, w)) + 2 * sycl::all(sycl::isfinite(v)) + 4 * sycl::isnan(x));
  T cosine;
  auto pointer = sycl::address_space_cast<sycl::access::address_space::private_space, sycl::access::decorated::no>(&cosine);
  out.record(sycl::sincos(x, pointer));
  out.record(cosine);
}

template <typename T> void standard_math(Results &out, T x, T y) {
  int exponent;
  out.record(std::tanh(x) + std::erfc(x) + std::tgamma(y) + std::log1p(y) + std::cos(x) + std::exp2(x));
  out.record(std::fmod(x, y) + std::ldexp(x, 3) + std::scalbn(y, -2) + std::ilogb(y) + std::fdim(x, y));
  out.record(std::frexp(x, &exponent));
  out.record(exponent);
  std::complex<T> z(x, y), w(y, 0.5);
  out.record(std::exp(z) + std::sqrt(z) + std::log(z) + std::sin(z) + std::tanh(w));
  out.record(z * w + z / w + std::pow(w, z) + std::abs(z) + std::arg(z));
}

void integers_and_conversions(Results &out, float x, int n) {
  unsigned big = 0xfffffff0u + n % 16;
  out.record(sycl::mul_hi(big, big));
  out.record(sycl::mul_hi(-n, 1 << 30) + sycl::abs(-n) + sycl::popcount(n) + sycl::clz(n + 1) + sycl::max(-n, 3));
  out.record(sycl::add_sat(big, 8u));
  out.record(sycl::upsample(short(-n), static_cast<unsigned short>(n)));
  out.record(std::div(n, 5).rem + 10 * std::ldiv(n, 7).quot + 100 * std::labs(-n));
  sycl::float2 pair(x, 1.001f * x);
  out.record(pair.convert<int, sycl::rounding_mode::rtp>());
  out.record(pair.convert<int, sycl::rounding_mode::rtn>());
  out.record(pair.convert<sycl::half>().convert<float>());
  out.record(sycl::uint2(big, n).convert<double>());
  out.record(sycl::exp(sycl::half(x)) > 2);
  out.record(float(bfloat16(1.001f * x) * bfloat16(3)));
  out.record(pair.convert<bfloat16>().convert<float>());
  out.record(sycl::native::exp(x) + sycl::native::divide(x, 3.f) + sycl::half_precision::sqrt(x * x));
}

template <typename Compute> void compare(sycl::queue &queue, double tolerance, Compute compute) {
  Results *found = shared<Results>(queue, ITEMS);
  queue.parallel_for(ITEMS, [=](size_t i) { compute(found[i], 0.125 * i - 2.0625, 0.25 + 0.0625 * i, i); }).wait();
  for (size_t i = 0; i < ITEMS; i++) {
    Results expected;
    compute(expected, 0.125 * i - 2.0625, 0.25 + 0.0625 * i, i);
    expect_near("count", found[i].count, expected.count);
    for (int index = 0; index < expected.count; index++) {
      std::string where = "line " + std::to_string(expected.lines[index]);
      expect_near(where.c_str(), found[i].values[index], expected.values[index], tolerance);
    }
  }
}

int main() {
  sycl::queue queue;
  compare(queue, 2e-5, [](Results &out, float x, float y, int) { sycl_math(out, x, y), standard_math(out, x, y); });
  compare(queue, 1e-13, [](Results &out, double x, double y, int) { sycl_math(out, x, y), standard_math(out, x, y); });
  compare(queue, 1e-6, [](Results &out, float x, float, int n) { integers_and_conversions(out, x, n); });
  return failures != 0;
}
