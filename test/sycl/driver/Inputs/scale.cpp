#include "kernel.hpp"

#ifndef NAME
#define NAME Scale
#define scale main_scale
int main() {}
#endif

class NAME;

void scale(float *values, int count) {
  kernel<NAME>([=] {
    for (int i = 0; i < count; i++)
      values[i] = values[i] * values[i] + 3;
  });
}
