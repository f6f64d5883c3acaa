// What `ncpu check` adds to the race detector. runtime/src/watch/monitor.rs has the same layouts.

typedef __INT64_TYPE__ i64;
typedef unsigned char u8;

typedef enum : u64 { GLOBAL, LOCAL, PRIVATE } Space;
enum : u64 {
  READ_ONLY = 1,
  FREED = 2,
  // The host could write it without telling anyone. A byte that nothing has written therefore holds PATTERN.
  HAS_PATTERN = 4,
};
enum : u8 { PATTERN = 0xa5 };

// What a pointer may reach: a buffer, an allocation, a variable or a local argument.
typedef struct {
  char *start;
  u64 size;
  // A set bit for each bit that has been written. Null if all count as written.
  u8 *written;
  const char *name;
  Space space;
  u64 flags;
  // The argument that leads to it, or -1.
  i64 argument;
  // The Origin of the last unwritten value that was stored in it, or 0.
  u64 tainted_by;
} Object;

// Where an unwritten value came from: a site, and one of these bits.
typedef u64 Origin;
enum : Origin { FROM_LOAD = 1 << 20, FROM_VARIABLE = 1 << 21 };

typedef enum : u64 { OUT_OF_BOUNDS, USE_AFTER_FREE, WRITE_TO_READ_ONLY, UNWRITTEN, DATA_RACE, DIVERGENT_BARRIER } FaultKind;

typedef struct {
  FaultKind kind;
  // Each is three strings, one after another: `file:line`, the folder of that file, and the line's text.
  const char *position, *other_position;
  u64 item[3];
  // What the work-item does, as the rest of a sentence.
  const char *deed;
  // "reads", "writes" or empty.
  const char *verb;
  // Null if the fault concerns no memory that is known.
  const char *memory;
  i64 argument, offset;
  u64 memory_size, access_size;
} Fault;

// The runtime's functions. Objects that they give last until the range entry returns.
typedef struct {
  void (*begin)(void);
  // The buffer that was set as an argument, or else the allocation that the argument points into, or null.
  Object *(*argument)(u64 index);
  // The allocation that holds the address or has it in a margin, or null.
  Object *(*find)(const char *address);
  // The argument that holds the address, or -1.
  i64 (*holder)(const char *address);
  void (*report)(const Fault *fault);
} Monitor;

// The latest read of unwritten memory at one site.
typedef struct {
  Object object;
  i64 offset;
  u64 size;
} UnwrittenRead;

enum { CACHED_OBJECTS = 256, KNOWN_PAGES = 256 };

typedef struct {
  // One for each of the checker's memories.
  Object **arguments;
  Object *latest, *cached[CACHED_OBJECTS];
  // Pages that are in no allocation, but are mapped.
  u64 known_pages[KNOWN_PAGES];
  // These stand for memory of which nothing is known but its space.
  Object some_global, some_private;
  UnwrittenRead *unwritten_reads;
  u64 site_count;
  // A set of the faults that have been reported.
  u64 *reported, reported_count, reported_room;
} Watch;
