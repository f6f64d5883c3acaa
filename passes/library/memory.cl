// Address spaces and asynchronous copies.

enum { PRIVATE_SPACE = 0, GLOBAL_SPACE = 1, LOCAL_SPACE = 3 };

__attribute__((const)) int address_space(void *) __asm__("ncpu.address_space");

#define DEFINE(space, SPACE)                                                                       \
  ROUTINE space void *__ncpu_to_##space(void *pointer) {                                           \
    return address_space(pointer) == SPACE ? (space void *)pointer : (space void *)0;              \
  }                                                                                                \
  ROUTINE space void *__ncpu_to_##space(void *pointer, int spirv_storage_class) {                  \
    return __ncpu_to_##space(pointer);                                                             \
  }
DEFINE(private, PRIVATE_SPACE)
DEFINE(global, GLOBAL_SPACE)
DEFINE(local, LOCAL_SPACE)
#undef DEFINE

ROUTINE uint get_fence(void *pointer) {
  return address_space(pointer) == LOCAL_SPACE ? LOCAL_MEMORY_FENCE : GLOBAL_MEMORY_FENCE;
}

// What a failed compare-and-exchange does with the value that it found.
#define DEFINE(T)                                                                                  \
  ROUTINE void __ncpu_store_unless(int succeeded, void *expected, T found) {                       \
    if (!succeeded) {                                                                              \
      *(T *)expected = found;                                                                      \
    }                                                                                              \
  }
DEFINE(short)
DEFINE(int)
DEFINE(long)
#undef DEFINE

// Each work-item copies its share at once, and to wait for the event is a barrier.
HELPER void copy_share(char *to, char *from, ulong bytes, ulong count, ulong to_stride, ulong from_stride,
                       ulong first, ulong step) {
  for (ulong index = first; index < count; index += step) {
    __builtin_memcpy(to + index * to_stride * bytes, from + index * from_stride * bytes, bytes);
  }
}

ROUTINE void __ncpu_group_copy(void *to, void *from, ulong bytes, ulong count, ulong to_stride,
                               ulong from_stride) {
  ulong items = get_local_size(0) * get_local_size(1) * get_local_size(2);
  copy_share(to, from, bytes, count, to_stride, from_stride, get_local_linear_id(), items);
}

ROUTINE void __ncpu_sub_group_copy(void *to, void *from, ulong bytes, ulong count, ulong to_stride,
                                   ulong from_stride) {
  copy_share(to, from, bytes, count, to_stride, from_stride, get_sub_group_local_id(), get_sub_group_size());
}
