//! Keeps the masks of AVX2 in the form in which its instructions make and take them: a 32-bit word for each lane.
//!
//! The code generator packs a mask of eight lanes into 16-bit words, between blocks and for most logic. That takes two
//! instructions on the way in and two on the way out.

use indexmap::IndexMap;

use super::workarounds::opaque;
use crate::analysis::order::Order;
use crate::llvm::{Builder, Function, Opcode, Type, Value};

const LANES: u32 = 8;

struct Words<'ir> {
    function: Function<'ir>,
    ty: Type<'ir>,
    of_masks: IndexMap<Value<'ir>, Value<'ir>>,
}

pub fn keep_as_words(function: Function) {
    let module = function.module();
    let mask = module.int(1).vector(LANES);
    if !function.instructions().any(|value| value.ty() == mask) {
        return;
    }
    function.remove_unreachable_blocks();
    let in_order =
        Order::of(function).blocks().flat_map(|(_, block)| block.instructions()).collect::<Vec<_>>();
    let masks = Vec::from_iter(in_order.into_iter().filter(|value| value.ty() == mask));
    let mut words = Words { function, ty: module.int(32).vector(LANES), of_masks: IndexMap::new() };
    let replaced = Vec::from_iter(masks.iter().copied().filter(|&value| words.translate(value)));
    for &phi in replaced.iter().filter(|value| value.is(Opcode::LLVMPHI)) {
        for (value, from) in Vec::from_iter(phi.incoming()) {
            let incoming = words.of(value);
            words.of(phi).add_incoming(incoming, from);
        }
    }
    let is_replaced = |value: &Value| value.ty() == mask && is_logic(*value);
    for &value in &masks {
        let is_apart =
            |user: &Value| !is_replaced(user) && (is_replaced(&value) || user.block() != value.block());
        for user in Vec::from_iter(value.users().filter(is_apart)) {
            let own = words.of(value);
            user.replace_operand(value, Builder::before(user).is_negative(own));
        }
    }
    replaced.into_iter().for_each(|value| value.replace_and_erase(mask.poison()));
}

fn is_logic(mask: Value) -> bool {
    use Opcode::*;
    mask.is_any(&[LLVMPHI, LLVMAnd, LLVMOr, LLVMXor, LLVMFreeze, LLVMSelect])
}

impl<'ir> Words<'ir> {
    fn of(&mut self, mask: Value<'ir>) -> Value<'ir> {
        *self.of_masks.entry(mask).or_insert_with(|| {
            let builder =
                if mask.is_instruction() { Builder::after(mask) } else { Builder::at_start(self.function) };
            // Logic on words lets poison through where a `select` would not. And LLVM must not see what it could pack again.
            match mask.is_constant() && mask.as_constant_expression().is_none() {
                true => Value::const_vector(&Vec::from_iter((0..LANES).map(|lane| {
                    self.ty.element().int(mask.constant_member(lane).and_then(Value::as_int).unwrap_or(0))
                }))),
                false => opaque(&builder, builder.freeze(builder.resize_signed(mask, self.ty))),
            }
        })
    }

    /// Repeats an instruction on words, if it is logic. A phi is left empty.
    fn translate(&mut self, mask: Value<'ir>) -> bool {
        let Some(opcode) = mask.opcode().filter(|_| is_logic(mask)) else { return false };
        let builder = Builder::before(mask);
        let result = match opcode {
            Opcode::LLVMPHI => builder.phi(self.ty),
            Opcode::LLVMFreeze => self.of(mask.operand(0)),
            Opcode::LLVMSelect => {
                let (condition, [yes, no]) =
                    (mask.operand(0), [1, 2].map(|index| self.of(mask.operand(index))));
                if condition.ty().is_vector() {
                    let condition = self.of(condition);
                    let kept =
                        if yes == self.ty.all_ones() { no } else { builder.and(builder.not(condition), no) };
                    builder.or(builder.and(condition, yes), kept)
                } else {
                    builder.select(builder.freeze(condition), yes, no)
                }
            }
            _ => builder.binary(opcode, self.of(mask.operand(0)), self.of(mask.operand(1))),
        };
        self.of_masks.insert(mask, result);
        true
    }
}
