// The first suite: the kernels of textbooks.
#include "arithmetic.hpp"
#include "groups.hpp"
#include "matrices.hpp"
#include "server.hpp"
#include "streaming.hpp"

static const Suite benchmarks = {
    {"triad", triad},
    {"dot-reduction", dot_reduction},
    {"tree-reduction", tree_reduction},
    {"matmul-naive", matmul_naive},
    {"matmul-tiled", matmul_tiled},
    {"matvec", matvec},
    {"transpose", transpose},
    {"stencil", stencil},
    {"nbody", nbody},
    {"black-scholes-float", black_scholes<float>},
    {"black-scholes-double", black_scholes<double>},
    {"mandelbrot", mandelbrot},
    {"histogram", histogram},
    {"sparse-csr", sparse_csr},
    {"scan-shuffles", scan_shuffles},
    {"layer-norm", layer_norm},
    {"blur-bytes", blur_bytes},
    {"hash", hash},
    {"particles-float4", particles_float4},
};

int main() { return serve(benchmarks); }
