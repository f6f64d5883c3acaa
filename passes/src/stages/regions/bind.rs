//! Turns a kernel into a work-item function: its id queries and its globals in local memory are replaced with
//! parameters.

use indexmap::IndexSet;
use ncpu_abi::fact::Fact;
use ncpu_abi::{Argument, ArgumentKind, MAX_GROUP_SIZE, MAX_LOCAL_BYTES, SCRATCH_ALIGN};
use rustc_hash::FxHashMap;

use crate::emit::{annotations, work_item_function};
use crate::llvm::{Builder, Function, Opcode, Value};
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::inputs::{INPUTS, Input};
use crate::model::kernel::{Kernel, Parameter, Traversal};
use crate::model::kernel_function::KERNEL_ATTRIBUTE;
use crate::model::primitive::{Id, Primitives};
use crate::model::{address_space, id_ranges};

pub fn describe_parameters(kernel: Function) -> Vec<Parameter> {
    let layout = kernel.module().layout();
    let describe = |(index, parameter): (usize, Value)| {
        let attributes = kernel.parameter_attributes(index);
        let pointee = attributes.type_of("byval");
        let ty = pointee.unwrap_or(parameter.ty());
        let kind = if pointee.is_some() || !ty.is_pointer() {
            ArgumentKind::Value
        } else if address_space::is_local_parameter(kernel, index) {
            ArgumentKind::Local
        } else {
            ArgumentKind::Pointer
        };
        let alignment = |ty| attributes.number("align").map_or(layout.alignment(ty), |bytes| bytes as u32);
        Parameter {
            argument: Argument { kind, size: layout.size(ty) as u32 },
            by_value: pointee.map(alignment),
        }
    };
    kernel.parameters().enumerate().map(describe).collect()
}

/// Moves the kernel's body into a function with the extra parameters, and erases the kernel.
pub fn into_work_item_function<'ir>(
    kernel: Function<'ir>,
    parameters: &[Parameter],
    primitives: &Primitives<'ir>,
) -> Function<'ir> {
    let module = kernel.module();
    let mut types = kernel.value_type().parameters();
    types.extend(INPUTS.iter().map(|input| input.ty(module)));
    let function =
        module.add_function(&format!("{}.item", kernel.name()), module.void().function(&types, false));
    function.take_body(kernel);
    function.internalize();
    kernel.erase_function();
    function.function_attributes().remove_string(KERNEL_ATTRIBUTE);
    annotations::keep_only_safe(function);
    for (index, parameter) in parameters.iter().enumerate() {
        if parameter.by_value.is_some() {
            work_item_function::declare_constant(function, index, parameter.argument.size.into());
        }
    }
    for input in INPUTS.iter() {
        input.of(function).set_name(&input.name());
        if matches!(input, Input::Id(Id::LocalId(_) | Id::LocalLinearId | Id::LocalSize(_))) {
            function.set_parameter_range(input.index(function), 0, MAX_GROUP_SIZE + 1);
        }
    }
    for call in function.instructions() {
        if let Some(id) = primitives.id(call) {
            call.replace_and_erase(Input::Id(id).of(function));
        }
    }
    function
}

/// Without the ids' ranges, LLVM turns narrow index arithmetic into masks that hide the strides.
pub fn narrow_ids(function: Function, kernel: &Kernel, facts: &[Fact]) {
    let required = kernel.requirements.local_size.map(|sizes| Fact::LocalSize(sizes.map(|size| size as u32)));
    let facts = Vec::from_iter(required.into_iter().chain(facts.iter().copied()));
    for (place, axis) in kernel.axes().into_iter().enumerate() {
        for kind in Id::BY_AXIS {
            if let Some((first, end)) = id_ranges::range_of(kind(axis), &facts) {
                function.set_parameter_range(Input::Id(kind(place)).index(function), first, end);
            }
        }
    }
}

