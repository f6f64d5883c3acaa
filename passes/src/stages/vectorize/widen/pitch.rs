//! Computes the distance between the addresses of one row and the next.

use super::widener::Widener;
use crate::analysis::index::Factor;
use crate::llvm::{Opcode, Value};
use crate::model::inputs::Input;
use crate::model::primitive::Id;
use crate::stages::vectorize::plan::pitch::{Pitch, Product};

pub fn emit<'ir>(widener: &Widener<'_, 'ir>, pitch: &Pitch<'ir>) -> Value<'ir> {
    let (builder, word) = (&widener.builder, widener.builder.module.int(64));
    let times = |product, factor: &Factor<'ir>| match *factor {
        Factor::Value(value) => builder.mul(widener.first(value, 0), product),
        Factor::PowerOfTwo(shift) => builder.binary(Opcode::LLVMShl, product, widener.first(shift, 0)),
    };
    pitch.0.iter().fold(word.zero(), |sum, Product { scale, factors, has_row_length }| {
        let row_length =
            if *has_row_length { Input::Id(Id::LocalSize(0)).of(builder.function()) } else { word.int(1) };
        builder.add(factors.iter().fold(builder.mul(row_length, word.int(*scale)), times), sum)
    })
}
