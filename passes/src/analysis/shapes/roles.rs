//! Finds the instructions whose strides are worth guessing, and those for which a guess can be tested before
//! the function runs.

use rustc_hash::FxHashSet;

use super::strides;
use crate::analysis::address;
use crate::analysis::effects::is_constant_load;
use crate::analysis::order::Order;
use crate::llvm::Value;

pub struct Roles<'ir> {
    /// The instructions that an address or a branch depends on. Only for these is a guess worth its run-time
    /// test.
    pub deciding: FxHashSet<Value<'ir>>,
    /// The instructions that can be computed from the parameters alone, without side effects.
    pub computable: FxHashSet<Value<'ir>>,
}

impl<'ir> Roles<'ir> {
    pub fn of(order: &Order<'ir>) -> Roles<'ir> {
        let mut roles = Roles { deciding: FxHashSet::default(), computable: FxHashSet::default() };
        let mut pending = Vec::new();
        for (_, block) in order.blocks() {
            pending.extend(block.condition());
            for instruction in block.instructions() {
                pending.extend(address::accessed_pointer(instruction));
                let is_harmless = (instruction.is_speculatable() && !instruction.may_read())
                    || strides::is_division(instruction)
                    || is_constant_load(instruction);
                let is_ready =
                    |operand: Value| !operand.is_instruction() || roles.computable.contains(&operand);
                if is_harmless && instruction.operands().all(is_ready) {
                    roles.computable.insert(instruction);
                }
            }
        }
        while let Some(value) = pending.pop() {
            if value.is_instruction()
                && !value.ty().is_float()
                && !value.may_read()
                && roles.deciding.insert(value)
            {
                pending.extend(value.operands());
            }
        }
        roles
    }
}
