// Kernels that arithmetic limits.
#pragma once

#include "benchmark.hpp"

inline Benchmark nbody(Workspace &space) {
  struct Body {
    float x, y, z, mass;
  };
  size_t n = space.at_run_time(6001);
  auto *bodies = reinterpret_cast<Body *>(space.input<float>(4 * n, 0, 1));
  float *acceleration = space.output<float>(3 * n);
  auto submit = [=, q = space.queue]() mutable {
    q.parallel_for<class Nbody>(n, [=](sycl::id<1> i) {
      Body self = bodies[i];
      float ax = 0, ay = 0, az = 0;
      for (size_t j = 0; j < n; j++) {
        float dx = bodies[j].x - self.x, dy = bodies[j].y - self.y, dz = bodies[j].z - self.z;
        float inverse = sycl::rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
        float pull = bodies[j].mass * inverse * inverse * inverse;
        ax += dx * pull;
        ay += dy * pull;
        az += dz * pull;
      }
      acceleration[3 * i] = ax;
      acceleration[3 * i + 1] = ay;
      acceleration[3 * i + 2] = az;
    });
  };
  return {submit, {acceleration, 3 * n, 1e-4}, {.flops = 19.0 * n * n}};
}

template <typename Real> class BlackScholes;

template <typename Real> Benchmark black_scholes(Workspace &space) {
  size_t n = space.at_run_time(1'000'003);
  Real *spot = space.input<Real>(n, 5, 30), *strike = space.input<Real>(n, 1, 100);
  Real *years = space.input<Real>(n, 0.25, 10);
  Real *call = space.output<Real>(2 * n), *put = call + n;
  Real rate = space.uniform(0.02, 0.03), volatility = space.uniform(0.3, 0.4);
  auto submit = [=, q = space.queue]() mutable {
    q.parallel_for<BlackScholes<Real>>(n, [=](sycl::id<1> i) {
      auto normal_cdf = [](Real x) { return Real(0.5) + Real(0.5) * sycl::erf(x * Real(M_SQRT1_2)); };
      Real spread = volatility * sycl::sqrt(years[i]);
      Real d1 = (sycl::log(spot[i] / strike[i]) + (rate + volatility * volatility / 2) * years[i]) / spread;
      Real discounted = strike[i] * sycl::exp(-rate * years[i]);
      Real price = spot[i] * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
      call[i] = price;
      put[i] = price - spot[i] + discounted;
    });
  };
  return {submit, {call, 2 * n, sizeof(Real) == 4 ? 1e-4 : 1e-11}};
}

inline Benchmark mandelbrot(Workspace &space) {
  int height = space.at_run_time(750), width = space.at_run_time(1000), limit = space.at_run_time(256);
  int *escape = space.output<int>(height * width);
  auto submit = [=, q = space.queue]() mutable {
    q.parallel_for<class Mandelbrot>(sycl::range<2>(height, width), [=](sycl::id<2> at) {
      int row = at[0], column = at[1], count = 0;
      float real = -2.2f + 3.2f * column / width, imaginary = -1.2f + 2.4f * row / height, x = 0, y = 0;
      while (count < limit && x * x + y * y <= 4) {
        float next_x = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next_x;
        count++;
      }
      escape[row * width + column] = count;
    });
  };
  return {submit, {escape, size_t(height * width), 0, 0.005}};
}

// Stretches each key through rounds of multiplying, rotating and shifting.
inline Benchmark hash(Workspace &space) {
  size_t n = space.at_run_time(2'000'003);
  uint32_t rounds = space.at_run_time(16);
  uint32_t *keys = space.input<uint32_t>(n, 0, 0x1p32), *digests = space.output<uint32_t>(n);
  auto submit = [=, q = space.queue]() mutable {
    q.parallel_for<class Hash>(n, [=](sycl::id<1> i) {
      uint32_t key = keys[i], digest = 0x9e3779b9;
      for (uint32_t round = 0; round < rounds; round++) {
        digest = (digest ^ (key + round)) * 0x85ebca6b;
        digest = (digest << 13 | digest >> 19) * 0xc2b2ae35;
        digest ^= digest >> 16;
      }
      digests[i] = digest;
    });
  };
  return {submit, {digests, n}};
}
