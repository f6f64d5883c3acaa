// The state of the checks during one call of a range entry.

typedef __UINT32_TYPE__ u32;
typedef __UINT64_TYPE__ u64;

#define HOOK(name) __ncpu_check_##name
#define INLINE static inline __attribute__((always_inline))
#define RARE static __attribute__((noinline, cold))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)

[[noreturn]] void abort(void);
int dprintf(int descriptor, const char *format, ...);
int snprintf(char *text, u64 room, const char *format, ...);
void *calloc(u64 count, u64 size);
void *realloc(void *block, u64 size);
int posix_memalign(void **block, u64 alignment, u64 size);
void free(void *block);
int memcmp(const void *one, const void *other, u64 size);
int strcmp(const char *one, const char *other);
int getpagesize(void);
int msync(void *address, u64 size, int flags);
void *mmap(void *address, u64 size, int protection, int flags, int descriptor, long offset);
int munmap(void *address, u64 size);
int madvise(void *address, u64 size, int advice);

INLINE u64 smaller(u64 one, u64 other) { return one < other ? one : other; }
INLINE u64 larger(u64 one, u64 other) { return one > other ? one : other; }

#include "watch.h"

// What an access or a fence does. src/model/hooks.rs explains them.
enum : u64 { READS = 1, WRITES = 2, ACQUIRES = 4, RELEASES = 8, STAYS_IN_GROUP = 16, USES_VALUE = 32 };

// These two are ncpu_abi's.
typedef struct {
  u64 global_size[3], local_size[3], group_count[3], global_offset[3];
  const u64 *local_argument_bytes;
} Launch;

typedef struct {
  u64 first[3], end[3];
} GroupRange;

// An argument or a local variable of the kernel. src/stages/entries/checks.rs writes these.
typedef struct {
  const char *name;
  enum : u64 { VALUE, POINTER, LOCAL_ARGUMENT, LOCAL_VARIABLE } kind;
  u64 size, alignment;
} Memory;

// A local argument or variable, in a block of its own.
typedef struct {
  const char *name;
  char *start;
  u64 size;
  // The unused bytes on each side, in which an access is out of bounds.
  u64 margin;
  // Whether code that is not checked may have written it.
  bool has_escaped;
  // These two are for `ncpu check`.
  Object object;
  u8 *written;
} Local;

// A moment in the run of one work-item. From the top, its bits are:
//
//   serial   counts the groups, barriers and releases so far
//   lane     the work-item's linear local id
//   0        room for the rest of a Record
//
// One thread runs all work-items, so serials follow the order of execution.
typedef u64 Time;

// An access: its Time, the bit STALE, and the number of its place in the source. 0 is no access.
typedef u64 Record;
enum : u64 { SITE_MASK = (1 << 20) - 1, STALE = 1 << 20, LANE_SHIFT = 21 };

typedef struct {
  // The work-item that is running.
  Time now;
  u64 lane_mask;
  // The number of the running group within the box.
  u64 group;

  const char *kernel;
  const char *const *positions;
  const Launch *launch;
  const GroupRange *box;
  const Memory *memories;
  // The address of each of those.
  void **slots;
  u64 memory_count, local_count;
  Local *locals;
  // Null unless the kernel is compiled for `ncpu check`.
  Watch *watch;
} Checker;

INLINE u64 lane_of(const Checker *checker, Time time) { return (time & checker->lane_mask) >> LANE_SHIFT; }
INLINE Time serial_of(const Checker *checker, Time time) { return time & ~(checker->lane_mask | STALE | SITE_MASK); }

// An event in the graph of releases.c, by its index. 0 is none.
typedef u32 Event;

typedef struct {
  // What happened before it.
  Event parents[2];
  u32 mark;
  bool is_release;
  // When it happened, and the fields of Races at that moment.
  Time time, phase_start, last_meeting;
} EventData;

enum { IN_GROUP, ON_DEVICE, SCOPE_COUNT };

// What atomics and fences have told one work-item.
typedef struct {
  // What happened before its next access.
  Event acquired;
  // What its relaxed reads have seen, and its next fence will acquire.
  Event seen;
  // What its relaxed writes publish, because a fence has released it.
  Event fenced[SCOPE_COUNT];
} Knowledge;

enum { PAGE_BITS = 12, PAGE_BYTES = 1 << PAGE_BITS, CACHED_PAGES = 4096, MAX_SUB_GROUP = 64 };

// What is kept for each cell of a page. shadow.c defines these terms, and races.c explains the planes.
typedef enum {
  WRITE, READ,
  LAST_READ, REPEAT,
  ATOMIC_WRITE, LAST_ATOMIC_WRITE, ATOMIC_READ, LAST_ATOMIC_READ, PUBLISHED,
  PLANE_COUNT
} Plane;

typedef struct Page {
  // A plane is null until it has a record.
  Record *planes[PLANE_COUNT];
  u64 address;
  // The logarithm of a cell's size.
  u64 cell_bits;
  Local *local;
  struct Page *next_local;
} Page;

// A page, in the form that the common accesses need.
typedef struct {
  // The key of the accesses that need only these two planes, or 0.
  u64 read_key, write_key;
  Record *writes, *reads;
  Page *page;
  bool is_local;
} CachedPage;

typedef struct Chunk {
  struct Chunk *previous;
  u64 size;
} Chunk;

// The state of a checker that also looks for races.
typedef struct {
  // It comes first, so that the hooks reach both through one pointer.
  Checker checker;

  // barriers.c
  Time group_start, phase_start;
  // When all of the running sub-group last met, and when any part of it did.
  Time full_meeting, last_meeting;
  u64 sub_group_mask, sub_group_size, group_size;
  // Whether the lanes of a sub-group may take turns between two meetings of all.
  bool interleaves_lanes;
  Time *group_starts;
  u64 group_room;

  // releases.c
  EventData *events;
  u64 event_count, event_room;
  // The number of events that have been dropped, and the Time of the last.
  u64 dropped;
  Time horizon;
  Event first_of_group;
  Knowledge *knowledge;
  Event root, *frontier;
  u64 frontier_count, frontier_room;
  u32 mark;
  bool has_reached_dropped;

  // arena.c
  Chunk *chunk;
  u64 chunk_used;

  // shadow.c
  Page **pages, *local_pages;
  u64 page_count, page_room;
  u64 stack_top, scratch, scratch_bytes;

  // races.c
  bool reports_same_values, has_read_unwritten;

  CachedPage cache[CACHED_PAGES];
  // For each lane of the running sub-group, the Time before which it has met each other lane.
  Time meetings[MAX_SUB_GROUP][MAX_SUB_GROUP];
  // Stands for a plane that is null.
  Record blank[PAGE_BYTES];
} Races;
