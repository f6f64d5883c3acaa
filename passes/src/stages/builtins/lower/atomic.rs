//! Lowers atomic built-ins. Each becomes an atomic instruction, whatever its scope and its address space,
//! because the vectorizer must know that several lanes may access the same address.

use super::site::{Lowered, Operand, Site, is_numeric, require};
use crate::llvm::{AtomicOp, Ordering, Type, Value};
use crate::model::hooks::{Hook, effect};
use crate::stages::import::builtin::{Atomic, AtomicDialect, Operator, Refusal};

/// As sets of bits: the orders that acquire, those that release, and the scopes of a work-group or less.
const C11_SETS: [u64; 3] = [1 << 2 | 1 << 4 | 1 << 5, 1 << 3 | 1 << 4 | 1 << 5, 1 << 0 | 1 << 1 | 1 << 4];
const SPIRV_SETS: [u64; 3] = [!(1 << 0 | 1 << 4), !(1 << 0 | 1 << 2), 1 << 2 | 1 << 3 | 1 << 4];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    Sequential,
}

impl Order {
    /// Decodes a memory order. One that is not a constant is taken as sequentially consistent.
    fn read(argument: Option<&Operand>, dialect: AtomicDialect) -> Order {
        const SPIRV_ORDER_BITS: i64 = 0x1e;
        match (dialect, argument.and_then(|argument| argument.value.as_int())) {
            (AtomicDialect::Legacy, _) | (AtomicDialect::C11, Some(0)) => Order::Relaxed,
            (AtomicDialect::C11, Some(2)) => Order::Acquire,
            (AtomicDialect::C11, Some(3)) => Order::Release,
            (AtomicDialect::C11, Some(4)) => Order::AcquireRelease,
            (AtomicDialect::Spirv, Some(semantics)) => match semantics & SPIRV_ORDER_BITS {
                0 => Order::Relaxed,
                2 => Order::Acquire,
                4 => Order::Release,
                8 => Order::AcquireRelease,
                _ => Order::Sequential,
            },
            _ => Order::Sequential,
        }
    }

    /// LLVM's ordering for an operation that reads, writes or does both.
    fn ordering(self, reads: bool, writes: bool) -> Ordering {
        let acquires = reads && matches!(self, Order::Acquire | Order::AcquireRelease);
        let releases = writes && matches!(self, Order::Release | Order::AcquireRelease);
        match (acquires, releases) {
            _ if self == Order::Sequential => Ordering::LLVMAtomicOrderingSequentiallyConsistent,
            (true, true) => Ordering::LLVMAtomicOrderingAcquireRelease,
            (true, false) => Ordering::LLVMAtomicOrderingAcquire,
            (false, true) => Ordering::LLVMAtomicOrderingRelease,
            (false, false) => Ordering::LLVMAtomicOrderingMonotonic,
        }
    }
}

