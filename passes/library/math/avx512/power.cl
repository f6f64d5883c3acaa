// Powers, as 2^(y * log2(x)). That is NaN where x is negative, and in the trivial cases of 0 times infinity.

// The exponent multiplies the logarithm's error, so that is kept as a sum of two numbers.
HELPER T stepped_power(T x, T y) {
  const T log2_e = 1 / LN2, log2_e_low = PICK(0x1.4ae0cp-26f, 0x1.777d0ffda0d24p-56);
  T mantissa, reciprocal, k = split_factors(x, &mantissa, &reciprocal);
  T product = mantissa * reciprocal, r = product - 1, r_low = FMA(mantissa, reciprocal, -product);
  // log(1 + r + r_low) is head + tail.
  T square = r * r, minus_half = r * (T)-0.5, head = FMA(minus_half, r, r);
  T tail = square * r * near_power_tail(r) + (r_low * (square - r) + (FMA(minus_half, r, r - head) + r_low));
  // Unlike `low`, `rest` is finite where k is not.
  T high = FMA(head, log2_e, k), rest = tail * log2_e + head * log2_e_low, low = FMA(head, log2_e, k - high) + rest;

  T rounded = y * (high + rest) + SIXTEENTHS, n = rounded - SIXTEENTHS, s = tame(y * low + FMA(y, high, -n));
  // With what the table's entry lost, only the last sum rounds. So a power that the type can hold is exact.
  T step = LOOK_UP(POWERS_OF_TWO, 0, AS(U, rounded)), lost = LOOK_UP(POWERS_OF_TWO, 1, AS(U, rounded));
  return scale_by(step * (s * near_exp2(s) + lost) + step, n);
}

MATH T __ncpu_avx512_pow(T x, T y) { return any_power(stepped_power(FABS(x), y), x, y); }
MATH T __ncpu_avx512_powr(T x, T y) { return stepped_power(x, y); }