/// Computes the local and global ids from the local linear id, for a kernel whose vectors may span several rows of its group.
pub fn derive_ids_from_linear(function: Function, kernel: &Kernel) {
    let local_size = kernel.requirements.local_size;
    let builder = Builder::at_start(function);
    let module = builder.module;
    let id = |id| Input::Id(id).of(function);
    let narrow = |value| builder.resize(value, module.int(32));
    let mut rest = narrow(id(Id::LocalLinearId));
    for dimension in 0..3 {
        let size = local_size.map_or(id(Id::LocalSize(dimension)), |sizes| module.i64(sizes[dimension]));
        // The vectorizer guesses that a vector lies within one row, which suits sub-groups but not narrow groups.
        let (quotient, remainder) = match kernel.traversal == Traversal::Linear && local_size.is_none() {
            true => divide_in_floats(&builder, rest, narrow(size)),
            false => (builder.udiv(rest, narrow(size)), builder.urem(rest, narrow(size))),
        };
        let local = builder.resize(remainder, module.int(64));
        rest = quotient;
        let full = kernel.requirements.full_size.map_or(size, |sizes| module.i64(sizes[dimension]));
        let first =
            builder.add(builder.mul(id(Id::GroupId(dimension)), full), id(Id::GlobalOffset(dimension)));
        id(Id::LocalId(dimension)).replace_uses_with(local);
        id(Id::GlobalId(dimension)).replace_uses_with(builder.add(first, local));
    }
}

/// There is no instruction that divides vectors of integers. For numbers as small as a group's size, this is exact.
fn divide_in_floats<'ir>(
    builder: &Builder<'ir>,
    dividend: Value<'ir>,
    divisor: Value<'ir>,
) -> (Value<'ir>, Value<'ir>) {
    let float = builder.module.float();
    let [above, below] = [dividend, divisor].map(|number| builder.cast(Opcode::LLVMSIToFP, number, float));
    let inverse = builder.binary(Opcode::LLVMFDiv, float.float(1.0), below);
    let middle = builder.binary(Opcode::LLVMFAdd, above, float.float(0.5));
    let quotient =
        builder.cast(Opcode::LLVMFPToSI, builder.binary(Opcode::LLVMFMul, middle, inverse), dividend.ty());
    (quotient, builder.sub(dividend, builder.mul(quotient, divisor)))
}

/// The globals in the local address space that a function uses.
pub fn local_globals(function: Function) -> IndexSet<Value> {
    let is_local = |&operand: &Value| operand.as_global().is_some() && address_space::is_local(operand);
    function.instructions().flat_map(Value::operands).filter(is_local).collect()
}

/// The offset of each local-memory global in the group's memory, and the number of bytes that they take.
pub fn lay_out_local_globals(function: Function<'_>) -> Result<(Vec<(Value<'_>, u64)>, u64)> {
    let (mut offsets, mut end) = (Vec::new(), 0u64);
    for global in local_globals(function) {
        let size = function.module().layout().size(global.value_type());
        // Align to the size, up to a cache line, so that vector accesses do not straddle two lines.
        let alignment = u64::from(global.alignment()).max(size.clamp(1, 64).next_power_of_two());
        let start = end.next_multiple_of(alignment.min(SCRATCH_ALIGN));
        end =
            start.saturating_add(size).saturating_add(if alignment > SCRATCH_ALIGN { alignment } else { 0 });
        if end > MAX_LOCAL_BYTES {
            let cause = format!("{end} bytes of local memory; the most is {MAX_LOCAL_BYTES}");
            return Err(Error::new(ErrorKind::Limit, cause).into());
        }
        offsets.push((global, start));
    }
    Ok((offsets, end))
}

/// Replaces each local-memory global with its place in the running group's memory.
pub fn place_local_globals<'ir>(function: Function<'ir>, offsets: &[(Value<'ir>, u64)]) {
    let builder = Builder::at_start(function);
    let place = |&(global, offset): &(Value<'ir>, u64)| {
        let mut place = builder.offset_by(Input::LocalMemory.of(function), offset);
        if u64::from(global.alignment()) > SCRATCH_ALIGN {
            place = builder.align_up(place, global.alignment().into());
        }
        (global, builder.pointer_cast(place, global.ty()))
    };
    replace_operands(function, &offsets.iter().map(place).collect());
}

pub fn replace_operands<'ir>(function: Function<'ir>, places: &FxHashMap<Value<'ir>, Value<'ir>>) {
    for instruction in function.instructions().filter(|_| !places.is_empty()) {
        for (index, operand) in instruction.operands().enumerate() {
            if let Some(&place) = places.get(&operand) {
                instruction.set_operand(index, place);
            }
        }
    }
}
