// The smallest SYCL program that does something: one launch of 256 items.
#include <sycl/sycl.hpp>

int main() {
  constexpr int count = 256;
  sycl::queue queue;
  int *squares = sycl::malloc_shared<int>(count, queue);
  queue.parallel_for(count, [=](sycl::id<1> i) { squares[i] = i * i; }).wait();
  bool correct = true;
  for (int i = 0; i < count; i++)
    correct &= squares[i] == i * i;
  sycl::free(squares, queue);
  return correct ? 0 : 1;
}
