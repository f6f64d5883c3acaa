//! Computes the distance between the addresses of one row and the next.

use super::widener::Widener;
use crate::emit::indices;
use crate::llvm::Value;
use crate::model::inputs::Input;
use crate::model::primitive::Id;
use crate::stages::vectorize::plan::pitch::{Pitch, Product};

pub fn emit<'ir>(widener: &Widener<'_, 'ir>, pitch: &Pitch<'ir>) -> Value<'ir> {
    let (builder, word) = (&widener.builder, widener.builder.module.int(64));
    pitch.0.iter().fold(word.zero(), |sum, Product { scale, factors, has_row_length }| {
        let row_length =
            if *has_row_length { Input::Id(Id::LocalSize(0)).of(builder.function()) } else { word.int(1) };
        builder.add(
            indices::product(builder, builder.mul(row_length, word.int(*scale)), factors, |value| {
                widener.first(value, 0)
            }),
            sum,
        )
    })
}
