// RUN: %aborts %s --kernel returns_early | FileCheck %s --check-prefix=RETURNS
// RUN: %aborts %s --kernel different_barriers | FileCheck %s --check-prefix=DIFFERENT
// RUN: %aborts %s --kernel extra_round | FileCheck %s --check-prefix=ROUND

// LAUNCH: returns_early global=32 local=16 uint[32] uint=21
kernel void returns_early(global uint *data, uint absent) {
  if (get_global_id(0) == absent)
    return;
  // RETURNS-DAG: returns_early
  // RETURNS-DAG: work-item (21, 0, 0)
  // RETURNS-DAG: divergent-barrier.cl:[[#@LINE+1]]
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[get_global_id(0)]++;
}

// LAUNCH: different_barriers global=4x3 local=4x3 uint[12]
kernel void different_barriers(global uint *data) {
  if (get_local_linear_id() != 6) {
    data[get_global_linear_id()] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
  } else {
    // DIFFERENT: divergent-barrier.cl:[[#@LINE+1]]: {{.*}}'different_barriers': work-item (0, 0, 0)
    barrier(CLK_GLOBAL_MEM_FENCE);
    data[get_global_linear_id()] = 2;
  }
}

// LAUNCH: extra_round global=8 local=8 uint[8]=2,2,2,2,2,3,2,2
kernel void extra_round(global uint *rounds) {
  while (rounds[get_global_id(0)]-- > 0)
    // ROUND-DAG: extra_round
    // ROUND-DAG: divergent-barrier.cl:[[#@LINE+1]]
    barrier(CLK_GLOBAL_MEM_FENCE);
}
