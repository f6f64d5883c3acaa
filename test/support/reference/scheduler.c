/* Runs a kernel that was compiled for the host, one group at a time, with a fibre per work-item.
 *
 * A work-item runs until it returns or waits at a meeting: a barrier or a collective. When all of a
 * sub-group wait, those at the sub-group meeting with the lowest address go on. The code is
 * compiled at -O0, so that is source order, and paths that parted join again after the branch.
 * When all of a group wait at a group meeting, or have returned, those who wait go on. */
#include "../runner/plan.h"
#include "work_item.h"

#include <setjmp.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { MAX_GROUP_SIZE = 8192, MAX_SUB_GROUP_SIZE = 64, STACK_BYTES = 2 << 20 };

typedef enum { READY, WAITING, RETURNED } Status;

typedef struct {
  WorkItem item;
  Status status;
  Scope scope;
  const void *site, *value;
  unsigned value_size;
  int has_stack;
  jmp_buf context;
} Fibre;

static Fibre fibres[MAX_GROUP_SIZE], *running;
static Share group_shares[MAX_GROUP_SIZE], sub_group_shares[MAX_SUB_GROUP_SIZE];
static jmp_buf scheduler;
static void (*kernel)(void *const *slots);
static void *const *kernel_slots;
/* Whether the work-items of a group run from the last to the first. */
static int is_backwards;

static unsigned smaller(unsigned a, unsigned b) { return a < b ? a : b; }

static unsigned in_order(unsigned step, unsigned count) { return is_backwards ? count - 1 - step : step; }

/* These switch with _setjmp because swapcontext makes a system call each time. */
static void suspend(Status status) {
  running->status = status;
  if (!_setjmp(running->context))
    _longjmp(scheduler, 1);
}

static void serve_work_items(void) {
  for (;;) {
    kernel(kernel_slots);
    suspend(RETURNED);
  }
}

static void start_running(void) {
  ucontext_t context;
  getcontext(&context);
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
  context.uc_stack.ss_sp = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, flags, -1, 0);
  context.uc_stack.ss_size = STACK_BYTES;
  if (context.uc_stack.ss_sp == MAP_FAILED)
    fail("cannot allocate a work-item's stack");
  makecontext(&context, serve_work_items, 0);
  running->has_stack = 1;
  setcontext(&context);
}

static void resume(Fibre *fibre) {
  running = fibre;
  if (_setjmp(scheduler))
    return;
  if (!running->has_stack)
    start_running();
  _longjmp(running->context, 1);
}

const WorkItem *reference_item(void) { return &running->item; }

void reference_meet(Scope scope, const void *site, const void *value, unsigned size, Meeting *meeting) {
  running->scope = scope;
  running->site = site;
  running->value = value;
  running->value_size = size;
  suspend(WAITING);

  const WorkItem *item = &running->item;
  if (scope == WORK_GROUP) {
    *meeting = (Meeting){group_shares, item->group_size, item->linear_local_id};
    return;
  }
  unsigned own = item->linear_local_id % item->full_sub_group_size;
  unsigned first = item->linear_local_id - own;
  *meeting = (Meeting){sub_group_shares, smaller(item->full_sub_group_size, item->group_size - first), own};
}

/* Holds the earliest meeting of the scope that any member waits for. Returns whether there was one. */
static int hold_meeting(Fibre *members, unsigned count, Scope scope, Share *shares) {
  const void *site = NULL;
  for (Fibre *member = members; member < members + count; member++)
    if (member->status == WAITING && member->scope == scope && (!site || member->site < site))
      site = member->site;
  if (!site)
    return 0;
  for (unsigned i = 0; i < count; i++) {
    Fibre *member = &members[i];
    shares[i].is_present = member->status == WAITING && member->site == site;
    if (shares[i].is_present) {
      memcpy(shares[i].value, member->value, member->value_size);
      member->status = READY;
    } else if (scope == WORK_GROUP && member->status == WAITING) {
      fail("the kernel is invalid: its work-items wait at different barriers");
    }
  }
  return 1;
}

static void run_sub_group(Fibre *members, unsigned count) {
  do {
    for (unsigned step = 0; step < count; step++)
      if (members[in_order(step, count)].status == READY)
        resume(&members[in_order(step, count)]);
  } while (hold_meeting(members, count, SUB_GROUP, sub_group_shares));
}

static void run_group(WorkItem item) {
  item.group_size = 1;
  for (int d = 0; d < 3; d++) {
    unsigned long left = item.global_size[d] - item.group_id[d] * item.enqueued_size[d];
    item.group_size *= item.local_size[d] = left < item.enqueued_size[d] ? left : item.enqueued_size[d];
  }
  for (unsigned i = 0; i < item.group_size; i++) {
    item.linear_local_id = i;
    item.local_id[0] = i % item.local_size[0];
    item.local_id[1] = i / item.local_size[0] % item.local_size[1];
    item.local_id[2] = i / item.local_size[0] / item.local_size[1];
    fibres[i].item = item;
    fibres[i].status = READY;
  }
  unsigned sub_groups = (item.group_size - 1) / item.full_sub_group_size + 1;
  do {
    for (unsigned step = 0; step < sub_groups; step++) {
      unsigned first = in_order(step, sub_groups) * item.full_sub_group_size;
      run_sub_group(&fibres[first], smaller(item.full_sub_group_size, item.group_size - first));
    }
  } while (hold_meeting(fibres, item.group_size, WORK_GROUP, group_shares));
}

void reference_launch(void *function, void *const *slots, const Range *range, uint32_t sub_group_size) {
  kernel = function;
  kernel_slots = slots;
  WorkItem item = {.dimensions = range->dimensions, .group_size = 1, .full_sub_group_size = sub_group_size};
  unsigned long groups[3];
  for (int d = 0; d < 3; d++) {
    item.global_size[d] = range->global_size[d];
    item.enqueued_size[d] = range->local_size[d];
    item.global_offset[d] = range->global_offset[d];
    item.group_size *= range->local_size[d];
    groups[d] = (range->global_size[d] - 1) / range->local_size[d] + 1;
  }
  if (item.group_size > MAX_GROUP_SIZE)
    fail("a group of %u is too large for the reference", item.group_size);
  unsigned long *id = item.group_id;
  for (id[2] = 0; id[2] < groups[2]; id[2]++)
    for (id[1] = 0; id[1] < groups[1]; id[1]++)
      for (id[0] = 0; id[0] < groups[0]; id[0]++)
        run_group(item);
}

void reference_launch_backwards(void *function, void *const *slots, const Range *range, uint32_t sub_group_size) {
  is_backwards = 1;
  reference_launch(function, slots, range, sub_group_size);
  is_backwards = 0;
}
