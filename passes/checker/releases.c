// The order that atomics and fences make.
//
// A vector clock for each of a million work-items would not fit. So this keeps a graph of *events*, in the order
// in which they happen. An event is a release, or only joins two earlier ones. Each work-item knows one event,
// and each atomic location publishes one. An access happened before the running work-item's if that knows,
// through any path, a release that barriers or program order put after the access.
//
// The graph is searched only for a pair of accesses that barriers do not order. A search goes back no further
// than it must, and its marks serve the next search if that starts from a descendant of its root. So a chain of
// locks costs the same for each link.
//
// Only the latest events are kept. Whoever knows one that was dropped is taken to know all that happened before
// the last of those, which can hide a race but not invent one.

enum : u64 { KEPT_EVENTS = 1 << 18 };

INLINE EventData *data_of(const Races *races, Event event) { return &races->events[event - 1 - races->dropped]; }

// Starts a new serial, so that what has happened can be told from what will.
static Time advance(Races *races) {
  Checker *checker = &races->checker;
  if (__builtin_add_overflow(checker->now, checker->lane_mask + (1ul << LANE_SHIFT), &checker->now))
    give_up(checker->kernel, "the launch has too many barriers");
  return serial_of(checker, checker->now);
}

static Knowledge *own_knowledge(Races *races) { return &races->knowledge[lane_of(&races->checker, races->checker.now)]; }

static Event add_event(Races *races, Event first, Event second, bool is_release) {
  if (races->event_count == (Event)-1)
    give_up(races->checker.kernel, "the launch has too many atomics that release");
  if (races->event_count - races->dropped == 2 * KEPT_EVENTS) {
    races->horizon = races->events[KEPT_EVENTS - 1].time;
    races->dropped += KEPT_EVENTS;
    __builtin_memcpy(races->events, races->events + KEPT_EVENTS, KEPT_EVENTS * sizeof(EventData));
    races->root = 0;
  }
  u64 index = races->event_count++ - races->dropped;
  races->events = with_room(races, races->events, &races->event_room, index, sizeof(EventData));
  races->events[index] =
      (EventData){{first, second}, 0, is_release, races->checker.now, races->phase_start, races->last_meeting};
  return races->event_count;
}

static Event join(Races *races, Event one, Event other) {
  Event earlier = smaller(one, other), later = larger(one, other);
  if (!earlier || earlier == later || later <= races->dropped)
    return later;
  const Event *parents = data_of(races, later)->parents;
  return parents[0] == earlier || parents[1] == earlier ? later : add_event(races, earlier, later, false);
}

// An event for all that the running work-item has done or knows, and for `also`.
static Event release(Races *races, Event also) {
  Event event = add_event(races, own_knowledge(races)->acquired, also, true);
  advance(races);
  return event;
}

