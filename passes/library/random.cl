// C's rand and srand, with a generator for each work-item: SplitMix64 (Steele, Lea and Flood, OOPSLA 2014).
//
// The upper half of the first state names the sequence, so two sequences lie at least 2^31 steps apart.

__attribute__((const)) private ulong *random_state(void) __asm__("ncpu.random_state");

// The bit below the seed keeps these sequences apart from those of work-items that set none.
ROUTINE void __ncpu_srand(int seed) { *random_state() = (ulong)(uint)seed << 32 | 1u << 31; }

ROUTINE int __ncpu_rand(void) {
  ulong bits = *random_state() += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits >> 33;
}
