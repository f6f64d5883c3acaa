// Gives each local argument and variable a block of its own, so that an overrun cannot land in a neighbour.

enum : u64 { MAX_MARGIN = 1 << 20, UNKNOWN_SIZE = ~0ul };

// For the helpers that are not inlined. It is null in a kernel that is not checked.
static _Thread_local Checker *current;

Checker *HOOK(current)(void) { return current; }

// AddressSanitizer has margins of its own, which ours would hide.
static void place_local(Checker *checker, u64 index, u64 size, bool has_margins) {
  const Memory *memory = &checker->memories[index];
  u64 alignment = larger(memory->alignment, has_margins ? PAGE_BYTES : 1);
  u64 margin = has_margins ? (smaller(size, MAX_MARGIN) + alignment) & -alignment : 0;
  void *block = nullptr;
  posix_memalign(&block, alignment, larger(size + 2 * margin, 1));
  char *start = (char *)allocated(checker->kernel, block) + margin;
  checker->locals[checker->local_count++] = (Local){memory->name, start, size, .margin = margin};
  checker->slots[index] = start;
}

// `table` gets the checker's address, and then a slot for each of `memories`. The kernel takes its arguments and
// its local variables from there.
void HOOK(begin)(void **table, const char *kernel, const char *const *positions, const Memory *memories,
                 u64 memory_count, void *const *arguments, const Launch *launch, const GroupRange *box, u64 has_margins,
                 u64 checks_races) {
  Checker *checker = allocated(kernel, calloc(1, checks_races ? sizeof(Races) : sizeof(Checker)));
  u64 items = launch->local_size[0] * launch->local_size[1] * launch->local_size[2], lanes = 1;
  while (lanes < items)
    lanes *= 2;
  *checker = (Checker){
      .lane_mask = (lanes - 1) << LANE_SHIFT,
      .group = -1,
      .kernel = kernel,
      .positions = positions,
      .launch = launch,
      .box = box,
      .memories = memories,
      .slots = table + 1,
      .memory_count = memory_count,
      .locals = allocated(kernel, calloc(memory_count + 1, sizeof(Local))),
  };
  for (u64 index = 0; index < memory_count; index++) {
    const u64 *sizes = launch->local_argument_bytes;
    if (memories[index].kind == LOCAL_VARIABLE)
      place_local(checker, index, memories[index].size, has_margins);
    else if (memories[index].kind == LOCAL_ARGUMENT && sizes && sizes[index] != UNKNOWN_SIZE)
      place_local(checker, index, sizes[index], has_margins);
    else
      checker->slots[index] = arguments[index];
  }
  *table = current = checker;
}

void HOOK(end)(Checker *checker) {
  for (Local *local = checker->locals; local < checker->locals + checker->local_count; local++)
    free(local->start - local->margin);
  free(checker->locals);
  free(checker);
  current = nullptr;
}

void HOOK(start_group)(Checker *checker) { checker->group++; }

void HOOK(run_item)(Checker *checker, u64 lane) {
  checker->now = (checker->now & ~checker->lane_mask) | lane << LANE_SHIFT;
}

// The local object that holds the address, or has it in a margin.
static Local *local_near(const Checker *checker, const char *address) {
  for (Local *local = checker->locals; local < checker->locals + checker->local_count; local++)
    if ((u64)address - (u64)(local->start - local->margin) < local->size + 2 * local->margin)
      return local;
  return nullptr;
}

static void require_within(const Checker *checker, const Local *local, const char *address, u64 size, u64 site) {
  u64 offset = (u64)address - (u64)local->start;
  if (offset > local->size || size > local->size - offset) {
    report(checker, site, "", "accesses local memory out of bounds");
    abort();
  }
}

// For an access through a pointer whose origin the compiler cannot trace.
__attribute__((noinline)) void HOOK(bounds)(const Checker *checker, const char *address, u64 size, u64 site) {
  const Local *local = checker && size ? local_near(checker, address) : nullptr;
  if (local)
    require_within(checker, local, address, size, site);
}
