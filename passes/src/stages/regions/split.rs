//! Splits a work-item function at the collectives of one scope (continuation-based synchronization;
//! Karrenberg and Hack, CC 2012).
//!
//! Cuts are numbered from 1. Region *k* is all the code that is reachable from cut *k* without crossing
//! another cut, and region 0 starts at the entry. Each region becomes a function that runs one work-item and
//! records which cut it reached.
//!
//! ```text
//!     A                 region 0:  A, B1 -> 1
//!     |                 region 1:  B2, then B1 -> 1
//!     B1 <---+                            or C  -> finished
//!   barrier  |
//!     B2 ----+
//!     |
//!     C
//! ```
//!
//! If the analysis proves that all work-items reach the same cut, its number is stored once for the group.
//! Otherwise each work-item stores it in its own *tag*. The caller then picks one tag value, the *turn*, and
//! the region returns at once for work-items whose tag differs. This handles work-items that have returned
//! early, and barriers that an optimizer has duplicated.
//!
//! In a work-group, the bits of a tag above the cut's number hold the *phase*, which counts the barriers that
//! the work-item has reached. The lowest tag gets the turn, so no work-item passes a barrier before all the
//! others have reached one or returned.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::cuts::Cut;
use super::live::Carrier;
use super::liveness::Sides;
use crate::analysis::allocas;
use crate::analysis::order::Order;
use crate::emit::storage::Storage;
use crate::emit::work_item_function;
use crate::llvm::{Block, Builder, Function, Opcode, Predicate, Value};
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::inputs::Input;
use crate::model::primitive::{Collective, Scope};
use crate::model::region::{CUT_MASK, Exchange, FINISHED, Kept, Outcome, Progress, Region, Split};

/// The most instructions that cloning the blocks shared between regions may add to one function.
const MAX_COPIED: usize = 2_000_000;

pub struct Splitter<'a, 'ir> {
    pub function: Function<'ir>,
    pub scope: Scope,
    pub storage: &'a mut Storage<'ir>,
    /// Whether all work-items are known to reach the same cuts, so that they need no tags.
    pub is_together: bool,
    pub is_uniform: &'a dyn Fn(Value<'ir>) -> bool,
}

