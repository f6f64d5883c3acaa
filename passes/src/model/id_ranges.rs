//! What the facts about a launch say of its ids.

use ncpu_abi::fact::{Fact, SMALL_IDS};

use super::kernel;
use super::primitive::Id;

/// The half-open range of an id's values, if the facts narrow it.
pub fn range_of(id: Id, facts: &[Fact]) -> Option<(u64, u64)> {
    let local = |axis: usize| {
        facts.iter().find_map(|fact| {
            if let Fact::LocalSize(sizes) = fact { Some(u64::from(sizes[axis])) } else { None }
        })
    };
    let global = |axis: usize| kernel::global_size(facts)[axis];
    let groups = |axis| Some(global(axis)?.div_ceil(local(axis)?));
    let small = facts.contains(&Fact::SmallIds).then_some(SMALL_IDS);
    let has_no_offset = facts.contains(&Fact::NoOffset);
    let (only, below) = (|value| (value, value + 1), |end| (0, end));
    let count = |known: Option<u64>| known.map(only).or(small.map(|most| (1, most + 1)));
    match id {
        Id::GlobalId(axis) => global(axis).filter(|_| has_no_offset).or(small).map(below),
        Id::GlobalSize(axis) => count(global(axis)),
        Id::GlobalOffset(_) => has_no_offset.then_some(1).or(small).map(below),
        Id::GroupId(axis) => groups(axis).or(global(axis)).or(small).map(below),
        Id::GroupCount(axis) => count(groups(axis)),
        Id::LocalId(axis) => local(axis).map(below),
        Id::LocalLinearId => (0..3).try_fold(1u64, |items, axis| items.checked_mul(local(axis)?)).map(below),
        _ => None,
    }
}
