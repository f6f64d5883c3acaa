//! Recognizes an access to a *partner's* element, `array[id ^ distance]`, as in a bitonic sort or an FFT.
//!
//! An `xor` only permutes an aligned block of indices. So one vector of work-items accesses contiguous memory,
//! in another order.

use crate::analysis::address;
use crate::analysis::index::Parts;
use crate::analysis::shapes::{Shapes, UNIFORM};
use crate::llvm::{Layout, Opcode, Value};

/// The most instructions between the `xor` and the address.
const MAX_STEPS: usize = 8;

#[derive(Clone)]
pub struct Partner<'ir> {
    /// The operand of the `xor` that has a stride of 1.
    pub index: Value<'ir>,
    /// Its uniform operand.
    pub distance: Value<'ir>,
    /// The `xor`, and then each instruction on the way to the address. Each rises with the one before it,
    /// except where it wraps, and its other operands are uniform.
    pub steps: Vec<Value<'ir>>,
}

impl<'ir> Partner<'ir> {
    pub fn of(access: Value<'ir>, shapes: &Shapes<'ir>, lanes: u32) -> Option<Partner<'ir>> {
        let (layout, ty) = (access.function().module().layout(), address::accessed_value(access).ty());
        let mut value = address::accessed_pointer(access)?;
        let is_word = (ty.is_int() || ty.is_float()) && matches!(layout.bits(ty), 32 | 64);
        if !is_word || lanes < 8 || shapes.of(value).x.is_fixed() {
            return None;
        }
        let (mut steps, mut scale) = (Vec::new(), 1i64);
        while value.is_instruction() && steps.len() < MAX_STEPS {
            steps.insert(0, value);
            let moving: Vec<Value> =
                value.operands().filter(|&operand| shapes.of(operand).x != UNIFORM).collect();
            let &[operand] = &moving[..] else { return None };
            if value.is(Opcode::LLVMXor) {
                let distance = value.operands().find(|&other| other != operand)?;
                let fits = shapes.of(operand).x.stride() == Some(1) && value.ty().int_bits() >= 8;
                return (fits && scale == layout.size(ty) as i64).then_some(Partner {
                    index: operand,
                    distance,
                    steps,
                });
            }
            scale = scale.checked_mul(slope(value, operand, layout).filter(|&slope| slope > 0)?)?;
            value = operand;
        }
        None
    }
}

/// By how much `instruction` rises for each step of `operand`.
fn slope<'ir>(instruction: Value<'ir>, operand: Value<'ir>, layout: Layout<'ir>) -> Option<i64> {
    match Parts::of(instruction, layout)? {
        Parts::Sum(_, terms) => {
            terms.into_iter().find_map(|(term, scale)| (term == operand).then_some(scale))
        }
        Parts::Resized(..) => instruction.is_any(&[Opcode::LLVMSExt, Opcode::LLVMZExt]).then_some(1),
        Parts::Product(..) => None,
    }
}
