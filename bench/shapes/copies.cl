// 240 kernels that copy to local memory and back: four for each of 60 types.

#define THERE_AND_BACK(name, T, SIZE, there, back)                                                        \
  kernel void name(global T *out, global const T *in, uint count, uint stride) {                          \
    local T tile[SIZE];                                                                                   \
    event_t event = there;                                                                                \
    wait_group_events(1, &event);                                                                         \
    tile[get_local_id(0)] += (T)(1);                                                                      \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                         \
    event = back;                                                                                         \
    wait_group_events(1, &event);                                                                         \
  }
#define PLAIN(name, T, SIZE, COUNT)                                                                       \
  THERE_AND_BACK(name, T, SIZE, async_work_group_copy(tile, in, COUNT, 0), async_work_group_copy(out, tile, COUNT, 0))
#define STRIDED(name, T, SIZE, COUNT)                                                                     \
  THERE_AND_BACK(name, T, SIZE, async_work_group_strided_copy(tile, in, COUNT, stride, 0),                \
                 async_work_group_strided_copy(out, tile, COUNT, stride, 0))
#define COPIES(T)                                                                                         \
  PLAIN(fixed_##T, T, 64, 64) PLAIN(counted_##T, T, 256, count)                                           \
  STRIDED(fixed_strided_##T, T, 64, 64) STRIDED(counted_strided_##T, T, 256, count)
#define WIDTHS(T) COPIES(T) COPIES(T##2) COPIES(T##3) COPIES(T##4) COPIES(T##8) COPIES(T##16)

WIDTHS(char) WIDTHS(uchar) WIDTHS(short) WIDTHS(ushort) WIDTHS(int)
WIDTHS(uint) WIDTHS(long) WIDTHS(ulong) WIDTHS(float) WIDTHS(double)