pub fn lower<'ir>(
    site: &mut Site<'_, 'ir>,
    atomic: Atomic,
    dialect: AtomicDialect,
    checks_races: bool,
) -> Lowered<'ir> {
    let Operand { value: pointer, is_unsigned } = site.take_first()?;
    require(pointer.ty().is_pointer())?;
    let (values, orders) = split_operands(&site.operands, atomic, dialect)?;
    let [order, failure_order] = [0, 1].map(|index| Order::read(orders.get(index), dialect));
    let (builder, flag) = (&site.builder, site.module.int(32));
    if checks_races && atomic != Atomic::Initialize {
        Hook::Order.call(builder, &[effects(site, dialect, values.len(), orders)?]);
    }
    let store = |value: Value<'ir>| {
        let store = builder.store_aligned(value, pointer, alignment(site, value.ty())?);
        if atomic != Atomic::Initialize {
            store.set_ordering(order.ordering(false, true));
        }
        Ok(store)
    };
    let update = |op, value: Value<'ir>| {
        alignment(site, value.ty())?;
        Ok(builder.atomic(op, pointer, value, order.ordering(true, true)))
    };
    match (atomic, values.as_slice()) {
        (Atomic::Load, []) => {
            let load = builder.load_aligned(site.result, pointer, alignment(site, site.result)?);
            load.set_ordering(order.ordering(true, false));
            Ok(load)
        }
        (Atomic::Initialize | Atomic::Store, &[value]) => store(value),
        (Atomic::Clear, []) => store(flag.zero()),
        (Atomic::Exchange, &[value]) => update(AtomicOp::LLVMAtomicRMWBinOpXchg, value),
        (Atomic::TestAndSet, []) => site.truth_result(update(AtomicOp::LLVMAtomicRMWBinOpXchg, flag.int(1))?),
        (Atomic::Increment | Atomic::Decrement, []) if site.result.is_int() => update(
            AtomicOp::LLVMAtomicRMWBinOpAdd,
            site.result.int(if atomic == Atomic::Increment { 1 } else { -1 }),
        ),
        (Atomic::CompareExchange, &[first, second]) => {
            let orders = [order.ordering(true, true), failure_order.ordering(true, false)];
            match dialect {
                AtomicDialect::Legacy => Ok(compare_exchange(site, pointer, first, second, orders)?.0),
                AtomicDialect::Spirv => Ok(compare_exchange(site, pointer, second, first, orders)?.0),
                AtomicDialect::C11 => compare_exchange_in_memory(site, pointer, first, second, orders),
            }
        }
        (_, &[value]) => update(operation(atomic, value.ty(), is_unsigned)?, value),
        _ => Err(Refusal::WrongSignature),
    }
}

/// What the race detector needs of an atomic's order and scope. At `-O0`, SYCL's are not constants.
fn effects<'ir>(
    site: &Site<'_, 'ir>,
    dialect: AtomicDialect,
    value_count: usize,
    orders: &[Operand<'ir>],
) -> Lowered<'ir> {
    let (builder, module) = (&site.builder, site.module);
    // Gives `effect` if `set` has the bit whose number is the operand.
    let if_among = |operand: Option<&Operand<'ir>>, set: u64, effect: u64| {
        let Some(&operand) = operand else { return Ok(None) };
        let number = builder.and(site.index(operand, 64)?, module.i64(31));
        let bit = builder.and(builder.lshr(module.i64(set), number), module.i64(1));
        Ok(Some(builder.mul(bit, module.i64(effect))))
    };
    let (scope, [acquiring, releasing, narrow]) = match dialect {
        AtomicDialect::Legacy => return Ok(module.i64(effect::HAS_NO_ORDER)),
        AtomicDialect::C11 => (site.operands.get(value_count + orders.len()), C11_SETS),
        AtomicDialect::Spirv => (site.operands.first(), SPIRV_SETS),
    };
    let acquires =
        if_among(orders.first(), acquiring, effect::ACQUIRES)?.unwrap_or(module.i64(effect::ACQUIRES));
    let releases =
        if_among(orders.first(), releasing, effect::RELEASES)?.unwrap_or(module.i64(effect::RELEASES));
    let stays = if_among(scope, narrow, effect::STAYS_IN_GROUP)?.unwrap_or(module.i64(0));
    Ok(builder.or(builder.or(acquires, releases), stays))
}

/// Splits the operands after the pointer into values and memory orders.
fn split_operands<'a, 'ir>(
    operands: &'a [Operand<'ir>],
    atomic: Atomic,
    dialect: AtomicDialect,
) -> Lowered<'ir, (Vec<Value<'ir>>, &'a [Operand<'ir>])> {
    let (value_count, order_count) = match atomic {
        Atomic::Load | Atomic::Increment | Atomic::Decrement | Atomic::TestAndSet | Atomic::Clear => (0, 1),
        Atomic::CompareExchange => (2, 2),
        _ => (1, 1),
    };
    let (values, orders) = match (dialect, operands.len().checked_sub(value_count)) {
        (AtomicDialect::Legacy | AtomicDialect::C11, Some(0)) => (operands, &[][..]),
        (AtomicDialect::C11, Some(rest)) if rest == order_count || rest == order_count + 1 => {
            (&operands[..value_count], &operands[value_count..][..order_count])
        }
        (AtomicDialect::Spirv, Some(rest)) if rest == order_count + 1 => {
            (&operands[rest..], &operands[1..rest])
        }
        _ => return Err(Refusal::WrongSignature),
    };
    Ok((values.iter().map(|operand| operand.value).collect(), orders))
}

