// Each work-item has one generator, which its helpers share, even those that cannot be inlined.
// RUN: %run-kernels %s --twin %s --device-flag=-DDEVICE --only default,scalar,debug-O0

#ifdef DEVICE
int rand(void);
void srand(uint);

__attribute__((noinline, cold)) static int draw_last(int count) { return count > 1 ? draw_last(count - 1) * 0 + rand() : rand(); }

static bool agrees(uint seed) {
  srand(seed);
  int first = rand();
  barrier(CLK_GLOBAL_MEM_FENCE);
  rand();
  int third = rand();
  srand(seed);
  return draw_last(3) == third && first != third && first >= 0;
}
#else
static bool agrees(uint seed) { return true; }
#endif

// LAUNCH: draws global=70 local=35 int[70]=0
kernel void draws(global int *out) { out[get_global_id(0)] = agrees(get_global_id(0)); }
