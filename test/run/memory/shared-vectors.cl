// Work-items may assign to different elements of one vector.
// Clang's optimizer would merge the stores of whole vectors before ncpu could narrow them.
// RUN: %run-kernels %s --only default,scalar,O0,debug,width4,avx2,sse2,races

// LAUNCH: by_index global=120 uint4[30]
kernel void by_index(global uint4 *data) {
  uint i = get_global_id(0);
  data[i / 4][i % 4] = i;
}

// LAUNCH: by_name global=120 local=60 float3[40]
kernel void by_name(global float3 *data) {
  uint i = get_global_id(0);
  global float3 *own = data + i / 3;
  if (i % 3 == 0) own->x = i;
  if (i % 3 == 1) own->y += i;
  if (i % 3 == 2) own->z *= i;
}

// LAUNCH: by_swizzle global=120 local=60 ushort4[60]
kernel void by_swizzle(global ushort4 *data) {
  local ushort4 tile[30];
  uint lid = get_local_id(0);
  if (lid % 2)
    tile[lid / 2].wx = (ushort2)(lid, 7);
  else
    tile[lid / 2].yz = (ushort2)(lid, 9);
  barrier(CLK_LOCAL_MEM_FENCE);
  global ushort4 *own = data + get_global_id(0) / 2;
  if (lid % 2)
    own->odd += tile[29 - lid / 2].lo;
  else
    own->even = tile[lid / 2].hi;
}

// Both elements change, although the new vector is made from the old one alone.
// LAUNCH: swaps global=30 uint4[30]
kernel void swaps(global uint4 *data) {
  global uint4 *own = data + get_global_id(0);
  own->xy = own->yx;
  *own = own->xywz;
}
