//! Lets the values of one variable share an array, as a register allocator coalesces copies.
//!
//! ```text
//! for (...) { barrier(); if (busy) sum += ...; barrier(); }
//! ```
//!
//! Here `sum` is one SSA value at the first barrier and another at the second. With an array for each, every iteration
//! would copy one to the other. With one *home* for both, only the addition stores.
//!
//! A home always holds the one of its values that is live, so no two of them may be live at once. A phi then stores only on
//! the edges that bring a value from elsewhere.

use rustc_hash::{FxHashMap, FxHashSet};

use super::liveness::{self, Sides};
use crate::analysis::order::Order;
use crate::llvm::{Block, Opcode, Value};

/// The most values in one home, which bounds the tests between them.
const MAX_VALUES: usize = 32;

/// Groups the values that are to be `stored`, and the phis that lie between them. `is_free` says that a value is
/// carried across cuts in no other way. `ranks` orders the instructions of each block.
pub fn find<'ir>(
    stored: &[Value<'ir>],
    cuts: &[Sides<'ir>],
    ranks: &FxHashMap<Value<'ir>, usize>,
    is_free: impl Fn(Value<'ir>) -> bool,
) -> Vec<Vec<Value<'ir>>> {
    let Some(first) = stored.first() else { return Vec::new() };
    let between = phis_after(stored, &Order::of(first.function()), cuts, is_free);
    let mut lives = Lives { ranks, entered: FxHashMap::default() };
    let mut homes = Vec::from_iter(stored.iter().map(|&value| vec![value]));
    let mut numbers: FxHashMap<Value, usize> = stored.iter().copied().zip(0..).collect();
    let mut pending = Vec::from_iter(stored.iter().rev().copied().filter(|value| value.is(Opcode::LLVMPHI)));
    while let Some(phi) = pending.pop() {
        for source in phi.operands() {
            let (own, other) = (numbers[&phi], numbers.get(&source).copied());
            let joining = match other {
                Some(other) if other != own => homes[other].clone(),
                None if between.contains(&source) => vec![source],
                _ => continue,
            };
            let mut pairs = homes[own].iter().flat_map(|&one| joining.iter().map(move |&other| (one, other)));
            if homes[own].len() + joining.len() > MAX_VALUES
                || pairs.any(|(one, other)| lives.overlap(one, other))
            {
                continue;
            }
            match other {
                Some(other) => homes[other].clear(),
                None => pending.push(source),
            }
            numbers.extend(joining.iter().map(|&value| (value, own)));
            homes[own].extend(joining);
        }
    }
    homes.retain(|home| !home.is_empty());
    homes
}

/// The phis that the stored values lead to, other than in a loop without a cut, where a register serves better.
fn phis_after<'ir>(
    stored: &[Value<'ir>],
    order: &Order<'ir>,
    cuts: &[Sides<'ir>],
    is_free: impl Fn(Value<'ir>) -> bool,
) -> FxHashSet<Value<'ir>> {
    let loops = |block: Block<'ir>| &order.loops[order.position(block)];
    let with_cuts = FxHashSet::from_iter(cuts.iter().flat_map(|cut| loops(cut.leave)));
    let is_between = |&phi: &Value<'ir>| {
        phi.is(Opcode::LLVMPHI)
            && is_free(phi)
            && loops(phi.block()).last().is_none_or(|own| with_cuts.contains(own))
    };
    let (mut found, mut pending) = (FxHashSet::default(), stored.to_vec());
    while let Some(value) = pending.pop() {
        pending.extend(value.users().filter(is_between).filter(|&phi| found.insert(phi)));
    }
    found
}

struct Lives<'a, 'ir> {
    ranks: &'a FxHashMap<Value<'ir>, usize>,
    /// For each value, the blocks at whose start it is live.
    entered: FxHashMap<Value<'ir>, FxHashSet<Block<'ir>>>,
}

impl<'ir> Lives<'_, 'ir> {
    fn overlap(&mut self, one: Value<'ir>, other: Value<'ir>) -> bool {
        let are_twins = one.is(Opcode::LLVMPHI) && other.is(Opcode::LLVMPHI) && one.block() == other.block();
        are_twins || self.outlives(one, other) || self.outlives(other, one)
    }

    /// Whether `value` is still needed once `later` has been defined.
    fn outlives(&mut self, value: Value<'ir>, later: Value<'ir>) -> bool {
        let (block, rank) = (later.block(), self.ranks[&later]);
        let entered = self.entered.entry(value).or_insert_with(|| liveness::entered_blocks(value));
        let is_used_later = |(user, _, place): (Value<'ir>, usize, Block<'ir>)| {
            place == block && (user.is(Opcode::LLVMPHI) || self.ranks[&user] > rank)
        };
        let exists = entered.contains(&block) || (value.block() == block && self.ranks[&value] < rank);
        exists
            && (block.successors().iter().any(|next| entered.contains(next))
                || liveness::uses(value).into_iter().any(is_used_later))
    }
}
