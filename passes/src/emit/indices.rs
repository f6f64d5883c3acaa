//! Emits the terms of an [`Index`](crate::analysis::index::Index).

use crate::analysis::index::Factor;
use crate::llvm::{Builder, Opcode, Value};

/// `first` times the factors, where `value_of` gives each one's value in the place of the builder.
pub fn product<'ir>(
    builder: &Builder<'ir>,
    first: Value<'ir>,
    factors: &[Factor<'ir>],
    value_of: impl Fn(Value<'ir>) -> Value<'ir>,
) -> Value<'ir> {
    factors.iter().fold(first, |product, factor| match *factor {
        Factor::Value(value) => builder.mul(value_of(value), product),
        Factor::PowerOfTwo(shift) => builder.binary(Opcode::LLVMShl, product, value_of(shift)),
    })
}
