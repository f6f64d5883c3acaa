// RUN: %aborts %s --kernel past_argument | FileCheck %s --check-prefix=ARGUMENT
// RUN: %aborts %s --kernel before_array | FileCheck %s --check-prefix=ARRAY
// RUN: %aborts %s --kernel straddles_end | FileCheck %s --check-prefix=WIDE

// LAUNCH: past_argument global=8 local=8 uint[8] local[28]
kernel void past_argument(global uint *data, local uint *tile) {
  // ARGUMENT-DAG: past_argument
  // ARGUMENT-DAG: work-item (7, 0, 0)
  // ARGUMENT-DAG: local-bounds.cl:[[#@LINE+1]]
  tile[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = tile[0];
}

static uint left_of(local uint *element) {
  // ARRAY-DAG: before_array
  // ARRAY-DAG: work-item (0, 0, 0)
  // ARRAY-DAG: local-bounds.cl:[[#@LINE+1]]
  return element[-1];
}

// The address may well lie in the other array.
// LAUNCH: before_array global=8 local=8 uint[8]
kernel void before_array(global uint *data) {
  local uint first[32], second[8];
  first[get_local_id(0)] = second[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = first[7] + left_of(second + get_local_id(0));
}

// LAUNCH: straddles_end global=3 local=3 uint4[3] local[40]
kernel void straddles_end(global uint4 *data, local uint4 *tile) {
  // WIDE-DAG: work-item (2, 0, 0)
  // WIDE-DAG: local-bounds.cl:[[#@LINE+1]]
  tile[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = tile[0];
}
