#include "solver.hpp"

#include <sycl/sycl.hpp>

std::vector<double> diffuse(const std::vector<double> &temperatures, double rate, int steps) {
  sycl::queue queue;
  sycl::buffer<double> now(temperatures.begin(), temperatures.end());
  sycl::buffer<double> next(temperatures.begin(), temperatures.end());
  for (int step = 0; step < steps; step++) {
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor from(now, handler, sycl::read_only);
      sycl::accessor to(next, handler, sycl::write_only);
      handler.parallel_for<class Diffuse>(temperatures.size() - 2, [=](sycl::id<1> inner) {
        size_t i = inner + 1;
        to[i] = from[i] + rate * (from[i - 1] - 2 * from[i] + from[i + 1]);
      });
    });
    std::swap(now, next);
  }
  sycl::host_accessor result(now, sycl::read_only);
  return {result.begin(), result.end()};
}