/// The alignment of an atomic access to `ty`. Refuses a type that cannot be atomic.
fn alignment<'ir>(site: &Site<'_, 'ir>, ty: Type<'ir>) -> Lowered<'ir, u32> {
    require(ty.is_pointer() || is_numeric(ty) && !ty.is_vector())?;
    Ok(site.module.layout().size(ty) as u32)
}

fn operation(atomic: Atomic, ty: Type, is_unsigned: bool) -> Lowered<AtomicOp> {
    use AtomicOp::*;
    let (signed, unsigned, float) = match atomic {
        Atomic::Subtract => (LLVMAtomicRMWBinOpSub, LLVMAtomicRMWBinOpSub, Some(LLVMAtomicRMWBinOpFSub)),
        Atomic::Update(Operator::Add) => {
            (LLVMAtomicRMWBinOpAdd, LLVMAtomicRMWBinOpAdd, Some(LLVMAtomicRMWBinOpFAdd))
        }
        Atomic::Update(Operator::Min) => {
            (LLVMAtomicRMWBinOpMin, LLVMAtomicRMWBinOpUMin, Some(LLVMAtomicRMWBinOpFMin))
        }
        Atomic::Update(Operator::Max) => {
            (LLVMAtomicRMWBinOpMax, LLVMAtomicRMWBinOpUMax, Some(LLVMAtomicRMWBinOpFMax))
        }
        Atomic::Update(Operator::And) => (LLVMAtomicRMWBinOpAnd, LLVMAtomicRMWBinOpAnd, None),
        Atomic::Update(Operator::Or) => (LLVMAtomicRMWBinOpOr, LLVMAtomicRMWBinOpOr, None),
        Atomic::Update(Operator::Xor) => (LLVMAtomicRMWBinOpXor, LLVMAtomicRMWBinOpXor, None),
        _ => return Err(Refusal::Unknown),
    };
    let integer = if is_unsigned { unsigned } else { signed };
    if ty.is_int() { Some(integer) } else { float.filter(|_| ty.is_float()) }.ok_or(Refusal::WrongSignature)
}

/// Bit-casts a floating-point value to an integer, and leaves any other as it is.
fn as_bits<'ir>(site: &Site<'_, 'ir>, value: Value<'ir>) -> Value<'ir> {
    let ty = value.ty();
    if ty.is_float() {
        site.builder.bitcast(value, ty.int_of(site.module.layout().bits(ty) as u32))
    } else {
        value
    }
}

/// Gives the value that was found, and whether it was replaced.
fn compare_exchange<'ir>(
    site: &Site<'_, 'ir>,
    pointer: Value<'ir>,
    expected: Value<'ir>,
    new: Value<'ir>,
    orders: [Ordering; 2],
) -> Lowered<'ir, (Value<'ir>, Value<'ir>)> {
    alignment(site, new.ty())?;
    require(expected.ty() == new.ty())?;
    let builder = &site.builder;
    let pair = builder.compare_exchange(pointer, as_bits(site, expected), as_bits(site, new), orders);
    Ok((builder.bitcast(builder.member(pair, 0), new.ty()), builder.member(pair, 1)))
}

/// C11's form, which reads the expected value from memory and on failure writes the found one there.
fn compare_exchange_in_memory<'ir>(
    site: &Site<'_, 'ir>,
    pointer: Value<'ir>,
    slot: Value<'ir>,
    new: Value<'ir>,
    orders: [Ordering; 2],
) -> Lowered<'ir> {
    require(slot.ty().is_pointer())?;
    let expected = site.builder.load_aligned(new.ty(), slot, alignment(site, new.ty())?);
    let (found, succeeded) = compare_exchange(site, pointer, expected, new, orders)?;
    let operands = [site.builder.resize(succeeded, site.module.int(32)), slot, as_bits(site, found)];
    site.routine("__ncpu_store_unless", &operands.map(Operand::signed))?;
    site.truth_result(succeeded)
}
