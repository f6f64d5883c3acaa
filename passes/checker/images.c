// Under `ncpu check`, finds the coordinates that lie outside an image. The built-ins themselves never leave its memory.

// The start of `Image` in abi/src/image.rs.
typedef struct {
  char *data;
  long pitches[2];
  int size[3];
} Image;

// The bits of a sampler.
enum : u64 { NORMALIZED = 1, ADDRESSING = 14, TO_BORDER = 4 };

RARE void report_pixel(Races *races, const Image *image, const double *at, u64 axes, u64 effects, u64 site) {
  const Checker *checker = &races->checker;
  if (!is_new(checker, OUT_OF_BOUNDS, site, effects))
    return;
  i64 argument = HOOK(monitor)->holder(image->data);
  const char *name = argument < 0 ? "an image" : checker->memories[argument].name;
  char place[100], sizes[100], deed[2 * TEXT_ROOM];
  for (u64 axis = 0, in_place = 0, in_sizes = 0; axis < axes; axis++) {
    in_place += snprintf(place + in_place, 30, "%s%.10g", axis ? ", " : "", at[axis]);
    in_sizes += snprintf(sizes + in_sizes, 30, "%s%d", axis ? " x " : "", image->size[axis]);
  }
  snprintf(deed, sizeof deed, "%s pixel (%s) of %.300s, which has %s pixels", verb_of(effects), place, name, sizes);
  Fault fault = {OUT_OF_BOUNDS, position_of(checker, site), .deed = deed, .verb = verb_of(effects)};
  send(checker, checker->now, &fault, &(Object){.name = name, .argument = argument});
}

// Comes before an access to a pixel. Only a sampler with an addressing mode may read outside. Gives the sampler to use,
// with which a bad read gives zeros.
__attribute__((noinline)) u64 HOOK(pixel)(Races *races, u64 site, const Image *image, u64 sampler, u64 effects, u64 axes,
                                          double x, double y, double z) {
  double at[] = {x, y, z};
  bool is_inside = true;
  for (u64 axis = 0; axis < axes; axis++) {
    at[axis] *= sampler & NORMALIZED ? image->size[axis] : 1;
    is_inside &= at[axis] >= 0 && at[axis] < image->size[axis];
  }
  if (is_inside || sampler & ADDRESSING || !races)
    return sampler;
  report_pixel(races, image, at, axes, effects, site);
  return sampler | TO_BORDER;
}
