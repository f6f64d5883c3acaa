// Under `ncpu check`, makes a kernel's accesses for it, and keeps track of which bits have been written.
//
// A value travels with a *mask* of its bits that come from unwritten memory, and with the Origin of those. Neither
// reading nor copying such bits is a fault, since an optimizer or the copy of a struct does that too. Using them is.
// src/stages/checks/watch/taint.rs has the rules.
//
// A *slot* is private memory that holds a value and then its mask.

static const char *const USES[] = {"branches on the value", "uses the value in an address", "passes the value on to other work-items",
                                   "stores the value, or a result of it, in global memory"};
enum : u64 { BRANCHES, ADDRESSES, SHARES, STORES };

// `origin` is 0 if all bits of the value have been written.
void HOOK(use)(Races *races, Origin origin, u64 site, u64 use) {
  if (origin && races)
    report_use(&races->checker, origin, site, USES[use]);
}

INLINE u8 *written_at(const Object *object, const char *address) { return object->written + (address - object->start); }

INLINE bool all_are(const u8 *bytes, u64 size, u8 value) {
  u8 differences = 0;
#pragma clang loop unroll_count(8)
  for (u64 index = 0; index < size; index++)
    differences |= bytes[index] ^ value;
  return !differences;
}

// Whether some of the bits have not been written. If the host has changed any of those, it has written them all.
__attribute__((noinline)) static bool has_unwritten(const Object *object, const char *address, u64 size) {
  u8 *written = written_at(object, address);
  if (all_are(written, size, 0xff))
    return false;
  for (u64 index = 0; object->flags & HAS_PATTERN && index < size; index++) {
    if ((address[index] ^ PATTERN) & ~written[index] & 0xff) {
      __builtin_memset(written, 0xff, size);
      return false;
    }
  }
  return true;
}

static void note_read(const Races *races, const Object *object, const char *address, u64 size, u64 site) {
  const u8 *written = written_at(object, address);
  u64 skipped = 0;
  while (written[skipped] == 0xff)
    skipped++;
  races->checker.watch->unwritten_reads[site] = (UnwrittenRead){*object, address + skipped - object->start, size};
}

// Unwritten bits read as zero, which is the least likely to lead to further faults.
__attribute__((noinline)) static void mask_unwritten(Races *races, Object *object, const char *address, u64 size, u64 site, u8 *slot) {
  if (!has_unwritten(object, address, size))
    return;
  note_read(races, object, address, size, site);
  const u8 *written = written_at(object, address);
  for (u64 index = 0; index < size; index++) {
    slot[index] &= written[index];
    slot[size + index] = ~written[index];
  }
}

INLINE bool is_quick(u64 size) { return __builtin_constant_p(size); }

INLINE void load(Races *races, Object *object, const char *address, u64 size, u64 site, u64 may_be_speculated, u8 *slot) {
  __builtin_memset(slot + size, 0, size);
  if (!(object = admit(races, object, address, size, site, READS))) {
    __builtin_memset(slot, 0, size);
    return;
  }
  if (object->space != PRIVATE && !may_be_speculated && !(is_quick(size) && reads_quickly(races, (u64)address, size, site)))
    HOOK(read)(races, (u64)address, size, site, READS);
  __builtin_memcpy(slot, address, size);
  if (object->written && (!is_quick(size) || __builtin_memcmp(written_at(object, address), (u64[]){-1, -1}, size)))
    mask_unwritten(races, object, address, size, site, slot);
}

// A store in global memory uses the value if each of its parts of `part_size` bytes has unwritten bits. With a
// `part_size` of 0 it only copies.
__attribute__((noinline)) static void keep_mask(Races *races, Object *object, char *address, u64 size, u64 site,
                                                Origin origin, u64 part_size, const u8 *mask) {
  bool is_use = part_size && object->space == GLOBAL;
  for (u64 start = 0; is_use && start < size; start += part_size)
    is_use = !all_are(mask + start, smaller(part_size, size - start), 0);
  if (is_use)
    return report_use(&races->checker, origin, site, USES[STORES]);
  for (u64 index = 0; object->written && index < size; index++) {
    written_at(object, address)[index] = ~mask[index];
    if (object->flags & HAS_PATTERN)
      address[index] = (address[index] & ~mask[index]) | (PATTERN & mask[index]);
  }
  if (object->written && origin & FROM_LOAD)
    object->tainted_by = origin;
}

