// The second suite: kernels in the styles of code that was ported from GPUs.
#include "ported_arithmetic.hpp"
#include "ported_groups.hpp"
#include "ported_indices.hpp"
#include "server.hpp"

static const Suite benchmarks = {
    {"mirrored-window", mirrored_window},
    {"wrapped-life", wrapped_life},
    {"bitonic-step", bitonic_step},
    {"butterflies", butterflies},
    {"table-lookup", table_lookup},
    {"tree-argmax", tree_argmax},
    {"oversized-groups", oversized_groups},
    {"short-softmax", short_softmax},
    {"narrow-groups", narrow_groups},
    {"column-groups", column_groups},
    {"powers", powers},
    {"activations", activations},
    {"atomic-maximum", atomic_maximum},
    {"bytes-with-doubles", bytes_with_doubles},
    {"letter-counts", letter_counts},
    {"collatz", collatz},
    {"noinline-helper", noinline_helper},
    {"row-sums", row_sums},
};

int main() { return serve(benchmarks); }
