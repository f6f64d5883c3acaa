// A sine wave of heat keeps its shape as it decays, so the solver's result is known exactly.
#include <algorithm>
#include <cmath>
#include <cstdio>

#include "solver.hpp"

int main() {
  const int points = 1001, steps = 500;
  const double rate = 0.25, angle = 10 * M_PI / (points - 1);
  std::vector<double> start(points);
  for (int i = 0; i < points; i++)
    start[i] = std::sin(angle * i);

  std::vector<double> end = diffuse(start, rate, steps);

  double decay = std::pow(1 - 2 * rate * (1 - std::cos(angle)), steps);
  int wrong = 0;
  for (int i = 0; i < points; i++)
    wrong += !(std::fabs(end[i] - decay * start[i]) < 1e-9);
  std::printf("peak after %d steps: %.4f; %d of %d points are wrong\n", steps,
              *std::max_element(end.begin(), end.end()), wrong, points);
  return wrong != 0;
}
