//! Guesses how an address moves from one iteration of a loop to the next. Unlike ScalarEvolution, it also follows a counter
//! that only some paths advance, and ignores overflow. So it is only for prefetches, where a wrong answer costs only time.

use super::index::Index;
use super::order::Order;
use super::shapes::strides;
use crate::llvm::{Opcode, Value};

/// The most joins and choices that an address is followed through, and the most ways into each.
const MAX_DEPTH: u32 = 4;
const MAX_SOURCES: usize = 3;

pub struct Motion<'a, 'ir> {
    pub order: &'a Order<'ir>,
    /// The position of the loop's header.
    pub header: usize,
}

impl<'ir> Motion<'_, 'ir> {
    pub fn is_inside(&self, value: Value<'ir>) -> bool {
        value.is_instruction() && self.order.is_in_loop(value.block(), self.header)
    }

    /// By how much a value is likely to grow. Any part of it that cannot be followed is taken to stay.
    pub fn step(&self, value: Value<'ir>) -> Index<'ir> {
        self.step_within(value, MAX_DEPTH)
    }

    fn step_within(&self, value: Value<'ir>, depth: u32) -> Index<'ir> {
        Index::loose(value).change(&mut |factor| {
            let is_counter =
                || factor.is(Opcode::LLVMPHI) && self.order.position(factor.block()) == self.header;
            match self.is_inside(factor) {
                false => Index::default(),
                true if is_counter() => increase(factor, factor, MAX_DEPTH),
                true => by_any_source(factor, depth, |source, depth| self.step_within(source, depth)),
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
    if depth == 0 || !(strides::is_min_or_max(value) || value.is_any(&[Opcode::LLVMPHI, Opcode::LLVMSelect]))
    {
        return Index::default();
    }
    let sources = value.operands().filter(|source| source.ty() == value.ty() && source.is_instruction());
    sources
        .take(MAX_SOURCES)
        .map(|source| step(source, depth - 1))
        .find(|step| !step.is_zero())
        .unwrap_or_default()
}