impl<'ir> Splitter<'_, 'ir> {
    /// Clones the regions out of the function, and erases it.
    pub fn split(mut self, cuts: &[Cut<'ir>]) -> Result<Split<'ir, Function<'ir>>> {
        let function = self.function;
        let word = function.module().int(64);
        let mut kept_bytes = 0;
        let progress = match self.is_together {
            true => Progress::Together(Kept::reserve(&mut kept_bytes, function, word)),
            false => Progress::Apart(self.storage.reserve_for(function, word)),
        };
        let start = separate_allocas(function);
        let exchanges: Vec<_> = cuts.iter().map(|cut| self.hand_in_operands(cut, &mut kept_bytes)).collect();
        // Split the blocks from last to first, so that no instruction is moved twice.
        let mut sides: Vec<Sides> = cuts.iter().rev().map(|cut| open(cut.at)).collect();
        sides.reverse();

        let definitions: Vec<Value> =
            Order::of(function).blocks().flat_map(|(_, block)| block.instructions()).collect();
        let (storage, is_uniform) = (&mut *self.storage, self.is_uniform);
        let kept = Carrier { function, storage, kept_bytes: &mut kept_bytes, is_uniform }
            .carry(&definitions, &sides);
        let positions: Vec<_> = cuts.iter().map(|cut| cut.at.source_position()).collect();
        for (index, (cut, sides)) in cuts.iter().zip(&sides).enumerate() {
            self.leave(sides.leave, index as u64 + 1, progress);
            self.resume(cut.at, exchanges[index]);
        }
        if kept_bytes > 0 {
            work_item_function::declare_constant(function, Input::KeptBefore.index(function), kept_bytes);
            function.parameter_attributes(Input::KeptBefore.index(function)).add_number("align", 8);
            function.parameter_attributes(Input::KeptAfter.index(function)).add("noalias");
        }

        let numbers: FxHashMap<Block, usize> = sides.iter().map(|sides| sides.leave).zip(1..).collect();
        let mut budget = MAX_COPIED + definitions.len();
        let mut regions = Vec::new();
        let cut_details = sides.iter().zip(exchanges).zip(kept).zip(positions);
        let details =
            cut_details.map(|(((sides, exchange), kept), position)| (sides.resume, exchange, kept, position));
        for (first, exchange, kept, position) in [(start, None, Vec::new(), None)].into_iter().chain(details)
        {
            let blocks = reachable(first);
            let size: usize = blocks.iter().map(|block| block.instructions().len()).sum();
            budget = budget.checked_sub(size).ok_or_else(|| {
                let cause = format!("conditional barriers would copy more than {MAX_COPIED} instructions");
                Error::new(ErrorKind::Limit, cause)
            })?;
            let successors = blocks.iter().filter_map(|block| numbers.get(block).copied()).collect();
            let may_finish = blocks
                .iter()
                .any(|block| block.terminator().is(Opcode::LLVMRet) && !numbers.contains_key(block));
            let body = self.copy_region(regions.len(), &blocks, progress);
            let follows_collective =
                regions.len().checked_sub(1).is_some_and(|cut| cuts[cut].collective.is_some());
            regions.push(Region {
                body,
                exchange,
                kept,
                successors,
                may_finish,
                follows_collective,
                position,
            });
        }
        function.erase_function();
        Ok(Split { regions, progress: Some(progress), kept_bytes })
    }

    /// Spills the operands of a collective before its cut, and reserves a place for its result. The caller of
    /// the regions combines the operands while the work-items wait.
    fn hand_in_operands(&mut self, cut: &Cut<'ir>, kept_bytes: &mut u64) -> Option<Exchange<'ir>> {
        let collective = cut.collective.filter(|&collective| collective != Collective::Barrier)?;
        let builder = Builder::before(cut.at);
        let mut arrays = Vec::new();
        for (index, operand) in cut.at.arguments().into_iter().enumerate() {
            arrays.push(self.storage.reserve_for(self.function, operand.ty()));
            self.storage.store(&builder, arrays[index], operand);
            cut.at.set_operand(index, operand.ty().poison());
        }
        let result = match (self.scope, collective) {
            (Scope::Group, Collective::Reduce(_)) => {
                Outcome::Once(Kept::reserve(kept_bytes, self.function, cut.at.ty()))
            }
            (_, Collective::Ballot) => Outcome::Each(self.storage.reserve_for(self.function, cut.at.ty())),
            _ => Outcome::Each(arrays[0]),
        };
        let operand_type = cut.at.operand(0).ty();
        Some(Exchange {
            collective,
            operand_type,
            operands: arrays[0],
            sources: arrays.get(1).copied(),
            result,
        })
    }

    /// Makes `block` record that the work-item has reached `cut`, and return.
    fn leave(&self, block: Block<'ir>, cut: u64, progress: Progress<'ir>) {
        let jump = block.terminator();
        let builder = Builder::before(jump);
        let module = builder.module;
        match progress {
            Progress::Together(next) => {
                next.store(&builder, Input::KeptAfter.of(self.function), module.i64(cut))
            }
            Progress::Apart(tags) if self.scope == Scope::SubGroup => {
                self.storage.store(&builder, tags, module.i64(cut))
            }
            Progress::Apart(tags) => {
                let last_of_phase =
                    builder.or(Input::Turn(self.scope).of(self.function), module.i64(CUT_MASK));
                self.storage.store(&builder, tags, builder.add(last_of_phase, module.i64(1 + cut)));
            }
        }
        builder.ret_void();
        jump.erase();
    }

    /// Replaces the call at a cut with a load of its result, if it has one.
    fn resume(&self, call: Value<'ir>, exchange: Option<Exchange<'ir>>) {
        let builder = Builder::before(call);
        self.storage.describe_again(&builder);
        match exchange.map(|exchange| exchange.result) {
            Some(Outcome::Once(kept)) => {
                call.replace_uses_with(kept.load(&builder, Input::KeptBefore.of(self.function)))
            }
            Some(Outcome::Each(array)) => {
                call.replace_uses_with(self.storage.load(&builder, array, call.ty()))
            }
            None => {}
        }
        call.erase();
    }

    fn copy_region(&self, number: usize, blocks: &[Block<'ir>], progress: Progress<'ir>) -> Function<'ir> {
        let module = self.function.module();
        let level = if self.scope == Scope::Group { "region" } else { "step" };
        let region = work_item_function::sibling(self.function, &format!("{level}{number}"), module.void());
        let builder = Builder::at_end(region.append_block("entry"));
        let is_alloca =
            |operand: &Value| operand.is(Opcode::LLVMAlloca) && operand.block() == self.function.entry();
        let used =
            blocks.iter().flat_map(|block| block.instructions()).flat_map(Value::operands).filter(is_alloca);
        let copy_alloca = |alloca: Value<'ir>| {
            let copy = alloca.duplicate();
            builder.insert(copy);
            (alloca, copy)
        };
        let allocas: Vec<_> = used.collect::<IndexSet<_>>().into_iter().map(copy_alloca).collect();
        let first = region.clone_blocks(blocks, &allocas)[0];

        if let Progress::Apart(tags) = progress {
            if number > 0 {
                let tag = self.storage.load(&builder, tags, module.int(64));
                let [pass, run] = ["pass", "run"].map(|name| builder.new_block(name));
                builder.branch(
                    builder.compare(Predicate::LLVMIntEQ, tag, Input::Turn(self.scope).of(region)),
                    run,
                    pass,
                );
                Builder::at_end(pass).ret_void();
                builder.move_to(run);
            }
            self.storage.store(&builder, tags, module.i64(FINISHED));
        }
        builder.jump(first);
        region
    }
}

/// Splits the entry block so that it holds only the fixed-size allocas. Returns the block with the rest.
fn separate_allocas(function: Function) -> Block {
    let entry = function.entry();
    let allocas: Vec<Value> =
        allocas::of(function).into_iter().filter(|&alloca| allocas::size(alloca).is_some()).collect();
    let rest = entry.first_non_phi().split_block_before();
    let builder = Builder::before(entry.terminator());
    for alloca in allocas {
        alloca.detach();
        builder.insert(alloca);
    }
    rest
}

/// Splits the block before `cut`, and puts an empty block on the new edge for the region to leave through.
fn open(cut: Value) -> Sides {
    let before = cut.block();
    let resume = cut.split_block_before();
    Sides { leave: before.terminator().split_block_before(), resume }
}

fn reachable(first: Block) -> Vec<Block> {
    let mut blocks = IndexSet::from([first]);
    let mut next = 0;
    while let Some(block) = blocks.get_index(next) {
        blocks.extend(block.successors());
        next += 1;
    }
    blocks.into_iter().collect()
}
