// Barriers and fences. The tests of scope and order fold once a routine is inlined.
//
// One thread runs a whole group, so a fence within a group concerns only the compiler.

enum { SPIRV_GROUP = 2, SPIRV_SUB_GROUP = 3 };
enum { SPIRV_ACQUIRE = 2, SPIRV_RELEASE = 4, SPIRV_ACQUIRE_RELEASE = 8, SPIRV_SEQUENTIAL = 16 };

void primitive_group_barrier(void) PRIMITIVE("group.barrier");
void primitive_sub_group_barrier(void) PRIMITIVE("sub_group.barrier");

HELPER bool leaves_group(int opencl_scope) {
  return opencl_scope == __OPENCL_MEMORY_SCOPE_DEVICE || opencl_scope == __OPENCL_MEMORY_SCOPE_ALL_SVM_DEVICES;
}

HELPER void fence(bool among_threads, bool is_sequential) {
  if (!among_threads) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
  } else if (is_sequential) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
  } else {
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
  }
}

ROUTINE void atomic_work_item_fence(uint flags, int order, int scope) {
  if (order != __ATOMIC_RELAXED) {
    fence(leaves_group(scope), order == __ATOMIC_SEQ_CST);
  }
}

// Programs for OpenCL 1.2 have nothing else with which to order memory between groups.
ROUTINE void mem_fence(uint flags) { fence(flags != LOCAL_MEMORY_FENCE, false); }
ROUTINE void read_mem_fence(uint flags) { mem_fence(flags); }
ROUTINE void write_mem_fence(uint flags) { mem_fence(flags); }

ROUTINE void __ncpu_fence(int scope, int semantics) {
  if (semantics & (SPIRV_ACQUIRE | SPIRV_RELEASE | SPIRV_ACQUIRE_RELEASE | SPIRV_SEQUENTIAL)) {
    fence(scope < SPIRV_GROUP, semantics & SPIRV_SEQUENTIAL);
  }
}

#define DEFINE(name, primitive)                                                                    \
  ROUTINE void name(uint flags) { primitive(); }                                                   \
  ROUTINE void name(uint flags, int scope) {                                                       \
    if (leaves_group(scope)) {                                                                     \
      fence(true, false);                                                                          \
    }                                                                                              \
    primitive();                                                                                   \
  }                                                                                                \
  ROUTINE void __ncpu_##name(int scope, int semantics) {                                           \
    if (scope < SPIRV_GROUP) {                                                                     \
      __ncpu_fence(scope, semantics);                                                              \
    }                                                                                              \
    primitive();                                                                                   \
  }
DEFINE(work_group_barrier, primitive_group_barrier)
DEFINE(sub_group_barrier, primitive_sub_group_barrier)
#undef DEFINE

ROUTINE void barrier(uint flags) { primitive_group_barrier(); }

ROUTINE void __ncpu_barrier(int execution_scope, int scope, int semantics) {
  if (execution_scope <= SPIRV_GROUP) {
    __ncpu_work_group_barrier(scope, semantics);
  } else if (execution_scope == SPIRV_SUB_GROUP) {
    __ncpu_sub_group_barrier(scope, semantics);
  } else {
    __ncpu_fence(scope, semantics);
  }
}

// A barrier over all groups needs a launch of one. ncpu's runtime sees to that only if the scope is a constant.
ROUTINE void __ncpu_check_barrier_scope(int execution_scope) {
  ulong groups = get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
  if (execution_scope < SPIRV_GROUP && groups != 1) {
    fflush(stdout);
    fprintf(stderr, "ncpu: a kernel with a barrier across work-groups was launched with %lu of them\n", groups);
    abort();
  }
}
