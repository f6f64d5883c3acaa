//! What the work-items of a group or a sub-group do together, in terms of `ncpu.*` primitives.
//!
//! A primitive takes one scalar, so a vector takes one for each element.

use super::memory::element_alignment;
use super::site::{Lowered, Operand, Site, is_numeric, lanes, require};
use crate::llvm::{FloatPredicate, Opcode, Predicate, Type, Value};
use crate::model::address_space;
use crate::model::kernel_function::ONE_GROUP_ATTRIBUTE;
use crate::model::primitive::{self, Collective};
use crate::stages::import::builtin::{GroupFunction, Operator, Refusal, Scope, Source, Span};

const SPIRV_GROUP: i64 = 2;
const SPIRV_SUB_GROUP: i64 = 3;
const MAX_CLUSTER: i64 = 64;

pub fn control_barrier<'ir>(site: &Site<'_, 'ir>) -> Lowered<'ir> {
    let [scope, ..] = site.exactly::<3>()?;
    let known_scope = scope.value.as_int();
    if known_scope.is_none_or(|scope| scope < SPIRV_GROUP) {
        site.routine("__ncpu_check_barrier_scope", &[Operand::signed(site.index(scope, 32)?)])?;
        if known_scope.is_some() {
            site.call.function().function_attributes().set_string(ONE_GROUP_ATTRIBUTE, "");
        }
    }
    let operands = site.operands.iter().map(|&operand| site.index(operand, 32).map(Operand::signed));
    site.routine("__ncpu_barrier", &operands.collect::<Lowered<Vec<_>>>()?)
}

pub fn lower<'ir>(site: &mut Site<'_, 'ir>, scope: Option<Scope>, function: GroupFunction) -> Lowered<'ir> {
    let scope = scope.map_or_else(|| take_scope(site), Ok)?;
    match function {
        GroupFunction::Combine { span, operator, is_logical } => {
            let span = span.map_or_else(|| take_span(site), Ok)?;
            combine(site, scope, span, operator, is_logical)
        }
        GroupFunction::Broadcast => broadcast(site, scope),
        GroupFunction::AsyncCopy { element_bytes } => async_copy(site, scope, element_bytes),
        GroupFunction::Barrier => Ok(Collective::Barrier.call(&site.builder, scope, site.module.void(), &[])),
        _ if scope == Scope::Group => Err(Refusal::Unsupported("this operation on a whole work-group")),
        GroupFunction::AllEqual => all_equal(site),
        GroupFunction::BroadcastFirst => site.exactly().and_then(|[data]| broadcast_first(site, data)),
        GroupFunction::Shuffle(source) => shuffle(site, source),
        GroupFunction::BallotBitCount => {
            let routine = match take_span(site)? {
                Span::Inclusive => "sub_group_ballot_inclusive_scan",
                Span::Exclusive => "sub_group_ballot_exclusive_scan",
                _ => "sub_group_ballot_bit_count",
            };
            site.routine(routine, &site.exactly::<1>()?.map(|mask| Operand::unsigned(mask.value)))
        }
        GroupFunction::BlockRead => block_read(site),
        GroupFunction::BlockWrite => block_write(site),
    }
}

fn take_scope<'ir>(site: &mut Site<'_, 'ir>) -> Lowered<'ir, Scope> {
    match site.take_first()?.value.as_int() {
        Some(SPIRV_GROUP) => Ok(Scope::Group),
        Some(SPIRV_SUB_GROUP) => Ok(Scope::SubGroup),
        _ => Err(Refusal::NeedsConstant("scope")),
    }
}

fn take_span<'ir>(site: &mut Site<'_, 'ir>) -> Lowered<'ir, Span> {
    const SPIRV_SPANS: [Span; 4] = [Span::All, Span::Inclusive, Span::Exclusive, Span::Cluster];
    let span = site.take_first()?.value.as_int().and_then(|index| SPIRV_SPANS.get(index as usize));
    span.copied().ok_or(Refusal::NeedsConstant("group operation"))
}

fn combine<'ir>(
    site: &Site<'_, 'ir>,
    scope: Scope,
    span: Span,
    operator: Operator,
    is_logical: bool,
) -> Lowered<'ir> {
    let (data, cluster) = match (span, site.operands.as_slice()) {
        (Span::Cluster, &[data, length]) if scope == Scope::SubGroup => {
            let is_valid = |&length: &i64| length > 0 && length.count_ones() == 1;
            let length =
                length.value.as_int().filter(is_valid).ok_or(Refusal::NeedsConstant("cluster size"))?;
            // A kernel may name a cluster larger than any sub-group, in a branch that it does not take.
            (data, length.min(MAX_CLUSTER))
        }
        (Span::All | Span::Inclusive | Span::Exclusive, &[data]) => (data, 0),
        _ => return Err(Refusal::WrongSignature),
    };
    let is_truth = is_logical || data.ty().scalar() == site.module.int(1);
    let combined = site.each_lane(&[data], |element, _| {
        let mut value = element[0].value;
        if is_truth {
            value = site.builder.resize(site.is_true(value)?, site.module.int(32));
        }
        let operator = typed(operator, value.ty(), data.is_unsigned)?;
        let collective = match span {
            Span::All => Collective::Reduce(operator),
            Span::Inclusive => Collective::InclusiveScan(operator),
            Span::Exclusive => Collective::ExclusiveScan(operator),
            Span::Cluster => return reduce_cluster(site, value, operator, cluster as u32),
        };
        Ok(collective.call(&site.builder, scope, value.ty(), &[value]))
    })?;
    if is_truth { site.truth_result(combined) } else { Ok(combined) }
}

