//! The one analysis of index arithmetic. It gives an integer or a pointer as a polynomial:
//!
//! ```text
//! constant + Σ scale × factor × factor...
//! ```
//!
//! A *factor* is a value that is not taken apart: an id, an argument, a load or a phi. So `&a[y * n + x]` is
//! `a + 4·n·y + 4·x`, in which the coefficient of an id is its stride, and may be known only at run time.
//!
//! The polynomial equals the value in the wrapping arithmetic of the value's type. A change of width breaks that if
//! the value is too large, so the walk notes a *condition* for each one that it looks through.
//!
//! [`Parts`] is all that knows the opcodes. How an index moves in a loop comes from LLVM's ScalarEvolution.

use super::address::{CACHE_LINE, Offset};
use crate::llvm::{Function, Layout, Opcode, Term as Evolving, Value};

/// The most instructions that one index is followed through.
const MAX_STEPS: u32 = 48;
/// A product of sums that would have more terms than this stays a factor.
const MAX_PRODUCT_TERMS: usize = 8;

/// One step of index arithmetic.
pub enum Parts<'ir> {
    /// A constant, and operands with their scales.
    Sum(i64, Vec<(Value<'ir>, i64)>),
    Product(Value<'ir>, Factor<'ir>),
    /// The operand itself, if it lies between 0 and 2 to this power.
    Resized(Value<'ir>, u32),
}

impl<'ir> Parts<'ir> {
    pub fn of(value: Value<'ir>, layout: Layout<'ir>) -> Option<Parts<'ir>> {
        use Opcode::*;
        let opcode = value.opcode().filter(|_| bits_of(value).is_some())?;
        let constant = |of: Value| of.operand(1).as_int();
        let scaled = |scales: &[i64]| value.operands().zip(scales.iter().copied()).collect();
        let left = (value.operand_count() > 0).then(|| value.operand(0))?;
        Some(match opcode {
            LLVMAdd => Parts::Sum(0, scaled(&[1, 1])),
            LLVMOr if value.is_disjoint() => Parts::Sum(0, scaled(&[1, 1])),
            LLVMSub => Parts::Sum(0, scaled(&[1, -1])),
            LLVMXor if constant(value) == Some(-1) => Parts::Sum(-1, scaled(&[-1])),
            LLVMMul => match constant(value) {
                Some(scale) => Parts::Sum(0, scaled(&[scale])),
                None => Parts::Product(left, Factor::Value(value.operand(1))),
            },
            LLVMShl => match constant(value) {
                Some(shift) => Parts::Sum(0, scaled(&[1i64.checked_shl(shift.try_into().ok()?)?])),
                None => Parts::Product(left, Factor::PowerOfTwo(value.operand(1))),
            },
            LLVMAddrSpaceCast | LLVMPtrToInt | LLVMIntToPtr if bits_of(left) == bits_of(value) => {
                Parts::Sum(0, scaled(&[1]))
            }
            LLVMGetElementPtr => {
                let Offset { constant, scaled } = Offset::of(value, layout);
                let is_wide = scaled.iter().all(|&(index, _)| bits_of(index) == Some(64));
                is_wide.then(|| Parts::Sum(constant, [vec![(left, 1)], scaled].concat()))?
            }
            LLVMTrunc | LLVMSExt | LLVMZExt | LLVMPtrToInt => {
                Parts::Resized(left, bits_of(left)?.min(bits_of(value)?) - 1)
            }
            // LLVM writes a truncation and an extension in these two ways.
            LLVMAnd if constant(value) == Some(u32::MAX.into()) => Parts::Resized(left, 31),
            LLVMAShr if constant(value) == Some(32) && bits_of(value) == Some(64) => {
                let is_pair = left.is(LLVMShl) && constant(left) == Some(32);
                is_pair.then(|| Parts::Resized(left.operand(0), 31))?
            }
            _ => return None,
        })
    }
}

/// `None` unless the value is a pointer, or an integer of up to 64 bits.
pub fn bits_of(value: Value) -> Option<u32> {
    let ty = value.ty();
    if ty.is_pointer() { Some(64) } else { ty.is_int().then(|| ty.int_bits()).filter(|&bits| bits <= 64) }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Factor<'ir> {
    Value(Value<'ir>),
    /// 2 to the power of a value.
    PowerOfTwo(Value<'ir>),
}

impl<'ir> Factor<'ir> {
    pub fn value(self) -> Value<'ir> {
        let (Factor::Value(value) | Factor::PowerOfTwo(value)) = self;
        value
    }
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term<'ir> {
    /// Never empty.
    pub factors: Vec<Factor<'ir>>,
    pub scale: i64,
}

#[derive(Clone, Default)]
pub struct Index<'ir> {
    pub constant: i64,
    /// No two have the same factors.
    pub terms: Vec<Term<'ir>>,
}

impl<'ir> Index<'ir> {
    /// A polynomial with no conditions.
    pub fn exact(value: Value<'ir>) -> Index<'ir> {
        Index::down_to(value, &|_| false)
    }

    /// As [`exact`](Self::exact), where the values that satisfy `is_factor` are not taken apart.
    pub fn down_to(value: Value<'ir>, is_factor: &dyn Fn(Value<'ir>) -> bool) -> Index<'ir> {
        Walk::new(is_factor, |_| false).index(value)
    }

    /// A polynomial of wider factors whose low bits are the value.
    pub fn in_low_bits(value: Value<'ir>) -> Index<'ir> {
        Walk::new(&|_| false, |change| change.is(Opcode::LLVMTrunc)).index(value)
    }

    /// A polynomial that ignores overflow, for where a wrong answer costs only time.
    pub fn loose(value: Value<'ir>) -> Index<'ir> {
        Walk::new(&|_| false, |_| true).index(value)
    }

    /// By how much it changes, to first order, if each factor changes by what `of_factor` gives.
    pub fn change(&self, of_factor: &mut dyn FnMut(Value<'ir>) -> Index<'ir>) -> Index<'ir> {
        let mut change = Index::default();
        for term in &self.terms {
            for (position, factor) in term.factors.iter().enumerate() {
                let Factor::Value(value) = *factor else { continue };
                let others = [&term.factors[..position], &term.factors[position + 1..]].concat();
                change.add(&of_factor(value), term.scale, &others);
            }
        }
        change
    }

    /// What it adds to `base`, if it is that plus something else.
    pub fn beyond(mut self, base: Value<'ir>) -> Option<Index<'ir>> {
        let is_base = |term: &Term<'ir>| term.scale == 1 && term.factors == [Factor::Value(base)];
        self.terms.remove(self.terms.iter().position(is_base)?);
        Some(self)
    }

    pub fn is_zero(&self) -> bool {
        self.constant == 0 && self.terms.is_empty()
    }

    pub fn factors(&self) -> impl Iterator<Item = Value<'ir>> {
        self.terms.iter().flat_map(|term| &term.factors).map(|factor| factor.value())
    }

    /// The polynomial that gives the value as a true integer, provided that each factor lies between 0 and the number
    /// that `greatest` gives for it. `None` if even then a part of it may be too large for its type.
    pub fn within(value: Value<'ir>, greatest: &dyn Fn(Value<'ir>) -> Option<u64>) -> Option<Index<'ir>> {
        let mut walk = Walk::new(&|_| false, |_| true);
        let index = walk.index(value);
        let fits =
            |index: &Index<'ir>, bits: u32| index.greatest(greatest).is_some_and(|most| most >> bits == 0);
        let holds = walk.conditions.iter().all(|(part, bits)| fits(part, *bits));
        (holds && fits(&index, bits_of(value)? - 1)).then_some(index)
    }

    /// `None` if it may be negative.
    fn greatest(&self, of_factor: &dyn Fn(Value<'ir>) -> Option<u64>) -> Option<u64> {
        self.terms.iter().try_fold(u64::try_from(self.constant).ok()?, |sum, term| {
            let times = |product: u64, factor: &Factor<'ir>| match *factor {
                Factor::Value(value) => product.checked_mul(of_factor(value)?),
                Factor::PowerOfTwo(_) => None,
            };
            sum.checked_add(term.factors.iter().try_fold(u64::try_from(term.scale).ok()?, times)?)
        })
    }

    /// The values that are added to the constant, if that is all that it does.
    pub fn summands(&self) -> Option<Vec<Value<'ir>>> {
        let summand = |term: &Term<'ir>| match term.factors[..] {
            [Factor::Value(value)] if term.scale == 1 => Some(value),
            _ => None,
        };
        self.terms.iter().map(summand).collect()
    }

    /// The one value from which it has a constant offset.
    pub fn base(&self) -> Option<Value<'ir>> {
        <[Value; 1]>::try_from(self.summands()?).ok().map(|[base]| base)
    }

    /// The terms in an order that is the same for all indices, and so can be compared. It may differ between runs.
    pub fn varying_part(mut self) -> Vec<Term<'ir>> {
        self.terms.iter_mut().for_each(|term| term.factors.sort_unstable());
        self.terms.sort_unstable();
        self.terms
    }

    /// Equal for addresses that differ by a small constant, so that one prefetch serves them all.
    pub fn line(self) -> (i64, Vec<Term<'ir>>) {
        (self.constant / CACHE_LINE as i64, self.varying_part())
    }

    fn factor(factor: Factor<'ir>) -> Index<'ir> {
        Index { terms: vec![Term { factors: vec![factor], scale: 1 }], constant: 0 }
    }

    /// Adds `other × scale × factors`.
    fn add(&mut self, other: &Index<'ir>, scale: i64, factors: &[Factor<'ir>]) {
        let own = other.terms.iter().map(|term| (term.scale, &term.factors[..]));
        for (own_scale, own_factors) in own.chain([(other.constant, &[][..])]) {
            let (scale, factors) = (scale.wrapping_mul(own_scale), [own_factors, factors].concat());
            let count = |list: &[Factor], wanted| list.iter().filter(|&factor| factor == wanted).count();
            let is_alike = |term: &&mut Term<'ir>| {
                term.factors.len() == factors.len()
                    && factors.iter().all(|factor| count(&term.factors, factor) == count(&factors, factor))
            };
            match self.terms.iter_mut().find(is_alike) {
                _ if factors.is_empty() => self.constant = self.constant.wrapping_add(scale),
                Some(term) => term.scale = term.scale.wrapping_add(scale),
                None => self.terms.push(Term { factors, scale }),
            }
        }
        self.terms.retain(|term| term.scale != 0);
    }
}

