// A division by zero, or of the least integer by -1, gives some value and no signal. Other quotients are exact.
// RUN: %run-kernels %s --twin %s --device-flag=-DUNGUARDED --only default,scalar,O0,debug,debug-O0,width4,avx2,sse2

// The reference would trap, so it divides by 1 where the value is unspecified.
#ifdef UNGUARDED
#define DIVISOR(T) b[i]
#else
#define DIVISOR(T) (is_specified ? b[i] : (T)1)
#endif

// The volatile store keeps Clang from moving the division under the test of its divisor.
#define DIVIDES(T, S, ELEMENT)                                                                     \
  kernel void divides_##T(global T *a, global T *b, S least, int same) {                           \
    size_t own = get_global_id(0), i = same ? same - 1 : own;                                      \
    global S *as = (global S *)(a + own), *bs = (global S *)(b + i);                               \
    bool is_specified = true;                                                                      \
    for (int k = 0; k < ELEMENT; k++)                                                              \
      is_specified &= bs[k] != 0 && !(as[k] == least && bs[k] == (S)-1);                           \
    volatile T quotient = a[own] / DIVISOR(T), remainder = a[own] % DIVISOR(T);                    \
    a[own] = is_specified ? quotient ^ remainder : (T)7;                                           \
  }

// LAUNCH: divides_int global=70 int[70]=-2147483648,100,-7 int[70]=0,-1,3,1,-5 int=-2147483648 int=0
// LAUNCH: divides_int global=70 int[70]=-2147483648,100,-7 int[70]=0,-1,3,1,-5 int=-2147483648 int=1
// LAUNCH: divides_int global=70 int[70]=-2147483648,100,-7 int[70]=0,-1,3,1,-5 int=-2147483648 int=2
DIVIDES(int, int, 1)
// LAUNCH: divides_uint global=70 uint[70] uint[70]=0,4294967295,3,1 uint=0 int=0
DIVIDES(uint, uint, 1)
// LAUNCH: divides_long global=70 long[70]=-9223372036854775808,100,-7 long[70]=0,-1,3,1,-5 \
//   long=-9223372036854775808 int=0
DIVIDES(long, long, 1)
// LAUNCH: divides_ulong global=70 ulong[70] ulong[70]=0,9,3 ulong=0 int=0
DIVIDES(ulong, ulong, 1)
// LAUNCH: divides_char2 global=70 char[140]=-128,100,-7 char[140]=0,-1,3,1,-5,-1,9 char=-128 int=0
DIVIDES(char2, char, 2)
// LAUNCH: divides_short4 global=70 short[280]=-32768,100,-7 short[280]=0,-1,3,1,-5,2,2,2,2,2,-1 short=-32768 int=0
DIVIDES(short4, short, 4)
