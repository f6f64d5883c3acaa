// Finds two accesses to one cell that nothing orders, and reads of local memory that nothing has written.
//
// The planes of a cell hold:
//
//   WRITE      the last plain write.
//   READ       a plain read. A later one replaces it only if the two are ordered. Since work-items run depth first,
//              any write that barriers put after this read is then after those that were dropped too (Feng and
//              Leiserson, SPAA 1997). It is STALE once a write has changed what it read.
//   LAST_READ  the last read that was dropped, where atomics or the turns of a sub-group could order the one
//              without the other.
//   REPEAT     a write that raced with WRITE but stored the same bytes, which is let pass.
//   ATOMIC_*   the same as READ and LAST_READ, for atomics. These race only with plain accesses.
//   PUBLISHED  no record, but what an atomic that reads the cell may acquire.

// An access, which may be of several cells.
typedef struct {
  Races *races;
  u64 address, size, site;
  // The bytes that a plain write will store, or null if they are all `fill`.
  const char *bytes;
  char fill;
  u64 effects;
} Access;

// It returns only under `ncpu check`.
RARE void report_race(const Access *access, const Page *page, u64 cell, Plane plane) {
  static const char *const PAST[PLANE_COUNT] = {
      [WRITE] = "wrote", [REPEAT] = "wrote", [READ] = "read", [LAST_READ] = "read",
      [ATOMIC_WRITE] = "wrote atomically", [LAST_ATOMIC_WRITE] = "wrote atomically",
      [ATOMIC_READ] = "read atomically", [LAST_ATOMIC_READ] = "read atomically",
  };
  const Checker *checker = &access->races->checker;
  Record record = page->planes[plane][cell];
  if (checker->watch && !is_new(checker, DATA_RACE, access->site, record & SITE_MASK))
    return;
  u64 group = group_of(access->races, record);
  const char *position = position_of(checker, record);
  Text other, memory;
  name_work_item(checker, other, group, record);
  const char *address = (char *)page->address + (cell << page->cell_bits);
  const Object *object = HOOK(find)(access->races, address);
  if (object)
    snprintf(memory, TEXT_ROOM, "byte %ld of %s", address - object->start, object->name);
  else
    name_memory(checker, memory, page->local, address);
  const char *format = "%s %s that %s%s %s%s%s, and nothing orders the two";
  const char *verb = verb_of(access->effects);
  const char *where = group == checker->group ? "" : " of another group";
  u64 room = snprintf(nullptr, 0, format, verb, memory, other, where, PAST[plane], " at ", position) + 1;
  char *deed = allocated(checker->kernel, calloc(room, 1));
  snprintf(deed, room, format, verb, memory, other, where, PAST[plane], *position ? " at " : "", position);
  if (!checker->watch) {
    report(checker, access->site, "data race: ", deed);
    abort();
  }
  Fault fault = {DATA_RACE, position_of(checker, access->site), position, .deed = deed, .verb = verb,
                 .offset = object ? address - object->start : 0, .access_size = access->size};
  send(checker, checker->now, &fault, object);
  free(deed);
}

// The cause is often a write that comes too late. So the phase runs on, in case it shows that race.
RARE void report_unwritten(const Access *access, const Local *local) {
  Text memory;
  char deed[2 * TEXT_ROOM];
  name_memory(&access->races->checker, memory, local, (char *)access->address);
  snprintf(deed, sizeof deed, "reads %s that nothing has written", memory);
  report(&access->races->checker, access->site, "", deed);
  access->races->has_read_unwritten = true;
}

INLINE void require_ordered(const Access *access, const Page *page, u64 cell, Plane plane) {
  if (!is_ordered(access->races, record_in(page, plane, cell)))
    report_race(access, page, cell, plane);
}

// Whoever is ordered after one of several equal writes reads their value, whenever the others happen. Where lanes
// take turns, REPEAT stands for all of its sub-group.
INLINE void require_after_write(const Access *access, const Page *page, u64 cell) {
  Record repeat = record_in(page, REPEAT, cell);
  if (!repeat || !(may_resume(access->races, repeat) || is_ordered(access->races, repeat)))
    require_ordered(access, page, cell, WRITE);
}

INLINE void require_after_reads(const Access *access, const Page *page, u64 cell) {
  if (!(record_in(page, READ, cell) & STALE))
    require_ordered(access, page, cell, READ);
  require_ordered(access, page, cell, LAST_READ);
}

// A fence releases what came before it, which leaves out the atomic that publishes it. But whoever has acquired through
// the last update of a counter may use it as a plain variable, as the group that finishes last does to reset it.
static void require_after_atomics(const Access *access, const Page *page, u64 cell, Plane last) {
  Record latest = larger(record_in(page, ATOMIC_WRITE, cell), record_in(page, LAST_ATOMIC_WRITE, cell));
  bool has_acquired = record_in(page, PUBLISHED, cell) && own_knowledge(access->races)->acquired;
  for (Plane plane = has_acquired && is_ordered(access->races, latest) ? ATOMIC_READ : ATOMIC_WRITE; plane <= last; plane++)
    require_ordered(access, page, cell, plane);
}

