// A generated kernel whose spaced load feeds a spaced store. LLVM's x86 back end never finished it.
// RUN: %run-kernels %s --only default,width64

// LAUNCH: respaces global=600 local=200 offset=2147483627 uint=200 uint=616204028 uint[600] ushort[1200] uchar[1199] ushort[256] int=300 int=287 ushort[600] int=196 uint[384] uint[1]
kernel void respaces(uint a, uint b, global uint *out0, global const ushort *in5, global uchar *out7, global const ushort *in8, int number9, int number10, global const ushort *in11, int number12, global const uint *in13, global const uint *in14) {
  int x = get_global_id(0) - get_global_offset(0);
  int w = get_global_size(0);
  int y = 0;
  int h = 1;
  int z = 0;
  int d = 1;
  int i = (z * h + y) * w + x;
  int n = w * h * d;
  int lid = get_local_id(0);
  int size = get_local_size(0) * get_local_size(1) * get_local_size(2);
  local uint tile[200];
  tile[lid] = i * 2654435761u;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint u1 = (uint)a;
  uint v2 = u1;
  uchar v3 = (uchar)tile[lid / 2];
  ushort v4 = (ushort)(in5[i * 2 + 0] ^ in5[i * 2 + 1]);
  uchar8 v6 = ((uchar8)((uchar)v2));
  v2 += work_group_scan_exclusive_min((uint)(uint)(tile[(uint)get_group_id(0) % size] * u1));
  u1 += work_group_reduce_max((int)(uint)(tile[2654435769u % size] * tile[u1 % size]));
  out7[i * 2] = (uchar)((uint)(uchar)v4 - (uchar)(short)in8[(uchar)(b - i)]);
  out7[i * 2] = out7[i * 2];
  if ((short)(ushort)((uint)(ushort)u1 * (ushort)u1) > (short)(ushort)get_num_groups(0)) {
    {
      uint sent = (uint)((uint)y + (uint)(char)(v6).s0);
      barrier(CLK_LOCAL_MEM_FENCE);
      tile[lid] = sent;
      barrier(CLK_LOCAL_MEM_FENCE);
      v2 += tile[(lid + 1) % size];
    }
    for (int stride = 128; stride > 0; stride /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (lid < stride && lid + stride < size) tile[lid] += tile[lid + stride];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    v2 ^= tile[0];
    if (number10 <= (int)((uint)(int)y % number9)) {
      v3 -= (uchar)((uint)(uchar)((uint)(uchar)u1 ^ (uchar)h) + (uchar)((uint)(uchar)u1 << (uchar)h));
    }
  }
  v4 = (ushort)((short)(ushort)((ushort)(int)tile[(lid + 1) % size] / (in11[x] | 1)) % (int)((uint)(in13[(min((int)(int)lid, number12) & (383)) - (0)] & in14[(((int)y >> 2) * -2) - (0)]) % 61 + 2));
  uint result = 0;
  result = result * 33 + u1;
  result = result * 33 + v2;
  result = result * 33 + v3;
  result = result * 33 + v4;
  result = result * 33 + v6.s0;
  result = result * 33 + v6.s1;
  result = result * 33 + v6.s2;
  result = result * 33 + v6.s3;
  result = result * 33 + v6.s4;
  result = result * 33 + v6.s5;
  result = result * 33 + v6.s6;
  result = result * 33 + v6.s7;
  out0[i * 7 % n] = result;
}
