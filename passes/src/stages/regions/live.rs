//! Preserves the SSA values that are live across a cut.
//!
//! Each such value is demoted to a stack slot, which is written at its definition, read at its uses, and
//! refilled where the function resumes after a cut. Any subset of the blocks can then be cloned into a
//! function of its own, where `mem2reg` rebuilds SSA form.
//!
//! A slot is refilled in one of three ways:
//! - The value is *recomputed* (rematerialized) from its operands, if that is cheap. This keeps the strides
//!   of indices visible to the vectorizer, which a spill would not. It is sound because, in SSA form, no
//!   operand can have been redefined since the value was computed.
//! - A value that is uniform across the group is *kept once*, in a single copy for all work-items. It is read
//!   from one buffer and written to another, because the first work-items reach the next cut before the last
//!   have resumed from this one.
//! - Any other value is *stored* (spilled) at its definition, in an array with an element for each work-item.
//!   The values of one variable [share that](super::homes).

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::homes;
use super::liveness::{self, Sides, is_carried, uses};
use crate::analysis::effects;
use crate::analysis::shapes::strides;
use crate::emit::storage::Storage;
use crate::llvm::{Builder, Function, Opcode, Value};
use crate::model::inputs::Input;
use crate::model::region::{Array, Kept};

/// The most instructions that may be duplicated to rematerialize one value.
const MAX_RECOMPUTED: u32 = 32;

#[derive(Clone, Copy)]
enum Way<'ir> {
    Recomputed,
    KeptOnce(Kept<'ir>),
    Stored,
}

pub struct Carrier<'a, 'ir> {
    pub function: Function<'ir>,
    pub storage: &'a mut Storage<'ir>,
    pub kept_bytes: &'a mut u64,
    pub is_uniform: &'a dyn Fn(Value<'ir>) -> bool,
}