fn typed(operator: Operator, ty: Type, is_unsigned: bool) -> Lowered<primitive::Operator> {
    use primitive::Operator::*;
    require(is_numeric(ty))?;
    let (signed, unsigned, float) = match operator {
        Operator::Add => (Add, Add, Some(FAdd)),
        Operator::Mul => (Mul, Mul, Some(FMul)),
        Operator::Min => (SMin, UMin, Some(FMin)),
        Operator::Max => (SMax, UMax, Some(FMax)),
        Operator::And => (And, And, None),
        Operator::Or => (Or, Or, None),
        Operator::Xor => (Xor, Xor, None),
    };
    let integer = if is_unsigned { unsigned } else { signed };
    if ty.is_float() { float.ok_or(Refusal::WrongSignature) } else { Ok(integer) }
}

/// Each work-item reads the active lanes of its cluster in order. A butterfly would need the
/// inactive ones to pass partial results on.
fn reduce_cluster<'ir>(
    site: &Site<'_, 'ir>,
    value: Value<'ir>,
    operator: primitive::Operator,
    length: u32,
) -> Lowered<'ir> {
    let (builder, ty) = (&site.builder, value.ty());
    let active = Operand::unsigned(site.routine("__ncpu_active_lanes", &[])?);
    let (mut total, mut has_total) = (value, site.module.int(1).zero());
    for index in 0..length {
        let position = [index, length].map(|number| Operand::unsigned(site.module.i32(number)));
        let lane = site.routine("__ncpu_lane_in_cluster", &position)?;
        let is_active = site.is_true(site.routine("__ncpu_has_lane", &[active, Operand::unsigned(lane)])?)?;
        let other = Collective::Shuffle.call(builder, Scope::SubGroup, ty, &[value, lane]);
        let with_other = builder.select(has_total, operator.apply(builder, total, other), other);
        total = builder.select(is_active, with_other, total);
        has_total = builder.or(has_total, is_active);
    }
    Ok(total)
}

/// A broadcast or a shuffle of each element, which may also be a pointer or a truth value.
fn exchange<'ir>(
    site: &Site<'_, 'ir>,
    scope: Scope,
    collective: Collective,
    data: Operand<'ir>,
    source: Value<'ir>,
) -> Lowered<'ir> {
    site.each_lane(&[data], |element, _| {
        let (value, ty, builder) = (element[0].value, element[0].ty(), &site.builder);
        let send = |value: Value<'ir>| collective.call(builder, scope, value.ty(), &[value, source]);
        if is_numeric(ty) {
            Ok(send(value))
        } else if ty.is_pointer() {
            Ok(builder.cast(Opcode::LLVMIntToPtr, send(builder.pointer_cast(value, ty.int_of(64))), ty))
        } else {
            require(ty == ty.int_of(1))?;
            Ok(builder.resize(send(builder.resize(value, ty.int_of(8))), ty))
        }
    })
}

fn broadcast<'ir>(site: &mut Site<'_, 'ir>, scope: Scope) -> Lowered<'ir> {
    let data = site.take_first()?;
    let mut id = Vec::new();
    for operand in &site.operands {
        for lane in 0..lanes(operand.ty()).unwrap_or(1).min(4) {
            id.push(Operand::unsigned(site.index(operand.with(site.lane(operand.value, lane)), 64)?));
        }
    }
    let source = match (scope, id.as_slice()) {
        (Scope::SubGroup, &[lane]) => site.index(lane, 32)?,
        (Scope::SubGroup, _) => return Err(Refusal::WrongSignature),
        (Scope::Group, &[linear]) => linear.value,
        (Scope::Group, _) => site.routine("__ncpu_linear_id", &id)?,
    };
    exchange(site, scope, Collective::Broadcast, data, source)
}

fn broadcast_first<'ir>(site: &Site<'_, 'ir>, data: Operand<'ir>) -> Lowered<'ir> {
    exchange(
        site,
        Scope::SubGroup,
        Collective::Broadcast,
        data,
        site.routine("__ncpu_first_active_lane", &[])?,
    )
}

