/* The layouts of abi/src/lib.rs, written again so that an accidental change there fails a test. */
#ifndef ABI_H
#define ABI_H

#include <stdint.h>

enum { SCRATCH_ALIGN = 128, SCRATCH_ITEM_MULTIPLE = 128 };
#define PREFIX_MAGIC "\x7fncpu\0kd"

typedef struct {
  uint64_t global_id[3], global_size[3], local_size[3], group_id[3], local_id[3], group_count[3];
  uint64_t global_offset[3];
  uint32_t sub_group_count, sub_group_id, sub_group_local_id, sub_group_size;
} State;

_Static_assert(sizeof(State) == 184, "upstream's state");

typedef struct {
  char magic[8];
  int64_t descriptor_offset;
} Prefix;

typedef struct {
  uint64_t global_size[3], local_size[3], group_count[3], global_offset[3];
  const uint64_t *local_argument_bytes;
  uint64_t streaming_threshold;
  uint64_t work_dim;
  void *const *variables;
  uint64_t version;
} EntryLaunch;

typedef struct {
  uint64_t first[3], end[3];
} GroupRange;

typedef struct {
  uint32_t version, flags;
  const char *name;
  void (*entry)(void *const *slots, const EntryLaunch *, const GroupRange *, char *scratch);
  const void *arguments;
  uint64_t argument_count, scratch_fixed, scratch_per_item;
  uint64_t not_needed_here[13];
  void *const *addresses;
} Descriptor;

#endif
