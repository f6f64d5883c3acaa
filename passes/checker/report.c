// The text of reports.

enum { STANDARD_ERROR = 2, TEXT_ROOM = 400 };

typedef char Text[TEXT_ROOM];

[[noreturn]] RARE void give_up(const char *kernel, const char *cause) {
  dprintf(STANDARD_ERROR, "ncpu: in kernel '%s': the checks cannot go on: %s\n", kernel, cause);
  abort();
}

static void *allocated(const char *kernel, void *block) {
  if (!block)
    give_up(kernel, "there is no memory left");
  return block;
}

// Empty if the source has no debug information.
static const char *position_of(const Checker *checker, Record record) { return checker->positions[record & SITE_MASK]; }

RARE void find_work_item(const Checker *checker, u64 id[3], u64 group, Time time) {
  const Launch *launch = checker->launch;
  u64 lane = lane_of(checker, time);
  for (int axis = 0; axis < 3; axis++) {
    u64 groups = checker->box->end[axis] - checker->box->first[axis], items = launch->local_size[axis];
    u64 number = checker->box->first[axis] + group % groups;
    // The last group may be smaller than those before it.
    u64 first = number + 1 == launch->group_count[axis] ? launch->global_size[axis] - items : number * items;
    id[axis] = launch->global_offset[axis] + first + lane % items;
    group /= groups;
    lane /= items;
  }
}

RARE void name_work_item(const Checker *checker, Text text, u64 group, Time time) {
  u64 id[3];
  find_work_item(checker, id, group, time);
  snprintf(text, TEXT_ROOM, "work-item (%lu, %lu, %lu)", id[0], id[1], id[2]);
}

// The sizes of buffers are unknown, so a global address is counted from the nearest argument below it.
RARE void name_memory(const Checker *checker, Text text, const Local *local, const char *address) {
  if (local) {
    snprintf(text, TEXT_ROOM, "local memory (byte %ld of %s)", address - local->start, local->name);
    return;
  }
  snprintf(text, TEXT_ROOM, "global memory (%p)", address);
  u64 least = 1ul << 32;
  for (u64 index = 0; index < checker->memory_count; index++) {
    const Memory *memory = &checker->memories[index];
    u64 offset = (u64)address - (u64)checker->slots[index];
    if (memory->kind != VALUE && checker->slots[index] && offset < least) {
      least = offset;
      const char *space = memory->kind == POINTER ? "global" : "local";
      snprintf(text, TEXT_ROOM, "%s memory (%p, which is %s + %lu bytes)", space, address, memory->name, offset);
    }
  }
}

// Prints a line about what the running work-item does at a place in the source.
RARE void report(const Checker *checker, u64 site, const char *kind, const char *deed) {
  Text item;
  name_work_item(checker, item, checker->group, checker->now);
  const char *position = position_of(checker, site);
  dprintf(STANDARD_ERROR, "ncpu: %s%sin kernel '%s': %s%s %s\n", position, *position ? ": " : "", checker->kernel, kind,
          item, deed);
}
