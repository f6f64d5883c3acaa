//! Emits the least and the greatest value that an address or an index takes in a whole launch.
//!
//! The bounds are those of a true integer that equals the value modulo its type's size. So sums, products and
//! truncations need no care. Where the value's own reading matters, as in an extension, the test requires that the
//! bounds lie within its type. It also requires that they stay so small that none of this arithmetic overflows.

use rustc_hash::FxHashMap;

use super::test::{Test, is_known_at_launch};
use crate::llvm::{Evolution, Opcode, Predicate, Term, Value};
use crate::model::inputs::Input;
use crate::model::primitive::Id;

/// Every address is below 2 to this power, and sums of a few such numbers do not overflow.
const MAX_BITS: u32 = 56;

/// Two `i64`s, both included.
#[derive(Clone, Copy)]
pub struct Bounds<'ir> {
    pub least: Value<'ir>,
    pub greatest: Value<'ir>,
}

/// That an expression is below a value that is known at launch.
#[derive(Clone, Copy)]
pub struct Limit<'ir> {
    pub end: Value<'ir>,
    pub is_signed: bool,
}

pub struct Bounder<'a, 'kernel, 'ir> {
    pub test: &'a mut Test<'kernel, 'ir>,
    /// What holds wherever the values are used, by the expression's identity.
    pub limits: FxHashMap<usize, Limit<'ir>>,
    pub known: FxHashMap<usize, Bounds<'ir>>,
}

/// Whether [`Bounder::of`] can take this.
pub fn exist(evolution: &Evolution) -> bool {
    let is_leaf = |value: Value| is_known_at_launch(value) || id_of(value).is_some();
    (1..=64).contains(&evolution.bits)
        && evolution.value.is_none_or(is_leaf)
        && evolution.operands.iter().all(exist)
}

/// The id that a value is, and the one that counts its values.
fn id_of(value: Value) -> Option<(Id, Id)> {
    let function = value.as_parameter()?.parameter_owner();
    let pairs = |axis| {
        [
            (Id::GlobalId(axis), Id::GlobalSize(axis)),
            (Id::LocalId(axis), Id::LocalSize(axis)),
            (Id::GroupId(axis), Id::GroupCount(axis)),
        ]
    };
    (0..3).flat_map(pairs).find(|&(id, _)| Input::Id(id).of(function) == value)
}

