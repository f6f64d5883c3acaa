uint rotate_in_another_file(local uint *tile, uint value, uint by) {
  tile[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = tile[(get_local_id(0) + by) % get_local_size(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}
