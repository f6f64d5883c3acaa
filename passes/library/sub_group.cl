// Ballots, and the lanes that broadcasts and shuffles read.

ulong ballot(int predicate) PRIMITIVE("sub_group.ballot");

HELPER uint4 to_mask(ulong lanes) { return (uint4)((uint)lanes, (uint)(lanes >> 32), 0, 0); }
HELPER ulong own_lane(void) { return 1UL << get_sub_group_local_id(); }
HELPER ulong lower_lanes(void) { return own_lane() - 1; }
HELPER ulong all_lanes(void) { return ~0UL >> (64 - get_sub_group_size()); }
// A mask's bits count up to the size of a full sub-group, also in one that has fewer work-items.
HELPER ulong lanes_of(uint4 mask) { return upsample(mask.y, mask.x) & ~0UL >> (64 - get_max_sub_group_size()); }

ROUTINE uint4 get_sub_group_eq_mask(void) { return to_mask(own_lane()); }
ROUTINE uint4 get_sub_group_lt_mask(void) { return to_mask(lower_lanes()); }
ROUTINE uint4 get_sub_group_le_mask(void) { return to_mask(lower_lanes() | own_lane()); }
ROUTINE uint4 get_sub_group_ge_mask(void) { return to_mask(all_lanes() & ~lower_lanes()); }
ROUTINE uint4 get_sub_group_gt_mask(void) { return to_mask(all_lanes() & ~lower_lanes() & ~own_lane()); }

ROUTINE uint4 sub_group_ballot(int predicate) { return to_mask(ballot(predicate)); }
ROUTINE int sub_group_elect(void) { return (ballot(1) & lower_lanes()) == 0; }
ROUTINE int sub_group_inverse_ballot(uint4 mask) { return (lanes_of(mask) & own_lane()) != 0; }
ROUTINE int sub_group_ballot_bit_extract(uint4 mask, uint lane) { return lanes_of(mask) >> lane & 1; }
ROUTINE uint sub_group_ballot_bit_count(uint4 mask) { return popcount(lanes_of(mask)); }
ROUTINE uint sub_group_ballot_exclusive_scan(uint4 mask) { return popcount(lanes_of(mask) & lower_lanes()); }
ROUTINE uint sub_group_ballot_inclusive_scan(uint4 mask) {
  return popcount(lanes_of(mask) & (lower_lanes() | own_lane()));
}
ROUTINE uint sub_group_ballot_find_lsb(uint4 mask) { return ctz(lanes_of(mask)); }
ROUTINE uint sub_group_ballot_find_msb(uint4 mask) { return 63 - clz(lanes_of(mask)); }

ROUTINE uint __ncpu_first_active_lane(void) { return ctz(ballot(1)); }
ROUTINE ulong __ncpu_active_lanes(void) { return ballot(1); }
ROUTINE int __ncpu_has_lane(ulong lanes, uint lane) { return lanes >> lane & 1; }
ROUTINE uint __ncpu_lane_xor(uint mask) { return get_sub_group_local_id() ^ mask; }
ROUTINE uint __ncpu_lane_up(uint delta) { return get_sub_group_local_id() - delta; }
ROUTINE uint __ncpu_lane_down(uint delta) { return get_sub_group_local_id() + delta; }
ROUTINE int __ncpu_is_past_sub_group(uint lane) { return lane >= get_max_sub_group_size(); }

// `cluster` is a power of two.
ROUTINE uint __ncpu_lane_in_cluster(uint index, uint cluster) {
  return (get_sub_group_local_id() & -cluster) + (index & (cluster - 1));
}
ROUTINE uint __ncpu_lane_rotated(uint delta, uint cluster) {
  return __ncpu_lane_in_cluster(__ncpu_lane_down(delta), cluster);
}
ROUTINE uint __ncpu_lane_rotated(uint delta) { return __ncpu_lane_rotated(delta, get_max_sub_group_size()); }

// Where element `index` of this work-item lies in a block that the sub-group reads or writes.
ROUTINE ulong __ncpu_block_offset(uint index) {
  return (ulong)get_sub_group_local_id() + (ulong)index * get_max_sub_group_size();
}

ROUTINE ulong __ncpu_linear_id(ulong x, ulong y) { return y * get_local_size(0) + x; }
ROUTINE ulong __ncpu_linear_id(ulong x, ulong y, ulong z) {
  return __ncpu_linear_id(x, z * get_local_size(1) + y);
}
