// RUN: %run-kernels %s

#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

// LAUNCH: array global=54 local=27 uint[54] local[108]
kernel void array(global uint *data, local uint *tile) {
  uint lid = get_local_id(0), seed = data[get_global_id(0)], own[7];
  for (int i = 0; i < 7; i++)
    own[i] = seed >> i;
  tile[lid] = seed;
  SYNC;
  own[tile[26 - lid] % 7] = lid;
  SYNC;
  data[get_global_id(0)] = own[seed % 7] + own[2];
}

// LAUNCH: pointer_into_array global=54 local=27 uint[54]
kernel void pointer_into_array(global uint *data) {
  uint seed = data[get_global_id(0)], first[4] = {1, 2, 3, 4}, second[4] = {5, 6, 7, 8};
  uint *chosen[2] = {first + seed % 4, second + seed / 4 % 4};
  uint *cursor = chosen[seed / 16 % 2];
  SYNC;
  *cursor = seed;
  SYNC;
  *chosen[seed / 32 % 2] += 9;
  data[get_global_id(0)] = first[seed % 4] * 3 + second[1];
}

typedef struct {
  char tag;
  double16 wide;
  short tail;
} Wide;

__attribute__((noinline, cold)) static void scale(Wide *wide) { wide->wide *= (double)wide->tag; }

// LAUNCH: wide_member global=18 local=9 double16[18] ulong[18]=1
kernel void wide_member(global double16 *data, global ulong *misalignment) {
  size_t gid = get_global_id(0);
  Wide own = {gid + 2, data[gid], gid};
  SYNC;
  scale(&own);
  volatile size_t address = (size_t)&own.wide;
  SYNC;
  data[gid] = own.wide + (double)own.tail;
  misalignment[gid] = address % 128;
}

// 8 MiB for the group, far more than a subhandler may take from its stack.
// LAUNCH: megabytes global=2048 local=2048 uint[2048] uint=1024
kernel void megabytes(global uint *data, uint count) {
  uint seed = data[get_global_id(0)], own[1024];
  for (uint i = 0; i < count; i++)
    own[i] = seed + i * i;
  SYNC;
  data[get_global_id(0)] = own[seed % count] ^ own[count - 1];
}

// With no barrier the work-items may share the array's memory, but not at the same time.
// LAUNCH: without_barrier global=75x5 uint[375] uint=9
kernel void without_barrier(global uint *data, uint count) {
  uint seed = data[get_global_linear_id()];
  uchar histogram[5] = {0};
  for (uint i = 0; i < count; i++)
    histogram[(seed >> i) % 5]++;
  data[get_global_linear_id()] = histogram[seed % 5] * 256 + histogram[1];
}
