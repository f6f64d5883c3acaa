//! Converts vectors of 64-bit integers to floating point as 32-bit ones, where a test finds that they fit. Ids and sizes
//! nearly always do.
//!
//! AVX2 has an instruction only for 32 bits, and the code generator would take the vector apart.

use super::long_products::is_long_vector;
use crate::emit::control::SURE;
use crate::emit::lanes;
use crate::llvm::{Builder, Function, Opcode, Predicate, Value};

/// Each adds a branch, and the code generator's time grows faster than their number.
const MAX_TESTS: usize = 128;

pub fn shorten(function: Function) {
    // The code generator has a good way from unsigned numbers to doubles.
    let is_slow = |own: &Value| match own.opcode() {
        Some(Opcode::LLVMSIToFP) => true,
        Some(Opcode::LLVMUIToFP) => own.ty().scalar() != function.module().double(),
        _ => false,
    };
    let slow = function.instructions().filter(is_slow).filter(|own| is_long_vector(own.operand(0)));
    for conversion in slow.take(MAX_TESTS) {
        let (is_signed, ty, general) =
            (conversion.is(Opcode::LLVMSIToFP), conversion.ty(), conversion.duplicate());
        let converted = Builder::detour(conversion, |builder| {
            let long = builder.freeze(conversion.operand(0));
            let word = builder.resize(long, builder.module.int(32).vector(ty.lanes()));
            let moved = if is_signed { builder.add(long, long.ty().int(1 << 31)) } else { long };
            let high = builder.lshr(moved, long.ty().int(if is_signed { 32 } else { 31 }));
            let fits = builder
                .not(lanes::any(builder, builder.compare(Predicate::LLVMIntNE, high, high.ty().zero())));
            let as_it_was = || {
                builder.insert(general);
                vec![general]
            };
            builder.choose(fits, SURE, || vec![builder.cast(Opcode::LLVMSIToFP, word, ty)], as_it_was)[0]
        });
        conversion.replace_and_erase(converted);
    }
}
