// Serves the benchmarks on the default device. scripts/bench starts one process for each runtime and
// has them take turns. Each request is a line, and so is its answer:
//
//   device         compute units and name
//   list           the benchmarks' names
//   prepare NAME   allocates and runs once; the flops and bytes of a run
//   time SECONDS   runs for that long; the seconds of the fastest run
//   save FILE      writes the result
//   compare FILE   "same", or how the result differs from one that was saved
#pragma once

#include <chrono>
#include <cmath>
#include <fstream>
#include <iostream>
#include <optional>
#include <sstream>

#include "benchmark.hpp"

using Suite = std::vector<std::pair<std::string, Benchmark (*)(Workspace &)>>;

// Errors count against each element's size plus the typical size, since sums can cancel.
inline std::string compare(const Result &result, const void *expected) {
  double typical = 0;
  for (size_t i = 0; i < result.count; i++)
    typical += std::fabs(result.element(expected, i)) / result.count;
  size_t outliers = 0;
  std::ostringstream first;
  first.precision(10);
  for (size_t i = 0; i < result.count; i++) {
    double got = result.element(result.data, i), wanted = result.element(expected, i);
    bool agrees = std::fabs(got - wanted) <= result.tolerance * (std::fabs(wanted) + typical);
    if (!agrees && outliers++ == 0)
      first << "element " << i << " is " << got << ", not " << wanted;
  }
  if (outliers <= result.share_of_outliers * result.count)
    return "same";
  return std::to_string(outliers) + " of " + std::to_string(result.count) + " differ; " + first.str();
}

class Server {
public:
  explicit Server(const Suite &benchmarks) : benchmarks(benchmarks) {}

  void answer(const std::string &request, const std::string &operand) {
    if (request == "device") {
      sycl::device device = queue.get_device();
      std::cout << device.get_info<sycl::info::device::max_compute_units>() << ' '
                << device.get_info<sycl::info::device::name>();
    } else if (request == "list") {
      for (auto &[name, make] : benchmarks)
        std::cout << name << ' ';
    } else if (request == "prepare") {
      prepare(operand);
      std::cout << current->work.flops << ' ' << current->work.bytes;
    } else if (request == "time") {
      std::cout << fastest_run(std::stod(operand));
    } else if (request == "save") {
      const Result &result = current.value().result;
      if (!std::ofstream(operand, std::ios::binary).write(static_cast<const char *>(result.data), result.bytes))
        throw std::runtime_error("cannot write " + operand);
    } else if (request == "compare") {
      std::vector<char> expected(current.value().result.bytes);
      if (!std::ifstream(operand, std::ios::binary).read(expected.data(), expected.size()))
        throw std::runtime_error("cannot read " + operand);
      std::cout << compare(current->result, expected.data());
    } else {
      throw std::invalid_argument("unknown request " + request);
    }
    std::cout << std::endl;
  }

private:
  void prepare(const std::string &wanted) {
    for (auto &[name, make] : benchmarks)
      if (name == wanted) {
        current = make(workspace.emplace(queue));
        run();
        return;
      }
    throw std::invalid_argument("unknown benchmark " + wanted);
  }

  double run() {
    auto start = std::chrono::steady_clock::now();
    current.value().submit();
    queue.wait_and_throw();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

  double fastest_run(double seconds) {
    double fastest = run();
    for (double spent = fastest; spent < seconds;) {
      double latest = run();
      fastest = std::min(fastest, latest);
      spent += latest;
    }
    return fastest;
  }

  const Suite &benchmarks;
  sycl::queue queue{sycl::property::queue::in_order()};
  std::optional<Workspace> workspace;
  std::optional<Benchmark> current;
};

inline int serve(const Suite &benchmarks) try {
  Server server(benchmarks);
  for (std::string line; std::getline(std::cin, line);) {
    size_t space = line.find(' ');
    server.answer(line.substr(0, space), space == line.npos ? "" : line.substr(space + 1));
  }
  return 0;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
