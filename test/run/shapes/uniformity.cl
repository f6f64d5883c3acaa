// RUN: %run-kernels %s

// `step` and `cursor` are the same in all lanes inside the loop, and differ after it.
// LAUNCH: varying_after_loop global=101 uint[101]=0..40 uint[41]=iota
kernel void varying_after_loop(global uint *data, global const uint *table) {
  uint limit = data[get_global_id(0)], step = 0;
  global const uint *cursor = table;
  while (*cursor < limit) {
    cursor++;
    step += 3;
  }
  data[get_global_id(0)] = step * 100 + *cursor;
}

// LAUNCH: exit_from_two_loops global=101 uint[101]=0..60 uint=7
kernel void exit_from_two_loops(global uint *data, uint bound) {
  uint wanted = data[get_global_id(0)], i, j = 0;
  for (i = 0; i < bound; i++)
    for (j = 0; j < bound; j++) {
      if (i * j == wanted)
        goto found;
      if (i + j > wanted)
        break;
    }
found:
  data[get_global_id(0)] = i * 256 + j;
}

// Both values are uniform; only the branch that chooses between them varies.
// LAUNCH: varying_after_branch global=101 uint[101] uint[2]
kernel void varying_after_branch(global uint *data, volatile global const uint *table) {
  uint chosen;
  if (data[get_global_id(0)] & 1)
    chosen = table[0];
  else
    chosen = table[1] + 1;
  data[get_global_id(0)] = chosen;
}

// LAUNCH: uniform_in_x_only global=150x21 uint[150*21] uint[21]
// LAUNCH: uniform_in_x_only global=21x21 local=7x3 uint[21*21] uint[21]
kernel void uniform_in_x_only(global uint *data, global const uint *per_row) {
  size_t y = get_global_id(1);
  uint sum = per_row[y];
  for (size_t i = 0; i < y % 4; i++)
    sum = sum * 3 + per_row[i];
  if (y % 3 != 1)
    data[get_global_linear_id()] += sum;
}

// LAUNCH: uniform_in_y_only global=150x21x2 uint[150*21*2] uint[150]
kernel void uniform_in_y_only(global uint *data, global const uint *per_column) {
  data[get_global_linear_id()] += per_column[get_global_id(0)] * (get_global_id(2) + 1);
}

// A value lives across the barrier that is uniform in each row, but not in the group.
// LAUNCH: row_value_across_barrier global=32x8 local=16x4 uint[256] uint[8]
kernel void row_value_across_barrier(global uint *data, volatile global const uint *per_row) {
  uint row = per_row[get_global_id(1)];
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[get_global_linear_id()] += row;
}
