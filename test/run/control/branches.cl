// RUN: %run-kernels %s

// LAUNCH: first_item_alone global=14x6x4 local=7x3x2 uint[336] uint[8]=0
kernel void first_item_alone(global uint *data, global uint *visits) {
  local uint total, tile[42];
  tile[get_local_linear_id()] = data[get_global_linear_id()];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0 && get_local_id(1) == 0 && get_local_id(2) == 0) {
    total = 0;
    for (int i = 0; i < 42; i++)
      total += tile[i];
    visits[get_group_id(0) + 2 * get_group_id(1) + 4 * get_group_id(2)]++;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_linear_id()] -= total;
}

// LAUNCH: several_returns global=203 uint[203]
kernel void several_returns(global uint *data) {
  global uint *own = data + get_global_id(0);
  if (*own % 5 == 0)
    return;
  *own += 1;
  for (uint i = 0; i < *own % 7; i++) {
    if ((*own >> i & 7) == 3) {
      *own = i;
      return;
    }
  }
  if (*own & 64)
    return;
  *own = ~*own;
}

// LAUNCH: divergent_switch global=203 uint[203]
kernel void divergent_switch(global uint *data) {
  uint value = data[get_global_id(0)];
  switch (value % 8) {
  case 0:
  case 5:
    value /= 3;
    // falls through
  case 1:
    value += 17;
    break;
  case 2:
    return;
  case 7:
    value = get_global_id(0);
    break;
  default:
    value = ~value;
  }
  data[get_global_id(0)] = value;
}

// LAUNCH: irreducible global=203 uint[203]
kernel void irreducible(global uint *data) {
  uint value = data[get_global_id(0)], steps = value % 6;
  if (value & 256)
    goto second;
first:
  value = value * 3 + 1;
second:
  value ^= value >> 3;
  if (steps-- > 0)
    goto first;
  data[get_global_id(0)] = value;
}

__attribute__((noinline, cold)) static uint count_call(global uint *calls, uint value) {
  calls[get_global_id(1) * get_global_size(0) + get_global_id(0)]++;
  return value + get_global_id(1);
}

// LAUNCH: divergent_call global=37x5 uint[185] uint[185]=0
kernel void divergent_call(global uint *data, global uint *calls) {
  global uint *own = data + get_global_linear_id();
  if (*own & 1)
    *own += count_call(calls, 7);
}
