/* What the scheduler offers to the built-ins. Read both as C and as OpenCL C. */
#ifndef WORK_ITEM_H
#define WORK_ITEM_H

enum { MAX_VALUE_BYTES = 128 };

typedef struct {
  unsigned long global_size[3], local_size[3], enqueued_size[3], global_offset[3], group_id[3], local_id[3];
  unsigned dimensions, linear_local_id, group_size, full_sub_group_size;
} WorkItem;

typedef enum { SUB_GROUP, WORK_GROUP } Scope;

/* What one member of the scope brought to a meeting. */
typedef struct {
  char value[MAX_VALUE_BYTES] __attribute__((aligned(MAX_VALUE_BYTES)));
  int is_present;
} Share;

typedef struct {
  const Share *shares;
  unsigned count, own;
} Meeting;

const WorkItem *reference_item(void);

/* Waits for the others of the scope who come to the call at `site`. The shares stay valid until
 * this work-item's next meeting. */
void reference_meet(Scope scope, const void *site, const void *value, unsigned size, Meeting *meeting);

#endif
