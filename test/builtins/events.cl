// Events pass through helpers and arrays, also where nothing optimises them away.
// RUN: %run-kernels %s --twin %S/Inputs/events-twin.cl --only default,O0,debug-O0
// LAUNCH: gather global=24 local=8 int[24] int[48]=iota

__attribute__((noinline, cold)) event_t fetch(local int *to, global const int *from, event_t earlier) {
  return async_work_group_copy(to, from, 8, earlier);
}

kernel void gather(global int *sums, global const int *numbers) {
  local int tile[16];
  event_t events[2];
  for (size_t part = 0; part < get_local_size(0) / 4; part++) {
    events[part] = fetch(tile + 8 * part, numbers + 16 * get_group_id(0) + 8 * part, 0);
  }
  wait_group_events(2, events);
  sums[get_global_id(0)] = tile[7 - get_local_id(0)] * tile[8 + get_local_id(0)];
}
