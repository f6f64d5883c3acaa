//! Emits operations on the lanes of one vector: collectives, mask tests, and masked loads and stores.
//!
//! Scalar and vector code both use these for collectives, so floating-point values are combined in one order,
//! and the results do not depend on the vector width or the optimization level.

use super::vectors;
use crate::llvm::{Builder, MaskedAccess, Opcode, Predicate, Type, Value};
use crate::model::primitive::{Collective, Operator};
use crate::model::target::VectorIsa;

impl Operator {
    pub fn apply<'ir>(self, builder: &Builder<'ir>, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        let binary = |opcode| builder.binary(opcode, left, right);
        let call = |name| builder.intrinsic(name, left.ty(), &[left, right]);
        match self {
            Operator::Add => binary(Opcode::LLVMAdd),
            Operator::Mul => binary(Opcode::LLVMMul),
            Operator::And => binary(Opcode::LLVMAnd),
            Operator::Or => binary(Opcode::LLVMOr),
            Operator::Xor => binary(Opcode::LLVMXor),
            Operator::FAdd => binary(Opcode::LLVMFAdd),
            Operator::FMul => binary(Opcode::LLVMFMul),
            Operator::SMin => call("llvm.smin"),
            Operator::SMax => call("llvm.smax"),
            Operator::UMin => call("llvm.umin"),
            Operator::UMax => call("llvm.umax"),
            Operator::FMin => call("llvm.minnum"),
            Operator::FMax => call("llvm.maxnum"),
        }
    }

    /// The operator's identity, as an exclusive scan returns it to the first work-item.
    pub fn identity<'ir>(self, ty: Type<'ir>) -> Value<'ir> {
        let least_signed = || i64::MIN >> (64 - ty.scalar().int_bits());
        match self {
            Operator::Add | Operator::Or | Operator::Xor | Operator::UMax | Operator::FAdd => ty.zero(),
            Operator::Mul => ty.int(1),
            Operator::And | Operator::UMin => ty.all_ones(),
            Operator::SMin => ty.int(!least_signed()),
            Operator::SMax => ty.int(least_signed()),
            Operator::FMul => ty.float(1.0),
            Operator::FMin => ty.float(f64::INFINITY),
            Operator::FMax => ty.float(f64::NEG_INFINITY),
        }
    }

    /// The value given to inactive lanes. It is the identity, except that a floating-point sum uses -0,
    /// because adding +0 would turn a sum of -0 into +0.
    pub fn padding<'ir>(self, ty: Type<'ir>) -> Value<'ir> {
        if self == Operator::FAdd { ty.float(-0.0) } else { self.identity(ty) }
    }

    pub fn pad<'ir>(self, builder: &Builder<'ir>, values: Value<'ir>, mask: Value<'ir>) -> Value<'ir> {
        builder.select(mask, values, self.padding(values.ty()))
    }
}

/// The constant vector `0, stride, 2 × stride, ...`.
pub fn steps(element: Type, lanes: u32, stride: i64) -> Value {
    Value::const_vector(
        &(0..lanes).map(|lane| element.int(stride.wrapping_mul(lane.into()))).collect::<Vec<_>>(),
    )
}

/// A mask in which the first `count` lanes are active. `count` may exceed `lanes`.
pub fn first_lanes<'ir>(builder: &Builder<'ir>, count: Value<'ir>, lanes: u32) -> Value<'ir> {
    let int = builder.module.int(32);
    let count = builder.resize(builder.min(count, count.ty().int(lanes.into())), int);
    builder.compare(Predicate::LLVMIntSLT, steps(int, lanes, 1), builder.splat(count, lanes))
}

/// Converts a mask to an integer with one bit per lane.
pub fn mask_bits<'ir>(builder: &Builder<'ir>, mask: Value<'ir>) -> Value<'ir> {
    builder.bitcast(mask, builder.module.int(mask.ty().lanes()))
}

pub fn any<'ir>(builder: &Builder<'ir>, mask: Value<'ir>) -> Value<'ir> {
    let bits = mask_bits(builder, mask);
    builder.is_not_zero(bits)
}

/// The index of the lowest set bit. `bits` must not be 0.
pub fn lowest_bit<'ir>(builder: &Builder<'ir>, bits: Value<'ir>) -> Value<'ir> {
    let bits = builder.resize(bits, builder.module.int(bits.ty().int_bits().max(64)));
    let index = builder.intrinsic("llvm.cttz", bits.ty(), &[bits, builder.module.int(1).all_ones()]);
    builder.resize(index, builder.module.int(64))
}

pub fn first_active<'ir>(builder: &Builder<'ir>, mask: Value<'ir>) -> Value<'ir> {
    lowest_bit(builder, mask_bits(builder, mask))
}

