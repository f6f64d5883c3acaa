//! The distance between a value in one row and in the next, where that is known only at run time.
//!
//! With it, each row's address is the last one's plus the pitch. Worked out from the ids instead, the
//! rows would each need their own products, which outnumber the scalar registers.

use crate::analysis::address::Offset;
use crate::analysis::shapes::{Shape, Shapes, Step, UNIFORM};
use crate::llvm::{Opcode, Value};

const MAX_DEPTH: u32 = 8;

/// An `i64` that is the same for the whole tile.
pub enum Pitch<'ir> {
    Constant(i64),
    /// The local size in x.
    RowLength,
    Uniform(Value<'ir>),
    Binary(Opcode, Box<[Pitch<'ir>; 2]>),
}

impl<'ir> Pitch<'ir> {
    /// For a pointer or an `i64` with a fixed stride in x.
    pub fn of(value: Value<'ir>, shapes: &Shapes<'ir>) -> Option<Pitch<'ir>> {
        Pitch::within(value, shapes, MAX_DEPTH)
    }

    fn within(value: Value<'ir>, shapes: &Shapes<'ir>, depth: u32) -> Option<Pitch<'ir>> {
        use Opcode::*;
        match shapes.of(value).y {
            UNIFORM => return Some(Pitch::Constant(0)),
            _ if value.ty() != value.ty().int_of(64) && !value.ty().is_pointer() => return None,
            Step::Fixed(stride) => return Some(Pitch::Constant(stride)),
            // The linear id is the one parameter whose stride is not constant.
            _ if value.as_parameter().is_some() => return Some(Pitch::RowLength),
            _ => {}
        }
        let depth = depth.checked_sub(1)?;
        let binary = |opcode, left, right| Pitch::Binary(opcode, Box::new([left, right]));
        let of = |index| Pitch::within(value.operand(index), shapes, depth);
        let factor = |index| {
            Some(value.operand(index))
                .filter(|&factor| shapes.of(factor) == Shape::UNIFORM)
                .map(Pitch::Uniform)
        };
        match value.opcode()? {
            LLVMAddrSpaceCast => of(0),
            opcode @ (LLVMAdd | LLVMSub) => Some(binary(opcode, of(0)?, of(1)?)),
            LLVMShl => Some(binary(LLVMShl, of(0)?, factor(1)?)),
            LLVMMul => match factor(1) {
                Some(factor) => Some(binary(LLVMMul, of(0)?, factor)),
                None => Some(binary(LLVMMul, of(1)?, factor(0)?)),
            },
            LLVMGetElementPtr => {
                let indices = Offset::of(value, value.function().module().layout()).scaled;
                indices.into_iter().try_fold(of(0)?, |sum, (index, scale)| {
                    Some(binary(
                        LLVMAdd,
                        binary(LLVMMul, Pitch::within(index, shapes, depth)?, Pitch::Constant(scale)),
                        sum,
                    ))
                })
            }
            _ => None,
        }
    }
}
