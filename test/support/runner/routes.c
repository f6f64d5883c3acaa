#include "routes.h"

#include "abi.h"

#include <dlfcn.h>
#include <ncpu.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { SUBHANDLER_THREADS = 3 };

static void *symbol(const Call *call, const char *name, const char *suffix) {
  char full_name[4096];
  snprintf(full_name, sizeof full_name, "%s%s", name, suffix);
  void *address = dlsym(call->library, full_name);
  if (!address)
    fail("%s", dlerror());
  return address;
}

static ncpu_subhandler subhandler_of(const Call *call) {
  return (ncpu_subhandler)symbol(call, call->launch->kernel, ".SYCLNCPU");
}

static uint64_t volume(const uint64_t size[3]) { return size[0] * size[1] * size[2]; }

static void delinearize(uint64_t index, const uint64_t size[3], uint64_t id[3]) {
  for (int d = 0; d < 3; index /= size[d++])
    id[d] = index % size[d];
}

/* ---- One thread's slots, with local memory of its own ---- */

typedef struct {
  void *slots[MAX_ARGUMENTS];
  uint64_t local_bytes[MAX_ARGUMENTS];
  Guarded blocks[MAX_ARGUMENTS];
  size_t block_count;
} Slots;

static void slots_allocate(Slots *own, const Call *call) {
  memset(own, 0, sizeof *own);
  memcpy(own->slots, call->slots, sizeof own->slots);
  for (size_t i = 0; i < call->launch->argument_count; i++) {
    const Argument *argument = &call->launch->arguments[i];
    if (argument->kind != NCPU_ARGUMENT_LOCAL)
      continue;
    Guarded block = guarded_allocate(argument->number, SCRATCH_ALIGN, AT_END, "local argument", i);
    own->blocks[own->block_count++] = block;
    own->slots[i] = block.data;
    own->local_bytes[i] = block.size;
  }
}

static void slots_free(const Slots *own) {
  for (size_t i = 0; i < own->block_count; i++)
    guarded_free(&own->blocks[i]);
}

/* ---- The reference ---- */

static void run_reference_through(const Call *call, const char *launcher) {
  void (*launch)(void *kernel, void *const *slots, const Range *, uint32_t) = symbol(call, launcher, "");
  const char *kernel = call->launch->kernel;
  const uint32_t *sub_group_size = symbol(call, kernel, ".sub_group_size");
  Slots own;
  slots_allocate(&own, call);
  launch(symbol(call, kernel, ".reference"), own.slots, &call->launch->range, *sub_group_size);
  slots_free(&own);
}

static void run_reference(const Call *call) { run_reference_through(call, "reference_launch"); }
static void run_backwards(const Call *call) { run_reference_through(call, "reference_launch_backwards"); }

/* ---- Our runtime ---- */

static void run_whole(const Call *call);

static void run_on_runtime(const Call *call) {
  const Launch *launch = call->launch;
  /* The runtime fixes its threads for the whole process. */
  if (launch->on_one_thread) {
    run_whole(call);
    return;
  }
  ncpu_argument arguments[MAX_ARGUMENTS];
  for (size_t i = 0; i < launch->argument_count; i++) {
    const Argument *argument = &launch->arguments[i];
    arguments[i] = argument->kind == NCPU_ARGUMENT_VALUE     ? ncpu_value(call->slots[i], argument->value.size)
                   : argument->kind == NCPU_ARGUMENT_POINTER ? ncpu_pointer(call->slots[i])
                                                             : ncpu_local(argument->number);
  }
  ncpu_range range = {.dimensions = launch->range.dimensions};
  memcpy(range.global_size, launch->range.global_size, sizeof range.global_size);
  memcpy(range.global_offset, launch->range.global_offset, sizeof range.global_offset);
  if (launch->range.has_local_size)
    memcpy(range.local_size, launch->range.local_size, sizeof range.local_size);

  const ncpu_kernel *kernel;
  if (ncpu_kernel_from_subhandler(subhandler_of(call), &kernel) ||
      ncpu_launch(kernel, arguments, launch->argument_count, &range))
    fail("%s", ncpu_error_message());
}

/* ---- The bare subhandler, as upstream's adapter calls it ---- */

typedef struct {
  const Call *call;
  ncpu_subhandler subhandler;
  int calls_per_item;
  State shared;
  atomic_uint_fast64_t next_group;
} Team;

static void call_for_each_item(const Team *team, void *const *slots, State *state, const State *group) {
  for (uint64_t item = 0; item < volume(group->local_size); item++) {
    *state = *group;
    delinearize(item, state->local_size, state->local_id);
    for (int d = 0; d < 3; d++)
      state->global_id[d] = state->global_offset[d] + state->group_id[d] * state->local_size[d] + state->local_id[d];
    state->sub_group_count = volume(state->local_size);
    state->sub_group_id = item;
    state->sub_group_local_id = 0;
    state->sub_group_size = 1;
    team->subhandler(slots, state);
  }
}

