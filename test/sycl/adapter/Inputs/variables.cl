// `count` gives 6 at its first launch, and one more at each other.

global int totals[2] = {100, 5};
global int *total = &totals[1];
typedef struct {
  char padding;
  global int *global *places[2];
} Places;
constant Places places = {0, {0, &total}};
global float16 zeros[300];

__attribute__((noinline)) int add_one(int which, int depth) {
  static global int calls;
  if (depth > 0)
    return add_one(which, depth - 1) + (int)zeros[299].sf;
  calls += 2;
  return ++**places.places[which] + calls - 2 * (totals[1] - 5);
}

kernel void count(global int *out) {
  local int result;
  if (get_local_id(0) == 0)
    result = add_one(get_work_dim(), get_local_size(0));
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 7)
    *out = result == totals[1] && (ulong)zeros % 64 == 0 ? result : -1;
}
