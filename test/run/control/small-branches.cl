// Branches that only compute values become selects, and what an untaken arm computes does no harm.
// RUN: %run-kernels %s

// LAUNCH: counts global=150 int[150] char[1500]=0..5
kernel void counts(global int *out, global const char *letters) {
  int first = 0, second = 0, third = 0, other = 1;
  for (int row = 0; row < 10; row++) {
    switch (letters[row * 150 + get_global_id(0)]) {
    case 0: first++; break;
    case 1: second += row;
    case 2: third += second; break;
    default: other ^= first << 2;
    }
  }
  out[get_global_id(0)] = first + 11 * second + 997 * third - other;
}

// LAUNCH: overflows global=99 int[99]=2147483647,5,-7,0 int[99]=1
kernel void overflows(global int *first, global int *second) {
  int a = first[get_global_id(0)], b = 1, c = 2;
  if (a < 100) {
    b = a + 1000, c = a * 77;
    if (b > 1002) a = c ^ b, b -= 3, c >>= 1;
  }
  first[get_global_id(0)] = a, second[get_global_id(0)] = b - c;
}
