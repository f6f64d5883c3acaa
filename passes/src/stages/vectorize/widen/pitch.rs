//! Computes the distance between the addresses of one row and the next.

use super::widener::Widener;
use crate::llvm::Value;
use crate::model::inputs::Input;
use crate::model::primitive::Id;
use crate::stages::vectorize::plan::pitch::Pitch;

pub fn emit<'ir>(widener: &Widener<'_, 'ir>, pitch: &Pitch<'ir>) -> Value<'ir> {
    let builder = &widener.builder;
    let of = |pitch| emit(widener, pitch);
    match pitch {
        Pitch::Constant(bytes) => builder.module.int(64).int(*bytes),
        Pitch::RowLength => Input::Id(Id::LocalSize(0)).of(builder.function()),
        Pitch::Uniform(value) => widener.first(*value, 0),
        Pitch::Binary(opcode, operands) => builder.binary(*opcode, of(&operands[0]), of(&operands[1])),
    }
}