fn all_equal<'ir>(site: &Site<'_, 'ir>) -> Lowered<'ir> {
    let [data] = site.exactly()?;
    let (first, builder) = (broadcast_first(site, data)?, &site.builder);
    let same = match data.ty().scalar().is_float() {
        true => builder.compare_floats(FloatPredicate::LLVMRealOEQ, data.value, first),
        false => builder.compare(Predicate::LLVMIntEQ, data.value, first),
    };
    let others = (1..lanes(same.ty()).unwrap_or(1)).map(|lane| site.lane(same, lane));
    let vote = builder.resize(others.fold(site.lane(same, 0), |a, b| builder.and(a, b)), site.module.int(32));
    let all = Collective::Reduce(primitive::Operator::And);
    site.truth_result(all.call(builder, Scope::SubGroup, vote.ty(), &[vote]))
}

fn shuffle<'ir>(site: &Site<'_, 'ir>, source: Source) -> Lowered<'ir> {
    // `beyond` is read where the lane falls outside the sub-group.
    let (data, beyond, numbers) = match (source, site.operands.as_slice()) {
        (Source::Up, &[previous, current, delta]) => (current, Some(previous), vec![delta]),
        (Source::Down, &[current, next, delta]) => (current, Some(next), vec![delta]),
        (Source::Rotate, &[data, delta, cluster]) => (data, None, vec![delta, cluster]),
        (_, &[data, number]) => (data, None, vec![number]),
        _ => return Err(Refusal::WrongSignature),
    };
    let numbers = numbers.into_iter().map(|number| site.index(number, 32).map(Operand::unsigned));
    let numbers = numbers.collect::<Lowered<Vec<_>>>()?;
    let lane = match source {
        Source::Index => numbers[0].value,
        Source::Xor => site.routine("__ncpu_lane_xor", &numbers)?,
        Source::Up => site.routine("__ncpu_lane_up", &numbers)?,
        Source::Down => site.routine("__ncpu_lane_down", &numbers)?,
        Source::Rotate => site.routine("__ncpu_lane_rotated", &numbers)?,
    };
    let read = |data| exchange(site, Scope::SubGroup, Collective::Shuffle, data, lane);
    let Some(beyond) = beyond.filter(|beyond| beyond.value != data.value) else { return read(data) };
    require(beyond.ty() == data.ty())?;
    let is_beyond = site.is_true(site.routine("__ncpu_is_past_sub_group", &[Operand::unsigned(lane)])?)?;
    Ok(site.builder.select(is_beyond, read(beyond)?, read(data)?))
}

fn block_address<'ir>(site: &Site<'_, 'ir>, block: Operand<'ir>, ty: Type<'ir>, lane: u32) -> Lowered<'ir> {
    require(block.ty().is_pointer() && is_numeric(ty))?;
    let offset = site.routine("__ncpu_block_offset", &[Operand::unsigned(site.module.i32(lane))])?;
    Ok(site.builder.index(ty.scalar(), block.value, &[offset]))
}

fn block_read<'ir>(site: &Site<'_, 'ir>) -> Lowered<'ir> {
    let ([block], ty) = (site.exactly()?, site.result);
    let read = |lane| {
        let address = block_address(site, block, ty, lane)?;
        Ok(site.builder.load_aligned(ty.scalar(), address, element_alignment(site, ty)))
    };
    lanes(ty).map_or_else(|| read(0), |length| site.vector_of(length, read))
}

fn block_write<'ir>(site: &Site<'_, 'ir>) -> Lowered<'ir> {
    let [block, data] = site.exactly()?;
    require(site.result.is_void())?;
    for lane in 0..lanes(data.ty()).unwrap_or(1) {
        let address = block_address(site, block, data.ty(), lane)?;
        site.builder.store_aligned(site.lane(data.value, lane), address, element_alignment(site, data.ty()));
    }
    Ok(site.call)
}

fn async_copy<'ir>(site: &Site<'_, 'ir>, scope: Scope, element_bytes: u32) -> Lowered<'ir> {
    let one = site.module.i64(1);
    let (to, from, count, stride, event) = match *site.operands {
        [to, from, count, event] => (to, from, count, one, event),
        [to, from, count, stride, event] => (to, from, count, site.index(stride, 64)?, event),
        _ => return Err(Refusal::WrongSignature),
    };
    require(to.ty().is_pointer() && from.ty().is_pointer())?;
    // The stride is that of the side in global memory.
    let [to_stride, from_stride] =
        if address_space::is_local(to.value) { [one, stride] } else { [stride, one] };
    let sizes = [site.module.i64(element_bytes.into()), site.index(count, 64)?, to_stride, from_stride];
    let routine = if scope == Scope::Group { "__ncpu_group_copy" } else { "__ncpu_sub_group_copy" };
    site.routine(routine, &[[to, from].as_slice(), &sizes.map(Operand::unsigned)].concat())?;
    Ok(event.value)
}