impl<'ir> Bounder<'_, '_, 'ir> {
    pub fn of(&mut self, evolution: &Evolution<'ir>) -> Bounds<'ir> {
        if let Some(&known) = self.known.get(&evolution.identity) {
            return known;
        }
        let mut bounds = self.unlimited(evolution);
        if let Some(Limit { end, is_signed }) = self.limits.get(&evolution.identity).copied() {
            let end = self.leaf(end);
            [bounds, end]
                .into_iter()
                .for_each(|bounds| self.require_within(bounds, evolution.bits - 1, is_signed));
            let builder = &self.test.builder;
            let last = builder.sub(end.least, builder.module.i64(1));
            bounds.greatest =
                self.extreme("llvm.smax", self.extreme("llvm.smin", bounds.greatest, last), bounds.least);
        }
        self.known.insert(evolution.identity, bounds);
        bounds
    }

    fn unlimited(&mut self, evolution: &Evolution<'ir>) -> Bounds<'ir> {
        let operands = Vec::from_iter(evolution.operands.iter().map(|operand| self.of(operand)));
        // Below 2^(bits - 1), the signed and the unsigned readings agree.
        let require_plain = |this: &mut Self, index: usize, may_be_negative: bool| {
            this.require_within(operands[index], evolution.operands[index].bits - 1, may_be_negative);
            operands[index]
        };
        match evolution.term {
            Term::Unknown => unreachable!("such an expression has no bounds"),
            Term::Value => self.leaf(evolution.value.expect("this term has a value")),
            Term::Truncation => operands[0],
            Term::SignExtension => require_plain(self, 0, true),
            Term::ZeroExtension => {
                self.require_within(operands[0], evolution.operands[0].bits, false);
                operands[0]
            }
            Term::Sum => operands[1..].iter().fold(operands[0], |sum, &next| self.sum(sum, next)),
            Term::Product => {
                operands[1..].iter().fold(operands[0], |product, &next| self.product(product, next))
            }
            Term::Quotient => {
                let [dividend, divisor] = [0, 1].map(|index| require_plain(self, index, false));
                let builder = &self.test.builder;
                let divide =
                    |left, right| builder.udiv(left, self.extreme("llvm.smax", right, builder.module.i64(1)));
                Bounds {
                    least: divide(dividend.least, divisor.greatest),
                    greatest: divide(dividend.greatest, divisor.least),
                }
            }
            Term::Least | Term::Greatest => {
                (0..operands.len()).for_each(|index| _ = require_plain(self, index, false));
                let name = if evolution.term == Term::Least { "llvm.smin" } else { "llvm.smax" };
                operands[1..].iter().fold(operands[0], |so_far, next| Bounds {
                    least: self.extreme(name, so_far.least, next.least),
                    greatest: self.extreme(name, so_far.greatest, next.greatest),
                })
            }
            Term::Recurrence => {
                let steps =
                    Bounds { least: self.test.builder.module.i64(0), ..require_plain(self, 2, false) };
                let distance = self.product(operands[1], steps);
                self.sum(operands[0], distance)
            }
        }
    }

    fn leaf(&mut self, value: Value<'ir>) -> Bounds<'ir> {
        let word = self.test.builder.module.int(64);
        let bounds = if let Some((id, count)) = id_of(value) {
            let least =
                if let Id::GlobalId(axis) = id { self.test.id(Id::GlobalOffset(axis)) } else { word.zero() };
            let builder = &self.test.builder;
            Bounds { least, greatest: builder.add(least, builder.sub(self.test.id(count), word.int(1))) }
        } else {
            let own = self.test.recompute(value);
            let builder = &self.test.builder;
            let own = if own.ty().is_pointer() {
                builder.pointer_cast(own, word)
            } else {
                builder.resize_signed(own, word)
            };
            Bounds { least: own, greatest: own }
        };
        if value.ty().is_pointer() || value.ty().int_bits() > MAX_BITS {
            self.require_within(bounds, MAX_BITS, true);
        }
        bounds
    }

    fn sum(&mut self, left: Bounds<'ir>, right: Bounds<'ir>) -> Bounds<'ir> {
        let builder = &self.test.builder;
        let sum = Bounds {
            least: builder.add(left.least, right.least),
            greatest: builder.add(left.greatest, right.greatest),
        };
        self.require_within(sum, MAX_BITS, true);
        sum
    }

    fn product(&mut self, left: Bounds<'ir>, right: Bounds<'ir>) -> Bounds<'ir> {
        let ends = |bounds: Bounds<'ir>| indexmap::IndexSet::<_>::from_iter([bounds.least, bounds.greatest]);
        let module = self.test.builder.module;
        let with_flag = module.struct_of(&[module.int(64), module.int(1)], false);
        let mut corners = Vec::new();
        for (one, other) in
            ends(left).into_iter().flat_map(|one| ends(right).into_iter().map(move |other| (one, other)))
        {
            let builder = &self.test.builder;
            let product = builder.intrinsic("llvm.smul.with.overflow", with_flag, &[one, other]);
            corners.push(builder.member(product, 0));
            self.test.require(builder.not(builder.member(product, 1)));
        }
        let [least, greatest] = ["llvm.smin", "llvm.smax"].map(|name| {
            corners[1..].iter().fold(corners[0], |so_far, &next| self.extreme(name, so_far, next))
        });
        self.require_within(Bounds { least, greatest }, MAX_BITS, true);
        Bounds { least, greatest }
    }

    pub fn extreme(&self, name: &str, one: Value<'ir>, other: Value<'ir>) -> Value<'ir> {
        self.test.builder.intrinsic(name, one.ty(), &[one, other])
    }

    /// Requires sizes below 2^`bits`.
    fn require_within(&mut self, bounds: Bounds<'ir>, bits: u32, may_be_negative: bool) {
        let (builder, end) = (&self.test.builder, 1i64 << bits.min(MAX_BITS));
        let first = if may_be_negative { -end } else { 0 };
        let is_within = |value: Value<'ir>| {
            builder.compare(
                Predicate::LLVMIntULT,
                builder.binary(Opcode::LLVMSub, value, value.ty().int(first)),
                value.ty().int(end - first),
            )
        };
        self.test.require(builder.and(is_within(bounds.least), is_within(bounds.greatest)));
    }
}
