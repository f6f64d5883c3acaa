// A source holds many cases, since each SYCL source takes seconds to compile.
// With arguments, the program runs only the cases of those names.
#pragma once

#include <sycl/sycl.hpp>

#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#ifndef BACKEND
#define BACKEND ext_oneapi_native_cpu
#endif

inline std::vector<std::pair<std::string, void (*)()>> cases;

#define CASE(name)                                                                                   \
  static void name();                                                                                \
  static const bool name##_is_listed = (cases.emplace_back(#name, name), true);                      \
  static void name()

#define EXPECT(...)                                                                                  \
  ((__VA_ARGS__) ? void() : throw std::runtime_error("line " + std::to_string(__LINE__) + ": " #__VA_ARGS__))

// The action must throw a SYCL exception that holds `text`. Gives the exception's code.
template <typename Action> std::error_code expect_exception(const std::string &text, Action action) {
  try {
    action();
  } catch (const sycl::exception &error) {
    if (std::string(error.what()).find(text) == std::string::npos)
      throw std::runtime_error("expected '" + text + "' in: " + error.what());
    return error.code();
  }
  throw std::runtime_error("expected an exception with '" + text + "'");
}

template <typename T> using Shared = std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared>>;

// Whether `values[i] == expected(i)` for each i below `count`.
template <typename Values, typename Expected> bool all_equal(const Values &values, size_t count, Expected expected) {
  for (size_t i = 0; i < count; ++i)
    if (!(values[i] == expected(i))) {
      std::printf("the first wrong value is at %zu\n", i);
      return false;
    }
  return true;
}

int main(int argc, char **argv) {
  int ran = 0, failed = 0;
  for (const auto &[name, body] : cases) {
    if (argc > 1 && std::find(argv + 1, argv + argc, name) == argv + argc)
      continue;
    ++ran;
    try {
      EXPECT(sycl::queue().get_backend() == sycl::backend::BACKEND);
      body();
    } catch (const std::exception &error) {
      std::printf("%s failed: %s\n", name.c_str(), error.what());
      std::fflush(stdout);
      ++failed;
    }
  }
  return ran == 0 || failed > 0;
}
