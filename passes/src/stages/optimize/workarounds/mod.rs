//! Works around faults in LLVM's code generator. This runs after the optimizer, because the
//! optimizer creates the patterns that trigger them, and would undo the workarounds.

mod byte_shuffles;
mod canonical_floats;
mod masks;
mod repeated_lanes;

use ncpu_llvm_versions::faults;

use crate::llvm::{Builder, Function, Value};
use crate::model::context::Context;
use crate::model::target::VectorIsa;

pub fn avoid_faults(function: Function, context: &Context) {
    let is_x86 = context.target.isa != VectorIsa::Neon;
    if faults::CANONICALIZE_IS_NOT_SELECTED || (faults::CANONICALIZE_OF_VECTORS_CRASHES && is_x86) {
        canonical_floats::multiply_by_one(function);
    }
    let has_avx512 = context.target.isa == VectorIsa::Avx512;
    if faults::ONE_LANE_STORE_IS_TOO_WIDE && has_avx512 {
        masks::hide_constant_store_masks(function);
    }
    if faults::PADDED_MASK_IS_SPILLED_UNPADDED && has_avx512 {
        masks::widen_short_accesses(function);
        masks::hide_padding(function);
    }
    if faults::BYTE_SHUFFLE_HANGS && has_avx512 {
        byte_shuffles::hide_sources(function);
    }
    if faults::REPEATED_LANE_RECURSES && is_x86 && !context.options.optimizes() {
        repeated_lanes::keep_loads_whole(function);
    }
}

/// Returns `vector` behind an `llvm.arithmetic.fence`, so that the code generator cannot see where it comes
/// from. That costs no instruction. The vector's size must be a multiple of four bytes.
pub fn opaque<'ir>(builder: &Builder<'ir>, vector: Value<'ir>) -> Value<'ir> {
    let bytes = builder.module.layout().store_size(vector.ty());
    let floats = builder.module.float().vector(bytes as u32 / 4);
    let fenced = builder.intrinsic("llvm.arithmetic.fence", floats, &[builder.bitcast(vector, floats)]);
    builder.bitcast(fenced, vector.ty())
}
