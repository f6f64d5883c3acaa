// 32 guarded scans of a sub-group of 32, all unrolled, as in a template library's scan by key.

#define ADD_FROM(distance) { long other = sub_group_shuffle_up(value, distance); if (lane >= distance) value += other; }
#define SCAN(j)                                                                                           \
  {                                                                                                       \
    ulong i = first + (j) * 32;                                                                           \
    long value = 0;                                                                                       \
    if (i < n) value = key[i] == key[i + 1] ? in[i] : 1;                                                  \
    ADD_FROM(1) ADD_FROM(2) ADD_FROM(4) ADD_FROM(8) ADD_FROM(16)                                          \
    value += carry;                                                                                       \
    carry = sub_group_broadcast(value, 31);                                                               \
    if (i < n && key[i] != key[i + 1]) out[value & 1023] = value;                                         \
  }
#define SCANS_4(j) SCAN(j) SCAN(j + 1) SCAN(j + 2) SCAN(j + 3)
#define SCANS_16(j) SCANS_4(j) SCANS_4(j + 4) SCANS_4(j + 8) SCANS_4(j + 12)

__attribute__((intel_reqd_sub_group_size(32)))
kernel void scans(global const int *key, global const int *in, global long *out, ulong n) {
  uint lane = get_sub_group_local_id();
  ulong first = (get_group_id(0) * get_num_sub_groups() + get_sub_group_id()) * 32 * 32 + lane;
  long carry = 0;
  SCANS_16(0) SCANS_16(16)
}
