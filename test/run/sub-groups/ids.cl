// Sub-groups divide the linear local id, and only the last is partial.
// RUN: %run-kernels %s

// Two decimal digits for each query.
#define IDS(size)                                                                                  \
  __attribute__((intel_reqd_sub_group_size(size))) kernel void ids##size(global ulong *out) {      \
    ulong digits = get_max_sub_group_size();                                                       \
    digits = digits * 100 + get_num_sub_groups();                                                  \
    digits = digits * 100 + get_sub_group_size();                                                  \
    digits = digits * 100 + get_sub_group_id();                                                    \
    out[get_global_linear_id()] = digits * 100 + get_sub_group_local_id();                         \
  }

// LAUNCH: ids4 global=3x2 local=3x2 ulong[6]
// EXPECT: @0 402040000 402040001 402040002 402040003 402020100 402020101
IDS(4)
// LAUNCH: ids8 global=14x6x2 local=7x3x2 ulong[168]
IDS(8)
// LAUNCH: ids16 global=32x32 local=16x16 ulong[1024]
IDS(16)
// LAUNCH: ids32 global=400 local=200 ulong[400]
IDS(32)
// LAUNCH: ids64 global=150 local=75 ulong[150]
IDS(64)

// Whatever size ncpu chooses, the queries and the collectives agree on it.
// LAUNCH: default_size global=74x6 local=37x3 int[444]=0
kernel void default_size(global int *agrees) {
  uint full = get_max_sub_group_size(), lid = get_local_linear_id();
  uint members = sub_group_reduce_add(1u);
  agrees[get_global_linear_id()] =
      (get_sub_group_id() == lid / full) + 2 * (get_sub_group_local_id() == lid % full) +
      4 * (get_num_sub_groups() == (111 + full - 1) / full) + 8 * (members == get_sub_group_size());
}
