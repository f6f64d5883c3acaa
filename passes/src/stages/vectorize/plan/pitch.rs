//! Finds a value's *pitch*: its stride from one row of a tile to the next, as an expression that may be known
//! only at run time.
//!
//! With a pitch, each row's address is the previous row's plus the pitch. If it were computed from the ids
//! instead, each row would need its own products, and those would not fit in the scalar registers.

use crate::analysis::address::Offset;
use crate::analysis::shapes::{Shape, Shapes, Step, UNIFORM};
use crate::llvm::{Opcode, Value};

const MAX_DEPTH: u32 = 8;

/// An expression for an `i64` that is uniform across the tile.
pub enum Pitch<'ir> {
    Constant(i64),
    /// The local size in x.
    RowLength,
    Uniform(Value<'ir>),
    Binary(Opcode, Box<[Pitch<'ir>; 2]>),
}

impl<'ir> Pitch<'ir> {
    /// The pitch of a pointer or an `i64` that has a fixed stride in x, if one can be derived.
    pub fn of(value: Value<'ir>, shapes: &Shapes<'ir>) -> Option<Pitch<'ir>> {
        Pitch::within(value, shapes, MAX_DEPTH)
    }

    fn within(value: Value<'ir>, shapes: &Shapes<'ir>, depth: u32) -> Option<Pitch<'ir>> {
        use Opcode::*;
        match shapes.of(value).y {
            UNIFORM => return Some(Pitch::Constant(0)),
            _ if value.ty() != value.ty().int_of(64) && !value.ty().is_pointer() => return None,
            Step::Fixed(stride) => return Some(Pitch::Constant(stride)),
            // The local linear id is the only parameter whose stride in y is not a constant.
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