INLINE void store(Races *races, Object *object, char *address, u64 size, u64 site, Origin origin, u64 part_size, const u8 *slot) {
  if (!(object = admit(races, object, address, size, site, WRITES)))
    return;
  if (object->space != PRIVATE && !(is_quick(size) && writes_quickly(races, (u64)address, size, site, slot)))
    HOOK(write)(races, (u64)address, size, site, (const char *)slot, 0);
  __builtin_memcpy(address, slot, size);
  if (object->written)
    __builtin_memset(written_at(object, address), 0xff, size);
  if (origin && races)
    keep_mask(races, object, address, size, site, origin, part_size, slot + size);
}

#define DEFINE(suffix, bytes)                                                                                          \
  __attribute__((noinline)) void HOOK(load##suffix)(Races * races, Object * object, const char *address, u8 *slot,     \
                                                    u64 site, u64 may_be_speculated, [[maybe_unused]] u64 size) {      \
    load(races, object, address, bytes, site, may_be_speculated, slot);                                                \
  }                                                                                                                    \
  __attribute__((noinline)) void HOOK(store##suffix)(Races * races, Object * object, char *address, const u8 *slot,    \
                                                     u64 site, Origin origin, u64 part_size, [[maybe_unused]] u64 size) { \
    store(races, object, address, bytes, site, origin, part_size, slot);                                               \
  }
DEFINE(, size)
DEFINE(1, 1)
DEFINE(2, 2)
DEFINE(4, 4)
DEFINE(8, 8)
DEFINE(16, 16)
#undef DEFINE

// For an atomic, which the kernel makes itself. Gives the address, or else a slot of zeros in its place.
__attribute__((noinline)) void *HOOK(guard)(Races *races, Object *object, char *address, u8 *slot, u64 site, u64 effects, u64 size) {
  if (!(object = admit(races, object, address, size, site, effects)))
    return __builtin_memset(slot, 0, size);
  if (!object->written || !has_unwritten(object, address, size))
    return address;
  if (effects & USES_VALUE) {
    note_read(races, object, address, size, site);
    report_use(&races->checker, site | FROM_LOAD, site, "uses the value in an atomic");
  }
  for (u64 index = 0; index < size; index++)
    address[index] &= written_at(object, address)[index];
  __builtin_memset(written_at(object, address), 0xff, size);
  return address;
}

// These two come before a copy or a fill that the kernel makes itself, and give the size that it may have.
__attribute__((noinline)) u64 HOOK(copy)(Races *races, Object *target, char *to, Object *source, const char *from, u64 site, u64 size) {
  if (!size)
    return 0;
  source = admit(races, source, from, size, site, READS);
  if (!(target = admit(races, target, to, size, site, WRITES)))
    return 0;
  if (!source)
    __builtin_memset(to, 0, size);
  if (target->written && source && source->written && has_unwritten(source, from, size)) {
    __builtin_memmove(written_at(target, to), written_at(source, from), size);
    if (source->space == GLOBAL)
      target->tainted_by = site | FROM_LOAD;
  } else if (target->written) {
    __builtin_memset(written_at(target, to), 0xff, size);
  }
  return source ? size : 0;
}

__attribute__((noinline)) u64 HOOK(fill)(Races *races, Object *target, char *to, u64 mask, u64 site, u64 size) {
  if (!size || !(target = admit(races, target, to, size, site, WRITES)))
    return 0;
  if (target->written)
    __builtin_memset(written_at(target, to), ~mask, size);
  return size;
}
