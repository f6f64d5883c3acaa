//! Steers round faults in LLVM 22's code generator for AVX-512. It runs after the optimizer, which
//! both makes the patterns and would undo the cures.

mod byte_shuffles;
mod masks;

use crate::llvm::{Builder, Function, Value};

pub fn avoid_faults(function: Function) {
    masks::hide_constant_store_masks(function);
    masks::widen_short_accesses(function);
    masks::hide_padding(function);
    byte_shuffles::hide_sources(function);
}

/// The same vector, whose origin the code generator cannot see. It costs no instruction, and the
/// size must be a multiple of four bytes.
fn opaque<'ir>(builder: &Builder<'ir>, vector: Value<'ir>) -> Value<'ir> {
    let bytes = builder.module.layout().store_size(vector.ty());
    let floats = builder.module.float().vector(bytes as u32 / 4);
    let fenced = builder.intrinsic("llvm.arithmetic.fence", floats, &[builder.bitcast(vector, floats)]);
    builder.bitcast(fenced, vector.ty())
}
