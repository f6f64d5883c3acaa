// The code that the checking modes add to a lowered object, as one translation unit.
//
// It needs only the C library, so that a checked kernel runs under any runtime, unless it is for `ncpu check`. It is compiled once for all
// targets, so it includes no system header and passes no struct by value. src/model/hooks.rs lists the
// functions that the passes call.

#include "checker.h"

#include "report.c"
#include "faults.c"
#include "memories.c"

#include "arena.c"
#include "releases.c"
#include "barriers.c"
#include "shadow.c"
#include "objects.c"
#include "races.c"
#include "accesses.c"
#include "images.c"
