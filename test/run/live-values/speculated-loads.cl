// One work-item alone reads and updates a cell. LLVM makes the others load it too, and they see a later value.
// RUN: %run-kernels %s --also check

#define SCAN(OWNER, CARRY)                                     \
  local uint tile[40];                                         \
  uint lid = get_local_id(0);                                  \
  if (lid == OWNER) CARRY = 0;                                 \
  for (uint c = 0; c < chunks; c++) {                          \
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);       \
    uint base = lid == OWNER ? CARRY : 0;                      \
    tile[lid] = in[c * 40 + lid];                              \
    if (lid == OWNER) UPDATE(CARRY, in[c]);                    \
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);       \
    out[c * 40 + lid] = base + tile[39 - lid];                 \
  }
#define PARAMETERS global const uint *in, global uint *out, uint chunks
#define UPDATE(cell, by) cell += by

// LAUNCH: in_variable global=40 local=40 uint[160] uint[160] uint=4
kernel void in_variable(PARAMETERS) {
  local uint carry;
  SCAN(0, carry)
}

// LAUNCH: in_array global=40 local=40 uint[160] uint[160] uint=4
kernel void in_array(PARAMETERS) {
  local uint carries[4];
  SCAN(17, carries[chunks & 3])
}

global uint program_carry;

// LAUNCH: in_program global=40 local=40 uint[160] uint[160] uint=4
kernel void in_program(PARAMETERS) { SCAN(3, program_carry) }

#undef UPDATE
#define UPDATE(cell, by) advance(&cell, by)
__attribute__((noinline, cold)) void advance(uint *cell, uint by) { *cell += by; }

// LAUNCH: through_helper global=40 local=40 uint[160] uint[160] uint=4
kernel void through_helper(PARAMETERS) {
  local uint carry;
  SCAN(0, carry)
}
