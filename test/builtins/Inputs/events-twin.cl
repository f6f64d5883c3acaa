kernel void gather(global int *sums, global const int *numbers) {
  numbers += 16 * get_group_id(0);
  sums[get_global_id(0)] = numbers[7 - get_local_id(0)] * numbers[8 + get_local_id(0)];
}
