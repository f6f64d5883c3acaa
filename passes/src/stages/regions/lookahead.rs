//! Has a work-item prefetch what it will load in the next iteration of a loop with a barrier.
//!
//! Such a loop takes one block of a large array after another, mostly into local memory. A block is a few short rows, far
//! from those of the last, so the processor's prefetchers cannot follow. The group would wait for each block, and then compute
//! while the memory is idle.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::analysis::address::{self, CACHE_LINE};
use crate::analysis::index::Index;
use crate::analysis::motion;
use crate::analysis::order::Order;
use crate::emit::indices;
use crate::emit::prefetch::{self, Level};
use crate::llvm::{Builder, Opcode};

/// `with_cuts` has the positions of the headers of the loops with cuts.
pub fn add(order: &Order, with_cuts: &BTreeSet<usize>) {
    let (mut lines, mut found) = (FxHashSet::default(), Vec::new());
    for (position, block) in order.blocks() {
        let around = order.loops[position].iter().rev().find(|header| with_cuts.contains(header));
        let Some(&header) = around else { continue };
        let loads = block.instructions().filter(|load| load.is(Opcode::LLVMLoad));
        for load in loads.filter(|load| address::is_in_buffer(load.operand(0))) {
            let step = motion::step(load.operand(0), order, header);
            let leaves_line = !step.terms.is_empty() || step.constant.unsigned_abs() >= CACHE_LINE / 2;
            if leaves_line
                && step.factors().all(|factor| factor.ty().is_int() && !order.defines(header, factor))
                && lines.insert(Index::loose(load.operand(0)).line())
            {
                found.push((load, step));
            }
        }
    }
    for (load, step) in found.into_iter().take(prefetch::MAX_LOADS) {
        let builder = Builder::before(load);
        let word = builder.module.int(64);
        let distance = indices::sum(&builder, word, &step, |factor| builder.resize_signed(factor, word));
        prefetch::line(&builder, builder.offset(load.operand(0), distance), Level::Second);
    }
}
