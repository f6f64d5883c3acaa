// What Clang says of aliasing holds for one call or one work-item, and no further.
// RUN: %run-kernels %s

static void advance(global int *restrict to, global const int *restrict from) { *to = *from + 1; }

// Each call reads what the call before it wrote.
// LAUNCH: chain global=4 int[4*128]=0 int=100 int=1
kernel void chain(global int *data, int count, int distance) {
  global int *row = data + get_global_id(0) * 128;
  for (int i = 0; i < count; i++)
    advance(row + i + distance, row + i);
}

// Local memory changes its type at a barrier, which the lowered code no longer has.
// LAUNCH: retyped global=3 local=1 int[3]=1..9 float[3] local[8] int=0
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void retyped(global const int *in, global float *out, local void *memory, int index) {
  local int *integers = memory;
  local float *reals = memory;
  reals[index] = 2;
  barrier(CLK_LOCAL_MEM_FENCE);
  integers[index * index] = in[get_global_id(0)] << 23;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = reals[index];
}