// `frontier` is a heap of the marked events whose parents may not be marked yet. The latest is first.
static void reach(Races *races, Event event) {
  races->has_reached_dropped |= event && event <= races->dropped;
  if (event <= races->dropped || data_of(races, event)->mark == races->mark)
    return;
  data_of(races, event)->mark = races->mark;
  u64 at = races->frontier_count++;
  Event *heap = races->frontier = with_room(races, races->frontier, &races->frontier_room, at, sizeof(Event));
  for (; at && heap[(at - 1) / 2] < event; at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = event;
}

static Event take_latest(Races *races) {
  Event *heap = races->frontier, latest = heap[0], moved = heap[--races->frontier_count];
  u64 at = 0;
  for (u64 child; (child = 2 * at + 1) < races->frontier_count; at = child) {
    child += child + 1 < races->frontier_count && heap[child + 1] > heap[child];
    if (heap[child] < moved)
      break;
    heap[at] = heap[child];
  }
  heap[at] = moved;
  return latest;
}

// Marks the parents of the latest event of the frontier, and gives them.
static const Event *step_back(Races *races) {
  const Event *parents = data_of(races, take_latest(races))->parents;
  reach(races, parents[0]);
  reach(races, parents[1]);
  return parents;
}

static void set_root(Races *races, Event root) {
  Event old = races->root;
  races->root = root;
  if (root == old)
    return;
  if (old > races->dropped && root > old) {
    reach(races, root);
    while (races->frontier_count && races->frontier[0] > old) {
      const Event *parents = step_back(races);
      if (parents[0] == old || parents[1] == old)
        return;
    }
  }
  races->mark++;
  races->frontier_count = 0;
  races->has_reached_dropped = false;
  reach(races, root);
}

// The first of the kept events that may be later than the record.
static u64 first_event_after(const Races *races, Record record) {
  u64 low = races->dropped + 1, high = races->event_count + 1;
  while (low < high) {
    u64 middle = low + (high - low) / 2;
    if (data_of(races, middle)->time < serial_of(&races->checker, record))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// Whether the event is a marked release that barriers or program order put after the record.
static bool covers(const Races *races, Event event, Record record, Time group_end) {
  const EventData *data = event > races->dropped ? data_of(races, event) : nullptr;
  if (!data || !data->is_release || data->mark != races->mark)
    return false;
  u64 difference = data->time ^ record;
  return data->time >= serial_of(&races->checker, record) && data->time < group_end &&
         (record < data->phase_start || !(difference & races->checker.lane_mask) ||
          (record < data->last_meeting && !(difference & races->sub_group_mask)));
}

// `group_end` is the Time at which the record's group ended.
static bool is_acquired(Races *races, Record record, Time group_end) {
  Event root = own_knowledge(races)->acquired;
  u64 first = first_event_after(races, record);
  bool is_old = races->dropped && serial_of(&races->checker, record) <= races->horizon;
  if (root < first)
    return root && is_old;
  set_root(races, root);
  for (Event event = first; event <= root && data_of(races, event)->time < group_end; event++)
    if (covers(races, event, record, group_end))
      return true;
  while (!(is_old && races->has_reached_dropped)) {
    if (!races->frontier_count || races->frontier[0] < first)
      return false;
    const Event *parents = step_back(races);
    if (covers(races, parents[0], record, group_end) || covers(races, parents[1], record, group_end))
      return true;
  }
  return true;
}

// What an atomic or a fence does. src/model/hooks.rs has the same bits.

void HOOK(fence)(Races *races, u64 effects) {
  if (!races)
    return;
  Knowledge *own = own_knowledge(races);
  if (effects & ACQUIRES)
    own->acquired = join(races, own->acquired, own->seen);
  if (effects & RELEASES)
    own->fenced[effects & STAYS_IN_GROUP ? IN_GROUP : ON_DEVICE] = release(races, 0);
}

// A location publishes an event for each scope, in the halves of one word.
static Event published_in(const Races *races, u64 published, int scope) {
  Event event = published >> 32 * scope;
  return scope == IN_GROUP && event < races->first_of_group ? 0 : event;
}

static void observe(Races *races, u64 published, u64 effects) {
  Knowledge *own = own_knowledge(races);
  Event *target = effects & ACQUIRES ? &own->acquired : &own->seen;
  for (int scope = 0; scope < SCOPE_COUNT; scope++)
    *target = join(races, *target, published_in(races, published, scope));
}

// What a location publishes after a write. An update keeps what earlier writes published, and a store does not.
static u64 publish(Races *races, u64 before, u64 effects) {
  const Knowledge *own = own_knowledge(races);
  int own_scope = effects & STAYS_IN_GROUP ? IN_GROUP : ON_DEVICE;
  Event events[SCOPE_COUNT];
  for (int scope = 0; scope < SCOPE_COUNT; scope++)
    events[scope] = join(races, effects & READS ? published_in(races, before, scope) : 0, own->fenced[scope]);
  if (effects & RELEASES)
    events[own_scope] = release(races, events[own_scope]);
  return (u64)events[ON_DEVICE] << 32 | events[IN_GROUP];
}

// Lets work-items that meet know all that any of them knew. Each bit of `members` stands for the lanes whose
// distance from `first` has that remainder by 64.
static void share_knowledge(Races *races, u64 first, u64 count, u64 members) {
  if (!races->event_count)
    return;
  Knowledge all = {}, *lanes = races->knowledge + first;
  for (u64 lane = 0; lane < count; lane++) {
    if (members >> lane % 64 & 1) {
      all.acquired = join(races, all.acquired, join(races, lanes[lane].acquired, lanes[lane].seen));
      for (int scope = 0; scope < SCOPE_COUNT; scope++)
        all.fenced[scope] = join(races, all.fenced[scope], lanes[lane].fenced[scope]);
    }
  }
  for (u64 lane = 0; lane < count; lane++)
    if (members >> lane % 64 & 1)
      lanes[lane] = all;
}
