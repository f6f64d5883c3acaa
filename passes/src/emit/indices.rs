//! Emits the terms of an [`Index`](crate::analysis::index::Index).

use crate::analysis::index::{Factor, Index};
use crate::llvm::{Builder, Opcode, Type, Value};

/// The whole index, as an integer of type `ty`. `value_of` is as for [`product`].
pub fn sum<'ir>(
    builder: &Builder<'ir>,
    ty: Type<'ir>,
    index: &Index<'ir>,
    value_of: impl Fn(Value<'ir>) -> Value<'ir>,
) -> Value<'ir> {
    index.terms.iter().fold(ty.int(index.constant), |sum, term| {
        builder.add(product(builder, ty.int(term.scale), &term.factors, &value_of), sum)
    })
}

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
