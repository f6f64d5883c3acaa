// Under `ncpu check`, finds the object that a pointer may reach, and says whether an access stays within it.
//
// The compiler traces each pointer to its *base*: an argument, a variable, or a pointer that was loaded. It asks for
// the object of that base, so an access that jumps into another allocation is caught too.

enum { ASYNCHRONOUS = 1 };

INLINE bool holds(const Object *object, const char *address) { return (u64)address - (u64)object->start < object->size; }

// Names one of the runtime's objects when it is first seen.
static Object *named(Races *races, Object *object) {
  if (!object || object->name)
    return object;
  const Checker *checker = &races->checker;
  const Memory *memory = object->argument < 0 ? nullptr : &checker->memories[object->argument];
  object->name = memory ? memory->name : "an allocation that is no argument";
  if (memory && (memory->kind == VALUE || checker->slots[object->argument] != object->start)) {
    char *name = take(races, TEXT_ROOM);
    snprintf(name, TEXT_ROOM, "the allocation that %s points into", memory->name);
    object->name = name;
  }
  return object;
}

// Null if the address is in no allocation, or if the kernel is called from one that is not checked.
__attribute__((noinline)) Object *HOOK(find)(Races *races, const char *address) {
  Watch *watch = races ? races->checker.watch : nullptr;
  if (!watch || overlaps_private(races, (u64)address, 1))
    return nullptr;
  Object **cached = &watch->cached[((u64)address >> 8) % CACHED_OBJECTS];
  if (*cached && holds(*cached, address))
    return *cached;
  if (watch->latest && holds(watch->latest, address))
    return *cached = watch->latest;
  Local *local = local_near(&races->checker, address);
  return *cached = watch->latest = local ? &local->object : named(races, HOOK(monitor)->find(address));
}

Object *HOOK(argument)(Races *races, u64 index) { return races->checker.watch->arguments[index]; }

// For a variable. If it `is_tracked`, its bits of `written` follow the object.
__attribute__((noinline)) void HOOK(declare)(Object *object, char *start, u64 size, const char *name, Space space,
                                             u64 flags, u64 is_tracked) {
  *object = (Object){start, size, is_tracked ? (u8 *)(object + 1) : nullptr, name, space, flags, .argument = -1};
  if (is_tracked)
    __builtin_memset(object->written, 0xff, size);
}

static bool is_mapped(Watch *watch, u64 page) {
  u64 *known = &watch->known_pages[(page >> PAGE_BITS) % KNOWN_PAGES];
  // The system's pages may be larger than ours, and then it refuses an address within one.
  if (page && *known != page && !msync((void *)(page & -(u64)getpagesize()), 1, ASYNCHRONOUS))
    *known = page;
  return page && *known == page;
}

// For an access whose base has no object. Null if nothing is mapped there.
__attribute__((noinline)) static Object *object_at(Races *races, const char *address, u64 size) {
  Watch *watch = races->checker.watch;
  if (overlaps_private(races, (u64)address, 1))
    return &watch->some_private;
  u64 first = page_start((u64)address), last = page_start((u64)address + size - 1);
  Object *object = first && watch->known_pages[(first >> PAGE_BITS) % KNOWN_PAGES] == first ? nullptr : HOOK(find)(races, address);
  return object ?: is_mapped(watch, first) && is_mapped(watch, last) ? &watch->some_global : nullptr;
}

// The object in which an access lies, or null after a report. `size` is not 0.
INLINE Object *admit(Races *races, Object *object, const char *address, u64 size, u64 site, u64 effects) {
  static Object unchecked = {.size = -1, .space = PRIVATE};
  if (!races)
    return &unchecked;
  if (object || (object = object_at(races, address, size))) {
    u64 offset = (u64)address - (u64)object->start, forbidding = effects & WRITES ? FREED | READ_ONLY : FREED;
    if (LIKELY(offset < object->size && size <= object->size - offset && !(object->flags & forbidding)))
      return object;
  }
  report_refusal(&races->checker, object, address, size, site, effects & WRITES ?: READS);
  return nullptr;
}

static void forget_local_writes(const Checker *checker) {
  for (Local *local = checker->locals; local < checker->locals + checker->local_count; local++)
    if (local->object.written)
      __builtin_memset(local->object.written, 0, local->size);
}

// Follows HOOK(begin_races).
void HOOK(begin_watch)(Races *races) {
  Checker *checker = &races->checker;
  if (!HOOK(monitor))
    give_up(checker->kernel, "it was compiled for 'ncpu check', which is not running");
  HOOK(monitor)->begin();
  Watch *watch = checker->watch = allocated(checker->kernel, calloc(1, sizeof(Watch)));
  watch->some_global = (Object){.size = -1, .name = "global memory", .space = GLOBAL, .argument = -1};
  watch->some_private = (Object){.size = -1, .name = "private memory", .space = PRIVATE, .argument = -1};
  while (checker->positions[watch->site_count])
    watch->site_count++;
  watch->unwritten_reads = allocated(checker->kernel, calloc(watch->site_count, sizeof(UnwrittenRead)));
  watch->arguments = allocated(checker->kernel, calloc(checker->memory_count + 1, sizeof(Object *)));
  for (u64 index = 0; index < checker->memory_count; index++) {
    const Memory *memory = &checker->memories[index];
    Local *local = memory->kind < LOCAL_ARGUMENT ? nullptr : local_near(checker, checker->slots[index]);
    if (memory->kind == POINTER) {
      watch->arguments[index] = named(races, HOOK(monitor)->argument(index));
    } else if (local) {
      char *name = take(races, TEXT_ROOM);
      snprintf(name, TEXT_ROOM, "local %s", memory->name);
      local->written = allocated(checker->kernel, calloc(local->size + 1, 1));
      local->object = (Object){local->start, local->size, local->written, name, LOCAL,
                               .argument = memory->kind == LOCAL_ARGUMENT ? (i64)index : -1};
      watch->arguments[index] = &local->object;
    }
  }
}

static void end_watch(const Checker *checker) {
  for (Local *local = checker->locals; local < checker->locals + checker->local_count; local++)
    free(local->written);
  free(checker->watch->arguments);
  free(checker->watch->unwritten_reads);
  free(checker->watch->reported);
  free(checker->watch);
}
