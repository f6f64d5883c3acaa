// Ids, barriers and collectives, straight from their definitions in the OpenCL C specification.
#include "work_item.h"

#define BUILTIN __attribute__((overloadable))
#define ITEM reference_item()

// ---- Ids ----

BUILTIN uint get_work_dim(void) { return ITEM->dimensions; }
BUILTIN size_t get_global_size(uint d) { return d < 3 ? ITEM->global_size[d] : 1; }
BUILTIN size_t get_local_size(uint d) { return d < 3 ? ITEM->local_size[d] : 1; }
BUILTIN size_t get_enqueued_local_size(uint d) { return d < 3 ? ITEM->enqueued_size[d] : 1; }
BUILTIN size_t get_num_groups(uint d) { return (get_global_size(d) - 1) / get_enqueued_local_size(d) + 1; }
BUILTIN size_t get_global_offset(uint d) { return d < 3 ? ITEM->global_offset[d] : 0; }
BUILTIN size_t get_group_id(uint d) { return d < 3 ? ITEM->group_id[d] : 0; }
BUILTIN size_t get_local_id(uint d) { return d < 3 ? ITEM->local_id[d] : 0; }
BUILTIN size_t get_local_linear_id(void) { return ITEM->linear_local_id; }

BUILTIN size_t get_global_id(uint d) {
  return get_global_offset(d) + get_group_id(d) * get_enqueued_local_size(d) + get_local_id(d);
}

BUILTIN size_t get_global_linear_id(void) {
  size_t id = 0;
  for (int d = 2; d >= 0; d--)
    id = id * get_global_size(d) + get_global_id(d) - get_global_offset(d);
  return id;
}

BUILTIN uint get_max_sub_group_size(void) { return ITEM->full_sub_group_size; }
BUILTIN uint get_num_sub_groups(void) { return (ITEM->group_size - 1) / ITEM->full_sub_group_size + 1; }
BUILTIN uint get_enqueued_num_sub_groups(void) { return get_num_sub_groups(); }
BUILTIN uint get_sub_group_id(void) { return ITEM->linear_local_id / ITEM->full_sub_group_size; }
BUILTIN uint get_sub_group_local_id(void) { return ITEM->linear_local_id % ITEM->full_sub_group_size; }

BUILTIN uint get_sub_group_size(void) {
  uint rest = ITEM->group_size - get_sub_group_id() * ITEM->full_sub_group_size;
  return rest < ITEM->full_sub_group_size ? rest : ITEM->full_sub_group_size;
}

// ---- Barriers ----

#define MEET(scope, x)                                                                             \
  Meeting meeting;                                                                                 \
  reference_meet(scope, (const void *)(size_t)__builtin_return_address(0), &x, sizeof x, &meeting)
#define SHARE(T, member) (*(const T *)meeting.shares[member].value)
#define FOR_PRESENT(member, end)                                                                   \
  for (uint member = 0; member < (end); member++)                                                  \
    if (meeting.shares[member].is_present)

BUILTIN void barrier(cl_mem_fence_flags flags) { MEET(WORK_GROUP, flags); }
BUILTIN void work_group_barrier(cl_mem_fence_flags flags) { MEET(WORK_GROUP, flags); }
BUILTIN void sub_group_barrier(cl_mem_fence_flags flags) { MEET(SUB_GROUP, flags); }

// ---- Reductions and scans ----

#define ADD(a, b) (a + b)
#define MUL(a, b) (a * b)
#define MIN(a, b) (b < a ? b : a)
#define MAX(a, b) (b > a ? b : a)
#define AND(a, b) (a & b)
#define OR(a, b) (a | b)
#define XOR(a, b) (a ^ b)
#define BOTH(a, b) (a && b)
#define EITHER(a, b) (a || b)

#define FOLD(name, scope, T, OP, identity, end)                                                    \
  BUILTIN T name(T x) {                                                                            \
    MEET(scope, x);                                                                                \
    T total = identity;                                                                            \
    FOR_PRESENT(member, end) total = OP(total, SHARE(T, member));                                  \
    return total;                                                                                  \
  }