/// Emits a loop that runs `body` for the number of each active lane, lowest first. `body` also takes a value,
/// which starts as `initial`, and returns the next.
pub fn fold_active<'ir>(
    builder: &Builder<'ir>,
    mask: Value<'ir>,
    initial: Value<'ir>,
    body: impl FnOnce(Value<'ir>, Value<'ir>) -> Value<'ir>,
) -> Value<'ir> {
    let all = mask_bits(builder, mask);
    let [done, lane, header] = ["lanes.done", "lane", "lanes"].map(|name| builder.new_block(name));
    let before = builder.jump(header).block();
    builder.move_to(header);
    let [left, carried] = [all, initial].map(|start| {
        let phi = builder.phi(start.ty());
        phi.add_incoming(start, before);
        phi
    });
    builder.branch(builder.is_zero(left), done, lane);
    builder.move_to(lane);
    carried.add_incoming(body(carried, lowest_bit(builder, left)), lane);
    left.add_incoming(builder.and(left, builder.sub(left, left.ty().int(1))), lane);
    builder.jump(header).forbid_unrolling();
    builder.move_to(done);
    carried
}

pub fn is_full(mask: Value) -> bool {
    mask == mask.ty().all_ones()
}

/// Emits a masked load, or a gather if `pointer` is a vector. Inactive lanes touch no memory, and read as 0.
pub fn load<'ir>(
    builder: &Builder<'ir>,
    ty: Type<'ir>,
    pointer: Value<'ir>,
    alignment: u32,
    mask: Value<'ir>,
) -> Value<'ir> {
    if is_full(mask) && !pointer.ty().is_vector() {
        return builder.load_aligned(ty, pointer, alignment);
    }
    MaskedAccess { values: ty.zero(), pointer, mask, alignment, is_store: false }.emit(builder)
}

pub fn store<'ir>(
    builder: &Builder<'ir>,
    values: Value<'ir>,
    pointer: Value<'ir>,
    alignment: u32,
    mask: Value<'ir>,
) -> Value<'ir> {
    if is_full(mask) && !pointer.ty().is_vector() {
        return builder.store_aligned(values, pointer, alignment);
    }
    MaskedAccess { values, pointer, mask, alignment, is_store: true }.emit(builder)
}

pub fn reduce<'ir>(builder: &Builder<'ir>, operator: Operator, values: Value<'ir>) -> Value<'ir> {
    reduce_with(builder, values, |low, high| operator.apply(builder, low, high))
}

pub fn reduce_with<'ir>(
    builder: &Builder<'ir>,
    mut values: Value<'ir>,
    combine: impl Fn(Value<'ir>, Value<'ir>) -> Value<'ir>,
) -> Value<'ir> {
    while values.ty().lanes() > 1 {
        let half = values.ty().lanes() / 2;
        values = combine(builder.permute(values, 0..half), builder.permute(values, half..2 * half));
    }
    builder.extract(values, builder.module.i32(0))
}

/// Moves each lane up by `distance`, filling in from the top of `below`.
pub fn shift_up<'ir>(
    builder: &Builder<'ir>,
    below: Value<'ir>,
    values: Value<'ir>,
    distance: u32,
) -> Value<'ir> {
    let lanes = values.ty().lanes();
    builder.shuffle(below, values, lanes - distance..2 * lanes - distance)
}

pub fn inclusive_scan<'ir>(builder: &Builder<'ir>, operator: Operator, values: Value<'ir>) -> Value<'ir> {
    (0..values.ty().lanes().ilog2()).fold(values, |values, round| {
        operator.apply(builder, shift_up(builder, operator.padding(values.ty()), values, 1 << round), values)
    })
}

/// Emits a sub-group collective. The result is a scalar if it is uniform, and otherwise a vector. `sources`
/// holds the source lanes of a shuffle or a broadcast, as a scalar or a vector.
pub fn exchange<'ir>(
    builder: &Builder<'ir>,
    isa: VectorIsa,
    collective: Collective,
    values: Value<'ir>,
    sources: Option<Value<'ir>>,
    mask: Value<'ir>,
) -> Value<'ir> {
    let (module, ty) = (builder.module, values.ty());
    let scan = |operator: Operator| inclusive_scan(builder, operator, operator.pad(builder, values, mask));
    match collective {
        Collective::Reduce(operator) => reduce(builder, operator, operator.pad(builder, values, mask)),
        Collective::InclusiveScan(operator) => scan(operator),
        Collective::ExclusiveScan(operator) => shift_up(builder, operator.identity(ty), scan(operator), 1),
        Collective::Ballot => {
            let votes = builder.both(mask, builder.compare(Predicate::LLVMIntNE, values, ty.zero()));
            builder.resize(mask_bits(builder, votes), module.int(64))
        }
        Collective::Broadcast | Collective::Shuffle => {
            let sources = sources.expect("a shuffle has two operands");
            // A shuffle may validly read an inactive lane, which may hold poison, and then gives any value.
            let values = builder.freeze(values);
            if sources.ty().is_vector() {
                return vectors::rearrange(builder, isa, values, sources);
            }
            builder.extract(
                values,
                builder.and(builder.freeze(sources), sources.ty().int(i64::from(ty.lanes()) - 1)),
            )
        }
        Collective::Barrier => unreachable!("a barrier exchanges no values"),
    }
}