struct Walk<'a, 'ir> {
    is_factor: &'a dyn Fn(Value<'ir>) -> bool,
    /// Whether it looks through a change of width.
    crosses: fn(Value) -> bool,
    steps: u32,
    /// Each of these must lie between 0 and 2 to the power beside it.
    conditions: Vec<(Index<'ir>, u32)>,
}

impl<'a, 'ir> Walk<'a, 'ir> {
    fn new(is_factor: &'a dyn Fn(Value<'ir>) -> bool, crosses: fn(Value) -> bool) -> Self {
        Walk { is_factor, crosses, steps: MAX_STEPS, conditions: Vec::new() }
    }

    fn index(&mut self, value: Value<'ir>) -> Index<'ir> {
        if let Some(constant) = value.as_int() {
            return Index { constant, ..Index::default() };
        }
        let known = self.conditions.len();
        self.take_apart(value).unwrap_or_else(|| {
            self.conditions.truncate(known);
            Index::factor(Factor::Value(value))
        })
    }

    fn take_apart(&mut self, value: Value<'ir>) -> Option<Index<'ir>> {
        value.as_instruction().filter(|&value| !(self.is_factor)(value))?;
        self.steps = self.steps.checked_sub(1)?;
        let mut index = Index::default();
        match Parts::of(value, value.function().module().layout())? {
            Parts::Sum(constant, operands) => {
                index.constant = constant;
                operands.into_iter().for_each(|(operand, scale)| index.add(&self.index(operand), scale, &[]));
            }
            Parts::Product(left, right) => {
                let left = self.index(left);
                let right = match right {
                    Factor::Value(right) => self.index(right),
                    power => Index::factor(power),
                };
                ((left.terms.len() + 1) * (right.terms.len() + 1) <= MAX_PRODUCT_TERMS).then_some(())?;
                right.terms.iter().for_each(|term| index.add(&left, term.scale, &term.factors));
                index.add(&left, right.constant, &[]);
            }
            Parts::Resized(operand, bits) => {
                index = (self.crosses)(value).then(|| self.index(operand))?;
                self.conditions.push((index.clone(), bits));
            }
        }
        Some(index)
    }
}

/// The constant by which each index rises in an iteration of the innermost loop that changes it.
pub fn steps_in_loops<'ir>(function: Function<'ir>, indices: &[Value<'ir>]) -> Vec<Option<i64>> {
    let step = |mut evolution: &crate::llvm::Evolution| {
        let moves = |operand: &&crate::llvm::Evolution| operand.has(Evolving::Recurrence);
        while evolution.term == Evolving::Sum {
            let [moving] = Vec::from_iter(evolution.operands.iter().filter(moves))[..] else { return None };
            evolution = moving;
        }
        (evolution.term == Evolving::Recurrence).then(|| evolution.operands[1].value?.as_int())?
    };
    if indices.is_empty() { Vec::new() } else { function.evolutions(indices).iter().map(step).collect() }
}
