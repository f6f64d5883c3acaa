//! Recognizes `group id × local size + local id`, as CUDA's programmers write it, for the global id less the offset.
//!
//! A kernel that then reads nothing else of its group runs whole rows of the range. The two are equal in the wrapping
//! arithmetic of any width, so no fact is needed. Facts reveal more such sums: a constant that is the local size, or a
//! group id that loses nothing when it is cut to 32 bits.
//!
//! [`replace_sums`] finds that sum where it stands alone. But its terms may be spread over a longer one, as in
//! `row + block × size + thread`, and `groups × size` may stand for the global size. If nothing uses an axis's ids but
//! in these two ways, then no value depends on the size of a group, and [`merge_groups`] computes each as if the axis
//! had one group.

use indexmap::{IndexMap, IndexSet};

use crate::analysis::index::{self, Factor, Index, Term};
use crate::llvm::{Builder, Function, Opcode, Value};
use crate::model::primitive::{Id, Primitives};

/// `local_size` is that of a full group, if it is known.
pub fn recognize<'ir>(kernel: Function<'ir>, local_size: Option<[u64; 3]>, primitives: &Primitives<'ir>) {
    if kernel.instructions().any(|call| matches!(primitives.id(call), Some(Id::GroupId(_)))) {
        let axes =
            [0, 1, 2].map(|number| Axis { number, size: local_size.map(|sizes| sizes[number]), primitives });
        replace_sums(kernel, &axes);
        axes.iter().for_each(|axis| merge_groups(kernel, axis));
    }
}

fn replace_sums<'ir>(kernel: Function<'ir>, axes: &[Axis<'_, 'ir>]) {
    for sum in kernel.instructions().filter(|sum| sum.is_any(&[Opcode::LLVMAdd, Opcode::LLVMOr])) {
        let Some(index) = index::bits_of(sum).map(|_| Index::in_low_bits(sum)) else { continue };
        let is_global = |axis: &&Axis<'_, 'ir>| {
            let is_item = |term: &Term<'ir>| {
                let (ids, rest) = axis.split(term);
                term.scale == 1 && ids == [Id::LocalId(axis.number)] && rest.is_empty()
            };
            index.terms.len() == 2 && index.terms.iter().any(is_item) && axis.ignores_groups(&index)
        };
        if let Some(axis) = axes.iter().find(is_global) {
            let builder = Builder::before(sum);
            let position = builder.resize(axis.position(&builder), sum.ty());
            sum.replace_and_erase(builder.add(position, sum.ty().int(index.constant)));
        }
    }
}

fn merge_groups<'ir>(kernel: Function<'ir>, axis: &Axis<'_, 'ir>) {
    let calls = Vec::from_iter(kernel.instructions().filter_map(|call| Some((call, axis.id(call)?))));
    let Some(steps) = steps_to_whole_values(calls.iter().map(|&(call, _)| call), axis) else { return };
    // Their operands get other values.
    for step in steps {
        if step.is(Opcode::LLVMOr) {
            step.replace_and_erase(Builder::before(step).add(step.operand(0), step.operand(1)));
        } else {
            step.drop_poison_flags();
        }
    }
    for (call, id) in calls {
        let builder = Builder::before(call);
        call.replace_and_erase(match id {
            Id::GroupId(_) => builder.module.i64(0),
            Id::LocalId(_) => axis.position(&builder),
            Id::GroupCount(_) => builder.module.i64(1),
            _ => Id::GlobalSize(axis.number).read(&builder),
        });
    }
}

/// The arithmetic that leads from the ids to *whole* values, which do not depend on the size of a group. `None` if
/// anything else uses a value on the way.
fn steps_to_whole_values<'ir>(
    ids: impl Iterator<Item = Value<'ir>>,
    axis: &Axis<'_, 'ir>,
) -> Option<Vec<Value<'ir>>> {
    let mut partial = IndexSet::<Value>::from_iter(ids);
    let (id_count, mut whole, mut next) = (partial.len(), IndexMap::new(), 0);
    while let Some(&value) = partial.get_index(next) {
        for user in value.users() {
            let index = index::bits_of(user).map(|_| Index::in_low_bits(user))?;
            if index.terms.iter().any(|term| term.factors.contains(&Factor::Value(user))) {
                return None;
            } else if axis.ignores_groups(&index) {
                whole.insert(user, index);
            } else {
                partial.insert(user);
            }
        }
        next += 1;
    }
    // A long polynomial is cut short, and may then have a factor that hides an id.
    let hides_id = |factor: &Factor<'ir>| match *factor {
        Factor::Value(value) => partial.get_index_of(&value).is_some_and(|place| place >= id_count),
        Factor::PowerOfTwo(value) => partial.contains(&value),
    };
    let is_sure =
        !whole.values().flat_map(|index| &index.terms).any(|term| term.factors.iter().any(hides_id));
    is_sure.then(|| partial.iter().skip(id_count).chain(whole.keys()).copied().collect())
}

struct Axis<'a, 'ir> {
    number: usize,
    size: Option<u64>,
    primitives: &'a Primitives<'ir>,
}

impl<'ir> Axis<'_, 'ir> {
    /// The id that a value reads, if it is one of the four that say how this axis is divided.
    fn id(&self, value: Value<'ir>) -> Option<Id> {
        let own = [Id::GroupId, Id::LocalId, Id::LocalSize, Id::GroupCount].map(|id| id(self.number));
        self.primitives.id(value).filter(|id| own.contains(id))
    }

    fn position(&self, builder: &Builder<'ir>) -> Value<'ir> {
        builder.sub(Id::GlobalId(self.number).read(builder), Id::GlobalOffset(self.number).read(builder))
    }

    /// A term's ids of this axis, and its other factors, both sorted.
    fn split(&self, term: &Term<'ir>) -> (Vec<Id>, Vec<Factor<'ir>>) {
        let (mut ids, mut rest) = (Vec::new(), Vec::new());
        for &factor in &term.factors {
            match self.id(factor.value()).filter(|_| matches!(factor, Factor::Value(_))) {
                Some(id) => ids.push(id),
                None => rest.push(factor),
            }
        }
        ids.sort_unstable();
        rest.sort_unstable();
        (ids, rest)
    }

    /// Whether a polynomial has the ids of this axis only as multiples of the position and of the global size.
    fn ignores_groups(&self, index: &Index<'ir>) -> bool {
        // For each product of other factors: the scale of the group's start, less what that of the local id asks for.
        let mut excess = IndexMap::<_, i64>::new();
        for term in &index.terms {
            let (ids, rest) = self.split(term);
            let change = match (ids.as_slice(), self.size) {
                ([], _) | ([Id::LocalSize(_), Id::GroupCount(_)], None) => continue,
                ([Id::LocalSize(_), Id::GroupId(_)], None) | ([Id::GroupId(_)], Some(_)) => term.scale,
                ([Id::LocalId(_)], size) => term.scale.wrapping_mul(size.unwrap_or(1) as i64).wrapping_neg(),
                _ => return false,
            };
            let sum = excess.entry(rest).or_default();
            *sum = sum.wrapping_add(change);
        }
        excess.values().all(|&sum| sum == 0)
    }
}
