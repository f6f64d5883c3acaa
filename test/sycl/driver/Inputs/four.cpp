#include "kernel.hpp"

static int twice(int value) { return 2 * value; }

void launch(int *values) {
  kernel<class First>([=] { values[0] = 11; });
  kernel<class Second>([=] { values[1] = twice(values[2]); });
  kernel<class Third>([=] { values[3] = twice(values[4]); });
  kernel<class Fourth>([=] {
    for (int i = 0; i < values[0]; i++)
      values[i + 1] = values[i] * values[i] / (values[i + 2] | 1) + values[i ^ 5];
  });
}

int main() {}
