//! Guesses how an address moves from one iteration of a loop to the next. Unlike ScalarEvolution, it also follows a counter
//! that only some paths advance, and ignores overflow. So it is only for prefetches, where a wrong answer costs only time.

use super::index::Index;
use super::order::Order;
use super::shapes::strides;
use crate::llvm::{Opcode, Value};

/// The most sources of joins and choices that one question follows.
const MAX_VISITS: u32 = 16;

/// By how much `value` is likely to grow in the loop whose header is at this position. Any part of it that cannot be
/// followed is taken to stay. A factor of the result that lies outside the loop is known throughout it.
pub fn step<'ir>(value: Value<'ir>, order: &Order<'ir>, header: usize) -> Index<'ir> {
    Search { order, header, visits: MAX_VISITS }.step(value)
}

struct Search<'a, 'ir> {
    order: &'a Order<'ir>,
    header: usize,
    visits: u32,
}

impl<'ir> Search<'_, 'ir> {
    fn step(&mut self, value: Value<'ir>) -> Index<'ir> {
        Index::loose(value).change(&mut |factor| match factor.is(Opcode::LLVMPHI)
            && self.order.position(factor.block()) == self.header
        {
            true => self.increase(factor, factor),
            false => self.by_any_source(factor, &Self::step),
        })
    }

    /// What the sources of `value` add to `counter`, on a path that adds anything.
    fn increase(&mut self, value: Value<'ir>, counter: Value<'ir>) -> Index<'ir> {
        self.by_any_source(value, &|this, source| match Index::loose(source).beyond(counter) {
            Some(step) => step,
            None => this.increase(source, counter),
        })
    }

    /// The first step that is not zero, among those of the values from which a join, a choice or a clamp takes one.
    fn by_any_source(
        &mut self,
        value: Value<'ir>,
        step: &dyn Fn(&mut Self, Value<'ir>) -> Index<'ir>,
    ) -> Index<'ir> {
        let (order, header) = (self.order, self.header);
        let chooses = order.defines(header, value)
            && (value.is_any(&[Opcode::LLVMPHI, Opcode::LLVMSelect]) || strides::is_min_or_max(value));
        let sources = chooses.then(|| value.operands()).into_iter().flatten();
        sources
            .filter(|&source| source.ty() == value.ty() && order.defines(header, source))
            .map_while(|source| {
                self.visits = self.visits.checked_sub(1)?;
                Some(step(self, source))
            })
            .find(|step| !step.is_zero())
            .unwrap_or_default()
    }
}
