//! The distance between a value in one row and in the next, where that is known only at run time.
//!
//! With it, each row's address is the last one's plus the pitch. Worked out from the ids instead, the
//! rows would each need their own products, which outnumber the scalar registers.

use super::widener::Widener;
use crate::analysis::address::Offset;
use crate::analysis::shapes::{Shape, Step, UNIFORM};
use crate::llvm::{Opcode, Value};
use crate::model::inputs::Input;
use crate::model::primitive::Id;

const MAX_DEPTH: u32 = 8;

impl Widener<'_> {
    /// For a pointer or an `i64` with a fixed stride in x. May leave dead code where it fails.
    pub fn pitch(&self, value: Value) -> Option<Value> {
        self.pitch_within(value, MAX_DEPTH)
    }

    fn pitch_within(&self, value: Value, depth: u32) -> Option<Value> {
        let builder = &self.builder;
        let word = builder.module.int(64);
        match self.shapes.of(value).y {
            UNIFORM => return Some(word.zero()),
            _ if value.ty() != word && !value.ty().is_pointer() => return None,
            Step::Fixed(stride) => return Some(word.int(stride)),
            // The linear id is the one parameter whose stride is not constant.
            _ if value.as_parameter().is_some() => {
                return Some(Input::Id(Id::LocalSize(0)).of(builder.function()));
            }
            _ => {}
        }
        let depth = depth.checked_sub(1)?;
        let of = |index| self.pitch_within(value.operand(index), depth);
        let factor =
            |index| Some(value.operand(index)).filter(|&factor| self.shapes.of(factor) == Shape::UNIFORM);
        match value.opcode()? {
            Opcode::LLVMAddrSpaceCast => of(0),
            Opcode::LLVMAdd => Some(builder.add(of(0)?, of(1)?)),
            Opcode::LLVMSub => Some(builder.sub(of(0)?, of(1)?)),
            Opcode::LLVMShl => Some(builder.binary(Opcode::LLVMShl, of(0)?, self.first(factor(1)?, 0))),
            Opcode::LLVMMul => {
                let (moving, factor) =
                    factor(1).map(|factor| (0, factor)).or(factor(0).map(|factor| (1, factor)))?;
                Some(builder.mul(of(moving)?, self.first(factor, 0)))
            }
            Opcode::LLVMGetElementPtr => Offset::of(value, builder.module.layout())
                .scaled
                .into_iter()
                .try_fold(of(0)?, |sum, (index, scale)| {
                    Some(builder.add(builder.mul(self.pitch_within(index, depth)?, word.int(scale)), sum))
                }),
            _ => None,
        }
    }
}
