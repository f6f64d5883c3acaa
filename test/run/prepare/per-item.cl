// ncpu-prepare alone gives the form that is called once for each work-item, with every id filled in.
// RUN: %run-kernels %s %S/../dialects/Inputs/ids.cl --only prepare,prepare-O2,debug-prepare

__attribute__((noinline, cold)) static size_t row(void) { return get_global_id(1); }
__attribute__((noinline, cold)) static size_t index(void) {
  return row() * get_global_size(0) + get_global_id(0);
}

// LAUNCH: through_helpers global=3x2 local=3x1 uint[6] char=-2 {uint=10 float=1.5} local[12]
// EXPECT: @0 13 14 15 16 17 18
typedef struct {
  uint base;
  float scale;
} Settings;

kernel void through_helpers(global uint *out, char addend, Settings settings, local uint *own) {
  // Each call has to see the struct as it was passed.
  settings.base *= settings.scale;
  own[get_local_id(0)] = settings.base + addend + index();
  out[index()] = own[get_local_id(0)];
}
