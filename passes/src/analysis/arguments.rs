//! Finds where a kernel's values come from among its arguments, and which of those it would gain from knowing.

use indexmap::IndexSet;
use ncpu_abi::fact::{Fact, Place};
use ncpu_abi::tuning::{Probe, ProbeKind};
use rustc_hash::FxHashSet;

use super::address::{self, Uses};
use super::effects;
use super::index::Index;
use super::shapes::strides;
use crate::llvm::{Function, Opcode, Value};
use crate::model::address_space;
use crate::model::primitive::Primitives;

/// Each costs time at every launch.
const MAX_PROBES: usize = 64;

/// Where a value lies, if it is an argument, or is loaded from a struct that is one. Nothing writes such a struct.
pub fn place_of(value: Value) -> Option<Place> {
    let is_by_value =
        |pointer: Value, index| pointer.parameter_owner().parameter_attributes(index).has("byval");
    if let Some(index) = value.parameter_index() {
        return (!is_by_value(value, index)).then_some(Place { argument: index as u32, offset: 0 });
    }
    if value.is_any(&[Opcode::LLVMIntToPtr, Opcode::LLVMAddrSpaceCast]) {
        return place_of(value.operand(0)).filter(|_| bytes_of(value.operand(0)) == Some(8));
    }
    let (base, offset) = source_of(value)?;
    let index = base.parameter_index()?;
    let size = base
        .parameter_owner()
        .module()
        .layout()
        .size(base.parameter_owner().parameter_attributes(index).type_of("byval")?);
    (u64::from(offset) + u64::from(bytes_of(value)?) <= size)
        .then_some(Place { argument: index as u32, offset })
}

/// For a load at a fixed distance from a pointer of the host's: that pointer's place, and the distance.
pub fn pointee_of(value: Value) -> Option<(Place, u32)> {
    let (base, within) = source_of(value)?;
    Some((host_place_of(base)?, within))
}

/// The place of a pointer that leads to the host's memory.
pub fn host_place_of(pointer: Value) -> Option<Place> {
    let is_local = pointer.ty().is_pointer() && address_space::is_local(pointer)
        || pointer
            .parameter_index()
            .is_some_and(|index| address_space::is_local_parameter(pointer.parameter_owner(), index));
    place_of(pointer).filter(|_| !is_local && bytes_of(pointer) == Some(8))
}

/// A number that two objects of the host's memory share unless the facts say that they lie apart.
pub fn allocation_of(object: Value, facts: &[Fact]) -> Option<u32> {
    let own = host_place_of(object)?;
    if facts.contains(&Fact::DistinctBuffers) {
        return object.as_parameter().map(|_| own.argument);
    }
    facts.iter().find_map(|fact| match *fact {
        Fact::Allocation { place, number } if place == own => Some(number),
        _ => None,
    })
}

fn source_of(load: Value) -> Option<(Value, u32)> {
    let address = (load.is(Opcode::LLVMLoad) && address::is_plain_access(load))
        .then(|| Index::exact(load.operand(0)))?;
    Some((address.base()?, address.constant.try_into().ok()?))
}

/// The bytes of a pointer, or of an integer that has whole bytes.
pub fn bytes_of(value: Value) -> Option<u32> {
    super::index::bits_of(value).filter(|bits| [8, 16, 32, 64].contains(bits)).map(|bits| bits / 8)
}

pub fn probes<'ir>(kernel: Function<'ir>, primitives: &Primitives<'ir>) -> Vec<Probe> {
    let (mut read, mut written, mut has_unknown_effects) = (IndexSet::new(), IndexSet::new(), false);
    for instruction in kernel.instructions().filter(|&call| primitives.called_by(call).is_none()) {
        let pointers = match address::accessed_pointer(instruction) {
            Some(pointer) => vec![(pointer, instruction.may_write())],
            None if address::is_copy(instruction) => {
                vec![(instruction.operand(0), true), (instruction.operand(1), false)]
            }
            None if instruction.intrinsic() == Some("llvm.memset") => vec![(instruction.operand(0), true)],
            None => {
                has_unknown_effects |= instruction.may_write() && !effects::is_hint(instruction);
                Vec::new()
            }
        };
        // After an atomic, a kernel may see what another kernel has written meanwhile.
        has_unknown_effects |= instruction.is_atomic_or_volatile();
        for (pointer, is_written) in pointers {
            for object in pointer.underlying_objects() {
                let is_own = object.is(Opcode::LLVMAlloca) || address_space::is_local(object);
                match host_place_of(object) {
                    Some(place) if is_written => _ = written.insert(place),
                    Some(place) => _ = read.insert(place),
                    None => has_unknown_effects |= is_written && !is_own,
                }
            }
        }
    }
    let pointer = |kind| move |&place: &Place| Probe { kind, place, bytes: 8, within: 0 };
    let mut probes: IndexSet<Probe> = written.iter().map(pointer(ProbeKind::WrittenPointer)).collect();
    probes.extend(read.difference(&written).map(pointer(ProbeKind::Pointer)));
    has_unknown_effects |= probes.len() > MAX_PROBES;

    for value in deciding(kernel) {
        let Some(bytes) = bytes_of(value) else { continue };
        let is_address = value.ty().is_pointer() || value.users().any(|user| user.is(Opcode::LLVMIntToPtr));
        probes.extend(match (place_of(value), pointee_of(value)) {
            (Some(place), _) if is_address => {
                let is_tested =
                    Uses::of(value).consumers.iter().any(|(user, _)| user.is(Opcode::LLVMPtrToInt));
                (is_tested && host_place_of(value).is_some())
                    .then(|| pointer(ProbeKind::TestedPointer)(&place))
            }
            (Some(place), _) => Some(Probe { kind: ProbeKind::Integer, place, bytes, within: 0 }),
            (_, Some((place, within)))
                if !is_address && !has_unknown_effects && !written.contains(&place) =>
            {
                Some(Probe { kind: ProbeKind::Pointee, place, bytes, within })
            }
            _ => None,
        });
    }
    probes.into_iter().take(MAX_PROBES).collect()
}

/// The arguments and the loaded values on which an address, a branch, a choice, a divisor or a shift depends.
fn deciding(kernel: Function) -> Vec<Value> {
    use Opcode::*;
    let decided_by = |instruction| match Value::opcode(instruction) {
        Some(LLVMBr | LLVMSwitch) => instruction.block().condition(),
        Some(LLVMSelect) => Some(instruction.operand(0)),
        Some(LLVMShl | LLVMLShr | LLVMAShr) => Some(instruction.operand(1)),
        _ if strides::is_division(instruction) => Some(instruction.operand(1)),
        _ => address::accessed_pointer(instruction),
    };
    let mut pending = Vec::from_iter(kernel.instructions().rev().filter_map(decided_by));
    let (mut seen, mut sources) = (FxHashSet::default(), Vec::new());
    while let Some(value) = pending.pop() {
        if value.ty().scalar().is_float() || !seen.insert(value) {
        } else if value.as_parameter().is_some() || value.is(LLVMLoad) {
            sources.push(value);
        } else if value.is_instruction() {
            pending.extend(value.operands());
        }
    }
    sources
}