INLINE bool keeps_last(const Races *races, Record first) { return races->event_count || may_resume(races, first); }

// A stale read of this very moment stays, because a REPEAT races with it and with no later one.
INLINE bool is_own_stale_read(const Races *races, Record read) { return (read & ~SITE_MASK) == (races->checker.now | STALE); }

INLINE void add_to_readers(const Access *access, Page *page, u64 cell, Plane first, Plane last) {
  Races *races = access->races;
  Record old = record_in(page, first, cell), own = races->checker.now | access->site;
  if (old & STALE ? !is_own_stale_read(races, old) : is_plainly_ordered(races, old))
    set_record(races, page, first, cell, own);
  else if (keeps_last(races, old) && !(old & STALE))
    set_record(races, page, last, cell, own);
}

INLINE void read_cell(const Access *access, Page *page, u64 cell) {
  require_after_write(access, page, cell);
  if (page->planes[ATOMIC_WRITE])
    require_after_atomics(access, page, cell, LAST_ATOMIC_WRITE);
  add_to_readers(access, page, cell, READ, LAST_READ);
}

static bool changes(const Access *access, const Page *page, u64 cell) {
  const char *old = (char *)page->address + (cell << page->cell_bits);
  u64 size = 1ul << page->cell_bits;
  if (access->bytes)
    return memcmp(old, access->bytes + ((u64)old - access->address), size);
  return *old != access->fill || memcmp(old, old + 1, size - 1);
}

INLINE void write_cell(const Access *access, Page *page, u64 cell) {
  Races *races = access->races;
  Record own = races->checker.now | access->site, read = record_in(page, READ, cell);
  Record repeat = record_in(page, REPEAT, cell);
  if (page->planes[ATOMIC_WRITE] || page->planes[ATOMIC_READ])
    require_after_atomics(access, page, cell, LAST_ATOMIC_READ);
  Plane rival = is_ordered(races, record_in(page, WRITE, cell)) ? REPEAT : WRITE;
  if (!is_ordered(races, record_in(page, rival, cell))) {
    if (races->reports_same_values || changes(access, page, cell))
      report_race(access, page, cell, rival);
    if (read & STALE)
      require_ordered(access, page, cell, READ);
    if (!repeat || !is_plainly_ordered(races, repeat))
      set_record(races, page, REPEAT, cell, own);
    return;
  }
  require_after_reads(access, page, cell);
  if (read && (!record_in(page, WRITE, cell) || changes(access, page, cell)))
    page->planes[READ][cell] = read | STALE;
  set_record(races, page, WRITE, cell, own);
  for (Plane plane = LAST_READ; plane <= LAST_ATOMIC_READ; plane++)
    set_record(races, page, plane, cell, 0);
}

INLINE void update_cell(const Access *access, Page *page, u64 cell) {
  if (access->effects & WRITES) {
    require_ordered(access, page, cell, WRITE);
    require_ordered(access, page, cell, REPEAT);
    require_after_reads(access, page, cell);
    add_to_readers(access, page, cell, ATOMIC_WRITE, LAST_ATOMIC_WRITE);
  } else {
    require_after_write(access, page, cell);
    add_to_readers(access, page, cell, ATOMIC_READ, LAST_ATOMIC_READ);
  }
}

// Padding need not be written, so a read is reported only if none of its bytes is.
INLINE void check(const Access *access, void (*check_cell)(const Access *, Page *, u64)) {
  Races *races = access->races;
  const Local *local = nullptr;
  bool is_written = false;
  for (u64 address = access->address, left = access->size, part; left; address += part, left -= part) {
    part = smaller(left, PAGE_BYTES - address % PAGE_BYTES);
    Page *page = page_for(races, address, part);
    if (page->local && !races->checker.watch)
      require_within(&races->checker, local = page->local, (char *)access->address, access->size, access->site);
    u64 first = address % PAGE_BYTES >> page->cell_bits;
    for (u64 cell = first; cell < first + (part >> page->cell_bits); cell++) {
      is_written |= record_in(page, WRITE, cell) || record_in(page, ATOMIC_WRITE, cell);
      check_cell(access, page, cell);
    }
  }
  if (local && !is_written && access->effects & USES_VALUE && !local->has_escaped && !races->has_read_unwritten)
    report_unwritten(access, local);
}

INLINE bool is_checked(const Races *races, u64 address) { return races && !overlaps_private(races, address, 1); }

// `effects` lacks USES_VALUE if the bytes are read only to be stored again beside new ones.
__attribute__((noinline)) void HOOK(read)(Races *races, u64 address, u64 size, u64 site, u64 effects) {
  if (is_checked(races, address))
    check(&(Access){races, address, size, site, .effects = effects}, read_cell);
}

__attribute__((noinline)) void HOOK(write)(Races *races, u64 address, u64 size, u64 site, const char *bytes, u64 fill) {
  if (is_checked(races, address))
    check(&(Access){races, address, size, site, bytes, fill, WRITES}, write_cell);
}