impl<'ir> Carrier<'_, 'ir> {
    /// Demotes, saves and restores the values that are live at `cuts`. `definitions` lists the function's
    /// instructions, with operands before their users. Returns the uniform values that are kept at each cut.
    pub fn carry(&mut self, definitions: &[Value<'ir>], cuts: &[Sides<'ir>]) -> Vec<Vec<Kept<'ir>>> {
        let live = liveness::at_cuts(definitions, cuts);
        let cheap = self.recomputable(definitions);
        let mut ways: IndexMap<Value, Way> = IndexMap::new();
        let mut needs = Vec::new();
        for values in live {
            // The operands of a rematerialized value must be restored at the same cut.
            let (mut needed, mut pending) = (IndexSet::new(), values);
            while let Some(value) = pending.pop() {
                if needed.insert(value) {
                    let way = *ways.entry(value).or_insert_with(|| self.choose_way(value, &cheap));
                    if let Way::Recomputed = way {
                        pending.extend(value.operands().filter(|&operand| is_carried(operand)));
                    }
                }
            }
            needs.push(needed);
        }

        let ranks: FxHashMap<Value, usize> = definitions.iter().copied().zip(0..).collect();
        let stored = Vec::from_iter(ways.keys().copied().filter(|value| matches!(ways[value], Way::Stored)));
        let mut arrays = IndexMap::new();
        for home in homes::find(&stored, cuts, &ranks, |value| !ways.contains_key(&value)) {
            let array = self.storage.reserve_for(self.function, home[0].ty());
            arrays.extend(home.into_iter().map(|value| (value, array)));
        }
        self.store_all(&arrays);

        let start = Builder::at_start(self.function);
        let slots: FxHashMap<Value, Value> =
            ways.keys().map(|&value| (value, start.alloca(value.ty()))).collect();
        let mut kept_at_cuts = Vec::new();
        for (sides, mut needed) in cuts.iter().zip(needs) {
            needed.sort_by_key(|value| ranks[value]);
            let leave = Builder::before(sides.leave.terminator());
            let resume = Builder::before(sides.resume.first_non_phi());
            let (mut filled, mut kept_here) = (FxHashMap::default(), Vec::new());
            for value in needed {
                let again = match ways[&value] {
                    Way::Stored => self.storage.load(&resume, arrays[&value], value.ty()),
                    Way::KeptOnce(kept) => {
                        kept.store(
                            &leave,
                            Input::KeptAfter.of(self.function),
                            leave.load(kept.ty, slots[&value]),
                        );
                        kept_here.push(kept);
                        kept.load(&resume, Input::KeptBefore.of(self.function))
                    }
                    Way::Recomputed => {
                        let copy = value.duplicate();
                        for (index, operand) in value.operands().enumerate() {
                            copy.set_operand(index, filled.get(&operand).copied().unwrap_or(operand));
                        }
                        resume.insert(copy);
                        copy
                    }
                };
                resume.store(again, slots[&value]);
                filled.insert(value, again);
            }
            kept_at_cuts.push(kept_here);
        }
        for &value in ways.keys() {
            read_from_slot(value, slots[&value]);
            Builder::after(value).store(value, slots[&value]);
        }
        kept_at_cuts
    }

    /// Writes each value to its array, unless it is there already.
    fn store_all(&self, arrays: &IndexMap<Value<'ir>, Array>) {
        for (&value, &array) in arrays {
            let is_at_home = |source: Value<'ir>| arrays.get(&source) == Some(&array);
            if !value.is(Opcode::LLVMPHI) || !value.operands().any(is_at_home) {
                self.storage.store(&Builder::after(value), array, value);
                continue;
            }
            let edges = IndexSet::<_>::from_iter(value.incoming().filter(|&(source, _)| !is_at_home(source)));
            for (source, from) in edges {
                let edge = if from.successors().len() == 1 { from } else { from.split_edge(value.block()) };
                self.storage.store(&Builder::before(edge.terminator()), array, source);
            }
        }
    }

    fn choose_way(&mut self, value: Value<'ir>, cheap: &FxHashMap<Value<'ir>, u32>) -> Way<'ir> {
        if cheap.contains_key(&value) {
            Way::Recomputed
        } else if (self.is_uniform)(value) {
            Way::KeptOnce(Kept::reserve(self.kept_bytes, self.function, value.ty()))
        } else {
            Way::Stored
        }
    }

    /// The values that can be rematerialized from parameters and uniform values, each with the number of
    /// instructions that it takes.
    fn recomputable(&self, definitions: &[Value<'ir>]) -> FxHashMap<Value<'ir>, u32> {
        let mut costs = FxHashMap::default();
        for &value in definitions {
            let is_pure = value.is_speculatable() && !value.may_read() && !value.is(Opcode::LLVMFreeze);
            let is_index = value.ty().is_int() || value.ty().is_pointer();
            if !((is_index && (is_pure || strides::is_division(value))) || effects::is_constant_load(value)) {
                continue;
            }
            let is_uniform = (self.is_uniform)(value);
            let cost_of = |operand: Value<'ir>| match costs.get(&operand) {
                _ if !is_carried(operand) => Some(0),
                // Keeping a uniform value costs no more than keeping its operand would.
                None if is_uniform => None,
                None => (self.is_uniform)(operand).then_some(0),
                Some(&cost) => Some(cost),
            };
            let cost = value.operands().map(cost_of).sum::<Option<u32>>().map(|operands| operands + 1);
            if let Some(cost) = cost.filter(|&cost| cost <= MAX_RECOMPUTED) {
                costs.insert(value, cost);
            }
        }
        costs
    }
}

fn read_from_slot(value: Value, slot: Value) {
    // A phi must have the same incoming value on all edges from one block, so those edges share a load.
    let mut at_block_end = FxHashMap::default();
    for (user, index, block) in uses(value).into_iter().filter(|&(_, _, block)| block != value.block()) {
        let load_before = |instruction| Builder::before(instruction).load(value.ty(), slot);
        let loaded = if user.is(Opcode::LLVMPHI) {
            *at_block_end.entry(block).or_insert_with(|| load_before(block.terminator()))
        } else {
            load_before(user)
        };
        user.set_operand(index, loaded);
    }
}
