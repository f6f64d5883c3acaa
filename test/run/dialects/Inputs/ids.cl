// The twin of each dialect's test. A work-item writes the seven queries, each with two decimal
// digits for x, y and z, to the slot that its global id selects.

#define DIGITS(query) (query(0) * 10000 + query(1) * 100 + query(2))

// LAUNCH: ids global=18x6x4 local=9x2x1 offset=5x1x3 ulong[32*8*8*7]=0
// LAUNCH: ids global=3x2x6 local=1x1x3 ulong[32*8*8*7]=0
// LAUNCH: ids global=21 local=21 offset=2 ulong[32*7]=0
kernel void ids(global ulong *out) {
  out += ((get_global_id(2) * 8 + get_global_id(1)) * 32 + get_global_id(0)) * 7;
  out[0] = DIGITS(get_global_id);
  out[1] = DIGITS(get_global_size);
  out[2] = DIGITS(get_local_size);
  out[3] = DIGITS(get_group_id);
  out[4] = DIGITS(get_local_id);
  out[5] = DIGITS(get_num_groups);
  out[6] = DIGITS(get_global_offset);
}
