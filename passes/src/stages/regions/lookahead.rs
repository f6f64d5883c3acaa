//! Has a work-item prefetch what it will load in the next iteration of a loop with a barrier.
//!
//! Such a loop takes one block of a large array after another, mostly into local memory. A block is a few short rows, far
//! from those of the last, so the processor's prefetchers cannot follow. The group would wait for each block, and then compute
//! while the memory is idle.

use rustc_hash::FxHashSet;

use super::cuts;
use crate::analysis::address::{self, CACHE_LINE};
use crate::analysis::index::Index;
use crate::analysis::order::Order;
use crate::emit::{indices, prefetch};
use crate::llvm::{Builder, Opcode, Value};
use crate::model::primitive::Primitives;

/// The most joins and choices that an address is followed through.
const MAX_DEPTH: u32 = 4;

pub fn add<'ir>(order: &Order<'ir>, primitives: &Primitives<'ir>) {
    let with_cuts = cuts::loops_with_cuts(order, primitives);
    let (mut lines, mut found) = (FxHashSet::default(), Vec::new());
    for (position, block) in order.blocks() {
        let around = order.loops[position].iter().rev().find(|header| with_cuts.contains(header));
        let Some(&header) = around else { continue };
        let motion = Motion { order, header };
        let loads = block.instructions().filter(|load| load.is(Opcode::LLVMLoad));
        for load in loads.filter(|load| address::is_in_buffer(load.operand(0))) {
            let step = motion.step(load.operand(0), MAX_DEPTH);
            let leaves_line = !step.terms.is_empty() || step.constant.unsigned_abs() >= CACHE_LINE / 2;
            if leaves_line
                && step.factors().all(|factor| factor.ty().is_int() && !motion.is_inside(factor))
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
        prefetch::line(&builder, builder.offset(load.operand(0), distance));
    }
}

/// How values move from one iteration of a loop to the next.
struct Motion<'a, 'ir> {
    order: &'a Order<'ir>,
    header: usize,
}

impl<'ir> Motion<'_, 'ir> {
    fn is_inside(&self, value: Value<'ir>) -> bool {
        value.is_instruction() && self.order.is_in_loop(value.block(), self.header)
    }

    /// By how much a value is likely to grow. Any part of it that cannot be followed is taken to stay.
    fn step(&self, value: Value<'ir>, depth: u32) -> Index<'ir> {
        Index::loose(value).change(&mut |factor| {
            let is_counter =
                || factor.is(Opcode::LLVMPHI) && self.order.position(factor.block()) == self.header;
            match self.is_inside(factor) {
                false => Index::default(),
                true if is_counter() => increase(factor, factor, MAX_DEPTH),
                true => by_any_source(factor, depth, |source, depth| self.step(source, depth)),
            }
        })
    }
}

/// What the sources of `value` add to `counter`, on a path that adds anything.
fn increase<'ir>(value: Value<'ir>, counter: Value<'ir>, depth: u32) -> Index<'ir> {
    by_any_source(value, depth, |source, depth| {
        Index::loose(source).beyond(counter).unwrap_or_else(|| increase(source, counter, depth))
    })
}

/// The first step that is not zero, among those of the values from which a join, a choice or a clamp takes one.
fn by_any_source<'ir>(
    value: Value<'ir>,
    depth: u32,
    step: impl Fn(Value<'ir>, u32) -> Index<'ir>,
) -> Index<'ir> {
    let is_clamp = matches!(value.intrinsic(), Some("llvm.smin" | "llvm.smax" | "llvm.umin" | "llvm.umax"));
    if depth == 0 || !(is_clamp || value.is_any(&[Opcode::LLVMPHI, Opcode::LLVMSelect])) {
        return Index::default();
    }
    let sources = value.operands().filter(|source| source.ty() == value.ty() && source.is_instruction());
    sources.take(4).map(|source| step(source, depth - 1)).find(|step| !step.is_zero()).unwrap_or_default()
}
