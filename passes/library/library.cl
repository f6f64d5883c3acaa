// The built-ins that read best in OpenCL C, as one translation unit.
//
// A routine has the name of the built-in that it implements, or starts with `__ncpu_`. The resolver
// (src/stages/builtins/) applies a scalar routine to each element of a vector, and a `float` routine to
// `half` where there is no `half` one. Routines end up inside loops over work-items, so they select
// between values where they could branch. A pointer parameter is `void *`, unless it takes a second
// result.

#include "common.h"

#include "assert.cl"
#include "barrier.cl"
#include "common_functions.cl"
#include "exponent.cl"
#include "geometric.cl"
#include "integer.cl"
#include "image.cl"
#include "math/math.cl"
#include "memory.cl"
#include "printf.cl"
#include "random.cl"
#include "relational.cl"
#include "rounding.cl"
#include "sub_group.cl"
