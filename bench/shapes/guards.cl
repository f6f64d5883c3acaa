// COUNT guarded loads in a row, as an unrolled loop with a bounds check leaves them. COUNT is 20 or 200.

#define GUARD(j) if (x + (j) < k * ((j) + 1)) sum = sum * 3 + in[(x + (j)) % k];
#define GUARDS_5(j) GUARD(j) GUARD(j + 1) GUARD(j + 2) GUARD(j + 3) GUARD(j + 4)
#define GUARDS_20(j) GUARDS_5(j) GUARDS_5(j + 5) GUARDS_5(j + 10) GUARDS_5(j + 15)
#define GUARDS_100(j) GUARDS_20(j) GUARDS_20(j + 20) GUARDS_20(j + 40) GUARDS_20(j + 60) GUARDS_20(j + 80)

kernel void guards(global uint *out, global const uint *in, uint k) {
  uint x = get_global_id(0), sum = in[x];
#if COUNT == 20
  GUARDS_20(0)
#elif COUNT == 200
  GUARDS_100(0) GUARDS_100(100)
#else
#error COUNT must be 20 or 200
#endif
  out[x] = sum;
}