static void *take_groups(void *opaque) {
  Team *team = opaque;
  Slots own;
  slots_allocate(&own, team->call);
  Guarded block = guarded_allocate(sizeof(State), _Alignof(State), AT_END, "state", 0);
  State *state = (State *)block.data;
  State group = team->shared;
  for (uint64_t index; (index = team->next_group++) < volume(group.group_count);) {
    delinearize(index, group.group_count, group.group_id);
    if (team->calls_per_item) {
      call_for_each_item(team, own.slots, state, &group);
    } else {
      *state = group;
      team->subhandler(own.slots, state);
    }
  }
  guarded_free(&block);
  slots_free(&own);
  return NULL;
}

static void run_team(const Call *call, int calls_per_item) {
  const Range *range = &call->launch->range;
  Team team = {.call = call, .subhandler = subhandler_of(call), .calls_per_item = calls_per_item};
  memset(&team.shared, POISON, sizeof team.shared);
  for (int d = 0; d < 3; d++) {
    team.shared.global_size[d] = range->global_size[d];
    team.shared.local_size[d] = range->local_size[d];
    team.shared.group_count[d] = range->global_size[d] / range->local_size[d];
    team.shared.global_offset[d] = range->global_offset[d];
  }
  pthread_t others[SUBHANDLER_THREADS - 1];
  int other_count = call->launch->on_one_thread ? 0 : SUBHANDLER_THREADS - 1;
  for (int i = 0; i < other_count; i++)
    if (pthread_create(&others[i], NULL, take_groups, &team))
      fail("cannot start a thread");
  take_groups(&team);
  for (int i = 0; i < other_count; i++)
    pthread_join(others[i], NULL);
}

static void run_each_group(const Call *call) { run_team(call, 0); }
static void run_each_item(const Call *call) { run_team(call, 1); }

/* ---- The descriptor's entry, with streaming stores forced ---- */

static const Descriptor *descriptor_of(const Call *call) {
  const char *subhandler = (const char *)subhandler_of(call);
  Prefix prefix;
  memcpy(&prefix, subhandler - sizeof prefix, sizeof prefix);
  if (memcmp(prefix.magic, PREFIX_MAGIC, sizeof prefix.magic))
    fail("the subhandler has no descriptor");
  return (const Descriptor *)(subhandler + prefix.descriptor_offset);
}

/* Cuts each dimension after `sevenths` of its groups, which gives up to eight boxes. For linear order it cuts
 * only the last dimension that has several groups. */
static void run_boxes(const Call *call, uint64_t sevenths) {
  const Range *range = &call->launch->range;
  const Descriptor *descriptor = descriptor_of(call);
  Slots own;
  slots_allocate(&own, call);
  EntryLaunch launch = {.local_argument_bytes = own.local_bytes, .work_dim = range->dimensions};
  launch.variables = descriptor->addresses;
  launch.version = 1;
  for (int d = 0; d < 3; d++) {
    launch.global_size[d] = range->global_size[d];
    launch.local_size[d] = range->local_size[d];
    launch.group_count[d] = range->global_size[d] / range->local_size[d];
    launch.global_offset[d] = range->global_offset[d];
  }
  uint64_t items = (volume(range->local_size) + SCRATCH_ITEM_MULTIPLE - 1) & -SCRATCH_ITEM_MULTIPLE;
  uint64_t scratch_bytes = descriptor->scratch_fixed + items * descriptor->scratch_per_item;
  Guarded scratch = guarded_allocate(scratch_bytes, SCRATCH_ALIGN, AT_END, "scratch", 0);

  int last = launch.group_count[2] > 1 ? 2 : launch.group_count[1] > 1;
  for (int box = 0; box < 8; box++) {
    GroupRange groups;
    int is_empty = 0;
    for (int d = 0; d < 3; d++) {
      uint64_t cut = call->launch->in_linear_order && d != last ? 0 : launch.group_count[d] * sevenths / 7;
      int is_upper = box >> d & 1;
      groups.first[d] = is_upper ? cut : 0;
      groups.end[d] = is_upper ? launch.group_count[d] : cut;
      is_empty |= groups.first[d] == groups.end[d];
    }
    /* Each box asks for another version. A number that is too large leaves the choice to the entry. */
    launch.version = sevenths ? (launch.version + !is_empty) % 6 : 0;
    if (!is_empty)
      descriptor->entry(own.slots, &launch, &groups, scratch.data);
  }
  guarded_free(&scratch);
  slots_free(&own);
}

static void run_whole(const Call *call) { run_boxes(call, 0); }
static void run_pieces(const Call *call) { run_boxes(call, 3); }

const Route *find_route(const char *name) {
  static const Route routes[] = {
      {"reference", run_reference, AT_END, 0},     {"runtime", run_on_runtime, AT_END, 1},
      {"subhandler", run_each_group, AT_START, 0}, {"per-item", run_each_item, AT_END, 0},
      {"whole", run_whole, AT_START, 0},           {"pieces", run_pieces, AT_END, 1},
      {"reference-backwards", run_backwards, AT_END, 0},
  };
  for (size_t i = 0; i < sizeof routes / sizeof *routes; i++)
    if (!strcmp(routes[i].name, name))
      return &routes[i];
  fail("no route is named %s", name);
}
