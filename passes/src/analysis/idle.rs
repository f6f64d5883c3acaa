//! Finds the guards beyond which a region's work-items do nothing, such as `if (local_id < stride)`. The loop
//! over the work-items can then end there.

use indexmap::IndexSet;
use ncpu_abi::MAX_GROUP_SIZE;
use rustc_hash::FxHashMap;

use super::index::Index;
use super::{address, effects};
use crate::llvm::{Function, Opcode, Predicate, Value};
use crate::model::inputs::{INPUTS, Input};
use crate::model::primitive::Id;

/// The most instructions between a parameter and a limit.
const MAX_DEPTH: u32 = 8;

/// A comparison of a local id has one result for all ids from `value` on, or for all above it.
#[derive(Clone, Copy)]
pub struct Limit<'ir> {
    /// It follows from the parameters that are the same for the whole group, and can be computed safely.
    pub value: Value<'ir>,
    pub is_signed: bool,
    /// Whether the id that equals `value` may still have work.
    pub is_inclusive: bool,
}

/// The limits such that a work-item whose local id along `axis` is past all of them is idle. An idle one
/// only records the group's uniform values, as every other does. `None` if there are no such limits.
pub fn limits(region: Function, axis: usize) -> Option<Vec<Limit>> {
    let mut search = Search { region, axis, limits: Vec::new(), outcomes: FxHashMap::default() };
    let mut reached = IndexSet::from([region.entry()]);
    let mut next = 0;
    while let Some(&block) = reached.get_index(next) {
        let keeps = |store: Value| {
            store.is(Opcode::LLVMStore) && address::base(store.operand(1)) == Input::KeptAfter.of(region)
        };
        if block.instructions().any(|instruction| instruction.has_side_effects() && !keeps(instruction)) {
            return None;
        }
        let successors = block.successors();
        match block.condition().and_then(|condition| search.outcome(condition, MAX_DEPTH)) {
            Some(is_true) => _ = reached.insert(successors[usize::from(!is_true)]),
            None => reached.extend(successors),
        }
        next += 1;
    }
    Some(search.limits).filter(|limits| !limits.is_empty())
}

struct Search<'ir> {
    region: Function<'ir>,
    axis: usize,
    limits: Vec<Limit<'ir>>,
    outcomes: FxHashMap<Value<'ir>, Option<bool>>,
}

impl<'ir> Search<'ir> {
    /// The value of a condition for all ids past the limits, which this may add to.
    fn outcome(&mut self, condition: Value<'ir>, depth: u32) -> Option<bool> {
        if let Some(&known) = self.outcomes.get(&condition) {
            return known;
        }
        let inner = depth.checked_sub(1)?;
        let mut operand = |index| self.outcome(condition.operand(index), inner);
        let outcome = match condition.opcode() {
            None => condition.as_int().map(|truth| truth != 0),
            Some(Opcode::LLVMICmp) => self.compare(condition),
            Some(Opcode::LLVMAnd) => {
                [0, 1].into_iter().any(|side| operand(side) == Some(false)).then_some(false)
            }
            Some(Opcode::LLVMOr) => {
                [0, 1].into_iter().any(|side| operand(side) == Some(true)).then_some(true)
            }
            Some(Opcode::LLVMSelect) => match operand(0) {
                Some(is_true) => operand(if is_true { 1 } else { 2 }),
                None => operand(1).filter(|&first| operand(2) == Some(first)),
            },
            _ => None,
        };
        self.outcomes.insert(condition, outcome);
        outcome
    }

    fn compare(&mut self, comparison: Value<'ir>) -> Option<bool> {
        use Predicate::*;
        let side = (0..2).find(|&side| self.is_id(comparison.operand(side)))?;
        let value = Some(comparison.operand(1 - side)).filter(|&value| self.is_shared(value, MAX_DEPTH))?;
        let predicate = comparison.predicate();
        let is_less = matches!(predicate, LLVMIntULT | LLVMIntULE | LLVMIntSLT | LLVMIntSLE);
        let outcome = match predicate {
            LLVMIntEQ => false,
            LLVMIntNE => true,
            _ => is_less == (side == 1),
        };
        let if_equal = matches!(predicate, LLVMIntEQ | LLVMIntULE | LLVMIntUGE | LLVMIntSLE | LLVMIntSGE);
        let is_signed = matches!(predicate, LLVMIntSLT | LLVMIntSLE | LLVMIntSGT | LLVMIntSGE);
        self.limits.push(Limit { value, is_signed, is_inclusive: if_equal != outcome });
        Some(outcome)
    }

    /// Whether this is the local id, or the linear one, which is never less.
    fn is_id(&self, value: Value<'ir>) -> bool {
        let ids = [Id::LocalId(self.axis), Id::LocalLinearId].map(|id| Input::Id(id).of(self.region));
        let index = Index::within(value, &|factor| ids.contains(&factor).then_some(MAX_GROUP_SIZE));
        index.is_some_and(|index| index.constant == 0 && index.base().is_some())
    }

    fn is_shared(&self, value: Value<'ir>, depth: u32) -> bool {
        if !value.is_instruction() {
            return !INPUTS.iter().any(|input| input.varies_in_group() && input.of(self.region) == value);
        }
        let is_safe = (value.is_speculatable() && !value.may_read()) || effects::is_constant_load(value);
        // Each copy of a `freeze` may choose another value.
        is_safe
            && !value.is(Opcode::LLVMFreeze)
            && depth > 0
            && value.operands().all(|operand| self.is_shared(operand, depth - 1))
    }
}