#define FOLDS(prefix, scope, T, op, OP, identity)                                                  \
  FOLD(prefix##_reduce_##op, scope, T, OP, identity, meeting.count)                                \
  FOLD(prefix##_scan_inclusive_##op, scope, T, OP, identity, meeting.own + 1)                      \
  FOLD(prefix##_scan_exclusive_##op, scope, T, OP, identity, meeting.own)
#define ARITHMETIC_FOLDS(prefix, scope, T, lowest, highest)                                        \
  FOLDS(prefix, scope, T, add, ADD, 0)                                                             \
  FOLDS(prefix, scope, T, min, MIN, highest)                                                       \
  FOLDS(prefix, scope, T, max, MAX, lowest)
#define SUB_GROUP_FOLDS(T, lowest, highest)                                                        \
  ARITHMETIC_FOLDS(sub_group, SUB_GROUP, T, lowest, highest)                                       \
  ARITHMETIC_FOLDS(sub_group_non_uniform, SUB_GROUP, T, lowest, highest)
#define ALL_FOLDS(T, lowest, highest)                                                              \
  SUB_GROUP_FOLDS(T, lowest, highest)                                                              \
  ARITHMETIC_FOLDS(work_group, WORK_GROUP, T, lowest, highest)

SUB_GROUP_FOLDS(uchar, 0, UCHAR_MAX)
SUB_GROUP_FOLDS(short, SHRT_MIN, SHRT_MAX)
ALL_FOLDS(int, INT_MIN, INT_MAX)
ALL_FOLDS(uint, 0, UINT_MAX)
ALL_FOLDS(long, LONG_MIN, LONG_MAX)
ALL_FOLDS(ulong, 0, ULONG_MAX)
ALL_FOLDS(float, -INFINITY, INFINITY)
ALL_FOLDS(double, -INFINITY, INFINITY)
FOLDS(sub_group_non_uniform, SUB_GROUP, uint, mul, MUL, 1)
FOLDS(sub_group_non_uniform, SUB_GROUP, uint, and, AND, UINT_MAX)
FOLDS(sub_group_non_uniform, SUB_GROUP, uint, or, OR, 0)
FOLDS(sub_group_non_uniform, SUB_GROUP, uint, xor, XOR, 0)

// ---- Votes ----

#define VOTES(prefix, scope)                                                                       \
  FOLD(prefix##_all, scope, int, BOTH, 1, meeting.count)                                           \
  FOLD(prefix##_any, scope, int, EITHER, 0, meeting.count)

VOTES(work_group, WORK_GROUP)
VOTES(sub_group, SUB_GROUP)
VOTES(sub_group_non_uniform, SUB_GROUP)

static uint first_present(Meeting meeting) {
  FOR_PRESENT(member, meeting.count) return member;
  __builtin_trap();
}

BUILTIN int sub_group_elect(void) {
  int nothing = 0;
  MEET(SUB_GROUP, nothing);
  return first_present(meeting) == meeting.own;
}

BUILTIN uint4 sub_group_ballot(int x) {
  MEET(SUB_GROUP, x);
  ulong bits = 0;
  FOR_PRESENT(member, meeting.count) bits |= (ulong)(SHARE(int, member) != 0) << member;
  return (uint4)((uint)bits, (uint)(bits >> 32), 0, 0);
}

// ---- Broadcasts and shuffles ----

// Reading an absent member is undefined, so no test may depend on the value.
#define PICK(name, scope, T, source, ...)                                                          \
  BUILTIN T name(T x, ##__VA_ARGS__) {                                                             \
    MEET(scope, x);                                                                                \
    size_t member = source;                                                                        \
    return member < meeting.count && meeting.shares[member].is_present ? SHARE(T, member) : (T)77; \
  }
#define VECTOR_PICKS(T)                                                                            \
  PICK(sub_group_broadcast, SUB_GROUP, T, id, uint id)                                             \
  PICK(intel_sub_group_shuffle, SUB_GROUP, T, id, uint id)
#define SUB_GROUP_PICKS(T)                                                                         \
  VECTOR_PICKS(T)                                                                                  \
  PICK(sub_group_non_uniform_broadcast, SUB_GROUP, T, id, uint id)                                 \
  PICK(sub_group_broadcast_first, SUB_GROUP, T, first_present(meeting))                            \
  PICK(sub_group_shuffle, SUB_GROUP, T, id, uint id)                                               \
  PICK(sub_group_shuffle_xor, SUB_GROUP, T, meeting.own ^ mask, uint mask)                         \
  PICK(sub_group_shuffle_up, SUB_GROUP, T, meeting.own - delta, uint delta)                        \
  PICK(sub_group_shuffle_down, SUB_GROUP, T, meeting.own + delta, uint delta)
#define ALL_PICKS(T)                                                                               \
  SUB_GROUP_PICKS(T)                                                                               \
  PICK(work_group_broadcast, WORK_GROUP, T, i, size_t i)                                           \
  PICK(work_group_broadcast, WORK_GROUP, T, j * get_local_size(0) + i, size_t i, size_t j)         \
  PICK(work_group_broadcast, WORK_GROUP, T, (k * get_local_size(1) + j) * get_local_size(0) + i,   \
       size_t i, size_t j, size_t k)

VECTOR_PICKS(float4)
VECTOR_PICKS(int3)
VECTOR_PICKS(uint4)
SUB_GROUP_PICKS(uchar)
SUB_GROUP_PICKS(short)
ALL_PICKS(int)
ALL_PICKS(uint)
ALL_PICKS(long)
ALL_PICKS(ulong)
ALL_PICKS(float)
ALL_PICKS(double)