// Called after the atomic.
__attribute__((noinline)) void HOOK(atomic)(Races *races, u64 address, u64 size, u64 site, u64 effects) {
  if (!is_checked(races, address))
    return;
  Page *page = page_for(races, address, size);
  u64 cell = address % PAGE_BYTES >> page->cell_bits, published = record_in(page, PUBLISHED, cell);
  if (published && effects & READS)
    observe(races, published, effects);
  check(&(Access){races, address, size, site, .effects = effects}, update_cell);
  if (effects & WRITES && (races->event_count || effects & RELEASES))
    set_record(races, page, PUBLISHED, cell, publish(races, published, effects));
}

// These two do what the hooks above would for most accesses, and otherwise return false.
INLINE bool reads_quickly(Races *races, u64 address, u64 size, u64 site) {
  const CachedPage *page = cached(races, address);
  if (page->read_key != key_of(address, size))
    return false;
  u64 cell = address % PAGE_BYTES / size;
  Record write = page->writes[cell], read = page->reads[cell];
  if (write ? !is_plainly_ordered(races, write) : page->is_local)
    return false;
  if (!is_plainly_ordered(races, read))
    return !(read & STALE) && !keeps_last(races, read);
  if (!is_own_stale_read(races, read))
    page->reads[cell] = races->checker.now | site;
  return true;
}

INLINE bool writes_quickly(Races *races, u64 address, u64 size, u64 site, const void *words) {
  const CachedPage *page = cached(races, address);
  if (page->write_key != key_of(address, size))
    return false;
  u64 cell = address % PAGE_BYTES / size;
  Record write = page->writes[cell], read = page->reads[cell];
  if (!is_plainly_ordered(races, write) || !is_plainly_ordered(races, read))
    return false;
  page->writes[cell] = races->checker.now | site;
  if (read)
    page->reads[cell] = read | (!write || __builtin_memcmp((void *)address, words, size) ? STALE : 0);
  return true;
}

__attribute__((noinline)) static void write_words(Races *races, u64 address, u64 size, u64 site, u64 low, u64 high) {
  HOOK(write)(races, address, size, site, (const char *)(u64[]){low, high}, 0);
}

#define DEFINE(size)                                                                                    \
  __attribute__((noinline)) void HOOK(read##size)(Races * races, u64 address, u64 site) {               \
    if (!LIKELY(races && reads_quickly(races, address, size, site)))                                    \
      HOOK(read)(races, address, size, site, READS | USES_VALUE);                                       \
  }                                                                                                     \
  __attribute__((noinline)) void HOOK(write##size)(Races * races, u64 address, u64 site, u64 low, u64 high) { \
    if (!LIKELY(races && writes_quickly(races, address, size, site, (u64[]){low, high})))               \
      write_words(races, address, size, site, low, high);                                               \
  }
DEFINE(1)
DEFINE(2)
DEFINE(4)
DEFINE(8)
DEFINE(16)
#undef DEFINE

// For a pointer that is passed to code which is not checked.
void HOOK(escape)(Races *races, const char *address) {
  Local *local = races ? local_near(&races->checker, address) : nullptr;
  if (local) {
    local->has_escaped = true;
    local->object.written = nullptr;
  }
}

void HOOK(begin_races)(Races *races, u64 sub_group_size, u64 interleaves_lanes, u64 reports_same_values, u64 stack_top,
                       u64 scratch, u64 scratch_bytes) {
  Checker *checker = &races->checker;
  const u64 *sizes = checker->launch->local_size;
  races->group_size = sizes[0] * sizes[1] * sizes[2];
  races->sub_group_size = sub_group_size;
  races->interleaves_lanes = interleaves_lanes;
  races->sub_group_mask = checker->lane_mask & -(sub_group_size << LANE_SHIFT);
  races->knowledge = allocated(checker->kernel, calloc(races->group_size, sizeof(Knowledge)));
  races->reports_same_values = reports_same_values;
  races->stack_top = stack_top;
  races->scratch = scratch;
  races->scratch_bytes = scratch_bytes;
  // A kernel runs on after it has read what nothing wrote, and a zero is the least likely to make it crash.
  for (const Local *local = checker->locals; local < checker->locals + checker->local_count; local++)
    __builtin_memset(local->start, 0, local->size);
}

static void end_phase(const Races *races) {
  if (races->has_read_unwritten)
    abort();
}

void HOOK(start_group_races)(Races *races) {
  end_phase(races);
  forget_local_memory(races);
  forget_local_writes(&races->checker);
  start_first_phase(races);
}

void HOOK(barrier)(Races *races) {
  end_phase(races);
  start_phase(races);
}

void HOOK(end_races)(Races *races) {
  end_phase(races);
  if (races->checker.watch)
    end_watch(&races->checker);
  free_chunks(races);
  free(races->pages);
  free(races->group_starts);
  free(races->events);
  free(races->frontier);
  free(races->knowledge);
}
