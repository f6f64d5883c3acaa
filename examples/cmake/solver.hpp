#pragma once

#include <vector>

// Lets heat spread along a rod whose ends keep their temperatures. Each step moves each point
// towards its neighbours by `rate`, which is at most 0.5.
std::vector<double> diffuse(const std::vector<double> &temperatures, double rate, int steps);
