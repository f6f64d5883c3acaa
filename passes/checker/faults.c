// Under `ncpu check`, hands each fault to the runtime once, and lets the kernel go on.

// The runtime sets this when it loads the kernel's library.
const Monitor *HOOK(monitor);

static u64 *place_in_set(u64 *set, u64 room, u64 key) {
  u64 index = key * 0x9e3779b97f4a7c15 >> 32;
  while (set[index & (room - 1)] && set[index & (room - 1)] != key)
    index++;
  return &set[index & (room - 1)];
}

// Whether this launch has yet to report such a fault. `first` and `second` are below 2^24.
static bool is_new(const Checker *checker, FaultKind kind, u64 first, u64 second) {
  Watch *watch = checker->watch;
  if (2 * watch->reported_count >= watch->reported_room) {
    u64 room = larger(2 * watch->reported_room, 64), *set = allocated(checker->kernel, calloc(room, sizeof(u64)));
    for (u64 index = 0; index < watch->reported_room; index++)
      if (watch->reported[index])
        *place_in_set(set, room, watch->reported[index]) = watch->reported[index];
    free(watch->reported);
    watch->reported = set;
    watch->reported_room = room;
  }
  u64 key = (kind + 1) << 48 | first << 24 | second, *place = place_in_set(watch->reported, watch->reported_room, key);
  if (*place)
    return false;
  *place = key;
  watch->reported_count++;
  return true;
}

// Completes a fault of the running work-item, or of the one that `time` names, and reports it. `object` may be null.
RARE void send(const Checker *checker, Time time, Fault *fault, const Object *object) {
  find_work_item(checker, fault->item, checker->group, time);
  fault->argument = object ? object->argument : -1;
  fault->memory = object ? object->name : nullptr;
  fault->memory_size = object ? object->size : 0;
  HOOK(monitor)->report(fault);
}

static const char *verb_of(u64 effects) { return effects & WRITES ? "writes" : "reads"; }
static const char *bytes_word(u64 count) { return count == 1 ? "byte" : "bytes"; }

// For an access that is left out. With no `object`, nothing is mapped at the address.
RARE void report_refusal(const Checker *checker, const Object *object, const char *address, u64 size, u64 site, u64 effects) {
  i64 offset = object ? (i64)((u64)address - (u64)object->start) : 0;
  bool is_inside = object && (u64)offset <= object->size && size <= object->size - offset;
  FaultKind kind = object && object->flags & FREED ? USE_AFTER_FREE : is_inside ? WRITE_TO_READ_ONLY : OUT_OF_BOUNDS;
  if (!is_new(checker, kind, site, effects))
    return;
  char deed[2 * TEXT_ROOM];
  u64 used = snprintf(deed, TEXT_ROOM, "%s %lu %s at ", verb_of(effects), size, bytes_word(size));
  if (!object)
    snprintf(deed + used, TEXT_ROOM, "address 0x%lx, where there is no memory", (u64)address);
  else
    used += snprintf(deed + used, TEXT_ROOM, "byte %ld of %.300s, which ", offset, object->name);
  if (kind == USE_AFTER_FREE) {
    snprintf(deed + used, TEXT_ROOM, "has been freed");
  } else if (kind == WRITE_TO_READ_ONLY) {
    snprintf(deed + used, TEXT_ROOM, "is read-only");
  } else if (object) {
    u64 beyond = offset < 0 ? -(u64)offset : offset + size - object->size;
    snprintf(deed + used, TEXT_ROOM, "has %lu %s: it %s %lu %s %s", object->size, bytes_word(object->size),
             offset < 0 ? "starts" : "ends", beyond, bytes_word(beyond), offset < 0 ? "too early" : "too late");
  }
  Fault fault = {kind, position_of(checker, site), .deed = deed, .verb = verb_of(effects), .offset = offset, .access_size = size};
  send(checker, checker->now, &fault, object);
}

// `use` is what the work-item does with the value, at `site`.
RARE void report_use(const Checker *checker, Origin origin, u64 site, const char *use) {
  if (!is_new(checker, UNWRITTEN, origin, origin & FROM_LOAD ? 0 : site))
    return;
  char deed[4 * TEXT_ROOM];
  const char *source = position_of(checker, origin), *position = position_of(checker, site);
  if (!(origin & FROM_LOAD)) {
    snprintf(deed, sizeof deed, "takes a value from a private variable%s%.300s%s that nothing has written, and %s",
             *source ? " (declared at " : "", source, *source ? ")" : "", use);
    return send(checker, checker->now, &(Fault){UNWRITTEN, position, source, .deed = deed, .verb = "reads"}, nullptr);
  }
  const UnwrittenRead *read = &checker->watch->unwritten_reads[origin & SITE_MASK];
  const char *earlier = position_of(checker, read->object.tainted_by);
  Text doubt = "";
  if (read->object.tainted_by)
    snprintf(doubt, TEXT_ROOM, " or which holds an unwritten value%s%.300s", *earlier ? " from " : "", earlier);
  bool is_elsewhere = *position && position != source;
  snprintf(deed, sizeof deed, "reads byte %ld of %.300s, which nothing has written%s, and %s%s%.300s", read->offset,
           read->object.name, doubt, use, is_elsewhere ? " at " : "", is_elsewhere ? position : "");
  Fault fault = {UNWRITTEN, source, position, .deed = deed, .verb = "reads", .offset = read->offset, .access_size = read->size};
  send(checker, checker->now, &fault, &read->object);
}

// For a barrier that the work-item with this linear id does not reach. `position` is only `file:line`.
void HOOK(absent)(const Checker *checker, u64 lane, const char *position) {
  u64 site = checker->watch->site_count - 1;
  while (site && strcmp(checker->positions[site], position))
    site--;
  const char *deed = "does not reach a barrier that others of its group wait at";
  if (is_new(checker, DIVERGENT_BARRIER, site, 0))
    send(checker, lane << LANE_SHIFT, &(Fault){DIVERGENT_BARRIER, position_of(checker, site), .deed = deed, .verb = ""}, nullptr);
}
