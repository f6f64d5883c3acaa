//! Follows the bits that come from unwritten memory through a function's values.
//!
//! Each value gets a *mask* of such bits. Instructions that only move bits move the mask in the same way, and `and`,
//! `or` and `select` clear what cannot affect their result. Any other taints each lane of its result that has a tainted
//! operand. Where the rules lose track, as at a call that is not inlined, a value counts as written.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::llvm::{Builder, Function, Module, Opcode, Type, Value};
use crate::model::primitive::Primitives;

#[derive(Clone, Copy)]
pub struct Taint<'ir> {
    /// Integers of the value's shape.
    pub mask: Value<'ir>,
    /// As `watch.h` describes it. It means nothing while the mask is zero.
    pub origin: Value<'ir>,
}

impl<'ir> Taint<'ir> {
    /// The origin, or 0 if no bit is tainted.
    pub fn origin_if_any(self, builder: &Builder<'ir>) -> Value<'ir> {
        builder.select(has_any(builder, self.mask), self.origin, builder.module.i64(0))
    }
}

/// `None` for a type whose bits are not followed.
pub fn mask_type<'ir>(module: Module<'ir>, ty: Type<'ir>) -> Option<Type<'ir>> {
    let lane = ty.scalar().is_scalar().then(|| module.int(module.layout().bits(ty.scalar()) as u32))?;
    Some(ty.with_element(lane))
}

fn has_any<'ir>(builder: &Builder<'ir>, mask: Value<'ir>) -> Value<'ir> {
    let bits = builder.module.layout().bits(mask.ty());
    builder.is_not_zero(builder.bitcast(mask, builder.module.int(bits as u32)))
}

pub struct Taints<'a, 'ir> {
    primitives: &'a Primitives<'ir>,
    /// A value that is missing is never tainted.
    by_value: FxHashMap<Value<'ir>, Taint<'ir>>,
    phis: Vec<Value<'ir>>,
}

impl<'a, 'ir> Taints<'a, 'ir> {
    /// The caller will [`set`](Self::set) the taints of the sources, or of the values that replace them.
    pub fn new(
        function: Function<'ir>,
        primitives: &'a Primitives<'ir>,
        is_source: impl Fn(Value<'ir>) -> bool,
    ) -> Self {
        let mut taints = Self { primitives, by_value: FxHashMap::default(), phis: Vec::new() };
        let mut pending = Vec::from_iter(function.instructions().filter(|&value| is_source(value)));
        let mut reached = FxHashSet::default();
        while let Some(value) = pending.pop() {
            pending.extend(value.users().filter(|&user| taints.passes_on(user) && reached.insert(user)));
        }
        taints
            .phis
            .extend(function.instructions().filter(|phi| phi.is(Opcode::LLVMPHI) && reached.contains(phi)));
        for &phi in &taints.phis {
            let (builder, module) = (Builder::before(phi), function.module());
            let ty = mask_type(module, phi.ty()).expect("it passes a taint on");
            taints.by_value.insert(phi, Taint { mask: builder.phi(ty), origin: builder.phi(module.int(64)) });
        }
        taints
    }

    pub fn of(&self, value: Value<'ir>) -> Option<Taint<'ir>> {
        self.by_value.get(&value).copied()
    }

    pub fn set(&mut self, value: Value<'ir>, taint: Taint<'ir>) {
        self.by_value.insert(value, taint);
    }

    /// `freeze` does not: an optimizer adds it where it branches on a value that the source may never have used.
    fn passes_on(&self, instruction: Value<'ir>) -> bool {
        let is_computed = match instruction.opcode() {
            Some(Opcode::LLVMCall) => {
                !instruction.may_write() && self.primitives.called_by(instruction).is_none()
            }
            Some(Opcode::LLVMFreeze | Opcode::LLVMAlloca) => false,
            _ => !instruction.is_access(),
        };
        is_computed && mask_type(instruction.function().module(), instruction.ty()).is_some()
    }

    /// Gives an instruction the taint of its operands, which have theirs.
    pub fn follow(&mut self, instruction: Value<'ir>) {
        let tainted = Vec::from_iter(instruction.operands().filter_map(|operand| self.of(operand)));
        if tainted.is_empty() || instruction.is(Opcode::LLVMPHI) || !self.passes_on(instruction) {
            return;
        }
        let builder = Builder::before(instruction);
        let ty = mask_type(builder.module, instruction.ty()).expect("it passes a taint on");
        let mask = self.exact_mask(&builder, instruction, ty).unwrap_or_else(|| {
            let masks = tainted.iter().map(|taint| spread(&builder, taint.mask, ty));
            masks.reduce(|all, mask| builder.or(all, mask)).expect("an operand is tainted")
        });
        let first_tainted = |later, taint: &Taint<'ir>| match taint.origin == later {
            true => later,
            false => builder.select(has_any(&builder, taint.mask), taint.origin, later),
        };
        let origin = tainted.iter().rev().fold(tainted[tainted.len() - 1].origin, first_tainted);
        self.set(instruction, Taint { mask, origin });
    }

    /// The results may be poison where the instruction's is, and are frozen so that a hook can branch on them.
    fn exact_mask(
        &self,
        builder: &Builder<'ir>,
        instruction: Value<'ir>,
        ty: Type<'ir>,
    ) -> Option<Value<'ir>> {
        use Opcode::*;
        let operand = |index| instruction.operand(index);
        let mask = |index| self.mask_of(builder.module, operand(index));
        let or_spread = |moved: Value<'ir>, index| match self.of(operand(index)) {
            Some(taint) => builder.or(builder.freeze(moved), spread(builder, taint.mask, ty)),
            None => builder.freeze(moved),
        };
        Some(match instruction.opcode()? {
            opcode @ (LLVMAnd | LLVMOr) => {
                // The bits with which one operand lets the other's through.
                let open = |index| {
                    let bits = builder.freeze(operand(index));
                    builder.or(mask(index), if opcode == LLVMAnd { bits } else { builder.not(bits) })
                };
                builder.or(builder.and(mask(0), open(1)), builder.and(mask(1), open(0)))
            }
            LLVMXor => builder.or(mask(0), mask(1)),
            opcode @ (LLVMShl | LLVMLShr | LLVMAShr) => {
                or_spread(builder.binary(opcode, mask(0), operand(1)), 1)
            }
            opcode @ (LLVMTrunc | LLVMZExt | LLVMSExt | LLVMBitCast) => builder.cast(opcode, mask(0), ty),
            LLVMSelect => or_spread(builder.select(operand(0), mask(1), mask(2)), 0),
            LLVMExtractElement => or_spread(builder.extract(mask(0), operand(1)), 1),
            LLVMInsertElement => or_spread(builder.insert_lane(mask(0), mask(1), operand(2)), 2),
            LLVMShuffleVector => {
                // A lane that is left open, as the fourth of a `float3` is, goes with the first that is not.
                let lanes = instruction.shuffle_mask();
                let first = lanes.iter().flatten().next().copied().unwrap_or(0);
                builder.shuffle(mask(0), mask(1), lanes.iter().map(|lane| lane.unwrap_or(first)))
            }
            _ => return None,
        })
    }

    fn mask_of(&self, module: Module<'ir>, value: Value<'ir>) -> Value<'ir> {
        let clean = || mask_type(module, value.ty()).expect("it is a number or a vector").zero();
        self.of(value).map_or_else(clean, |taint| taint.mask)
    }

    /// Comes once every value has its taint.
    pub fn finish(self) {
        for &phi in &self.phis {
            let (own, module) = (self.by_value[&phi], phi.function().module());
            for (value, block) in phi.incoming() {
                own.mask.add_incoming(self.mask_of(module, value), block);
                own.origin.add_incoming(self.of(value).map_or(module.i64(0), |taint| taint.origin), block);
            }
        }
    }
}

/// A mask of type `ty` with all bits of each lane in which `mask` has any. If the lanes differ in number, any bit
/// taints them all.
fn spread<'ir>(builder: &Builder<'ir>, mask: Value<'ir>, ty: Type<'ir>) -> Value<'ir> {
    if ty.is_vector() && mask.ty().is_vector() && ty.lanes() == mask.ty().lanes() {
        return builder.resize_signed(builder.is_not_zero(mask), ty);
    }
    builder.select(has_any(builder, mask), ty.all_ones(), ty.zero())
}
