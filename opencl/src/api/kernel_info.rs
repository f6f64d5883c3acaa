//! Asking about kernels. A question that only the compiled code can answer compiles the kernel.

use ncpu_protocol::KernelInterface;
use ncpu_runtime::abi::MAX_GROUP_SIZE;
use ncpu_runtime::abi::argument_kind::{LOCAL, VALUE};

use super::*;

/// SPIR's number for constant memory.
const CONSTANT_SPACE: u32 = 2;

pub fn clGetKernelInfo(
    kernel: Handle<Kernel>,
    name: cl_kernel_info,
    room: usize,
    value: Out<u8>,
    size: Out<usize>,
) -> Result {
    let kernel = kernel.get()?;
    let answer = match name {
        CL_KERNEL_FUNCTION_NAME => Answer::text(&kernel.interface().name),
        CL_KERNEL_NUM_ARGS => Answer::uint(kernel.interface().parameters.len() as u32),
        CL_KERNEL_REFERENCE_COUNT => Answer::uint(kernel.references()),
        CL_KERNEL_CONTEXT => Answer::of(kernel.program.context.handle()),
        CL_KERNEL_PROGRAM => Answer::of(kernel.program.handle()),
        CL_KERNEL_ATTRIBUTES if matches!(kernel.program.origin, Origin::Spirv(..)) => Answer::text(""),
        CL_KERNEL_ATTRIBUTES => Answer::text(attributes(kernel.interface())),
        _ => return Err(CL_INVALID_VALUE),
    };
    answer.send(room, value, size)
}

fn attributes(kernel: &KernelInterface) -> String {
    let attributes = [
        kernel.required_group_size.map(|[x, y, z]| format!("reqd_work_group_size({x},{y},{z})")),
        kernel.hinted_group_size.map(|[x, y, z]| format!("work_group_size_hint({x},{y},{z})")),
        kernel.required_sub_group_size.map(|size| format!("intel_reqd_sub_group_size({size})")),
        (!kernel.hinted_type.is_empty()).then(|| format!("vec_type_hint({})", kernel.hinted_type)),
    ];
    Vec::from_iter(attributes.into_iter().flatten()).join(" ")
}

pub fn clGetKernelArgInfo(
    kernel: Handle<Kernel>,
    index: u32,
    name: cl_kernel_arg_info,
    room: usize,
    value: Out<u8>,
    size: Out<usize>,
) -> Result {
    let kernel = kernel.get()?;
    let parameter = kernel.parameter(index)?;
    require(!parameter.type_name.is_empty(), CL_KERNEL_ARG_INFO_NOT_AVAILABLE)?;
    let qualifier = |word: &str| match word {
        "const" => CL_KERNEL_ARG_TYPE_CONST,
        "restrict" => CL_KERNEL_ARG_TYPE_RESTRICT,
        "volatile" => CL_KERNEL_ARG_TYPE_VOLATILE,
        _ => CL_KERNEL_ARG_TYPE_NONE,
    };
    let answer = match name {
        CL_KERNEL_ARG_ADDRESS_QUALIFIER => Answer::uint(match (parameter.kind, parameter.address_space) {
            (VALUE, _) => CL_KERNEL_ARG_ADDRESS_PRIVATE,
            (LOCAL, _) => CL_KERNEL_ARG_ADDRESS_LOCAL,
            (_, CONSTANT_SPACE) => CL_KERNEL_ARG_ADDRESS_CONSTANT,
            _ => CL_KERNEL_ARG_ADDRESS_GLOBAL,
        }),
        CL_KERNEL_ARG_ACCESS_QUALIFIER => Answer::uint(CL_KERNEL_ARG_ACCESS_NONE),
        CL_KERNEL_ARG_TYPE_NAME => Answer::text(&parameter.type_name),
        CL_KERNEL_ARG_TYPE_QUALIFIER => Answer::ulong(
            parameter.qualifiers.split(' ').fold(0, |bits, word| bits | u64::from(qualifier(word))),
        ),
        CL_KERNEL_ARG_NAME => Answer::text(&parameter.name),
        _ => return Err(CL_INVALID_VALUE),
    };
    answer.send(room, value, size)
}

/// The device may be left out if there is no other.
fn instance_on(kernel: &Kernel, device: Handle<Device>) -> Result<Instance<'_>> {
    let instance = if device.is_null() { kernel.only_instance() } else { kernel.on(&*device.get()?) };
    instance.ok_or(CL_INVALID_DEVICE)
}

fn largest_group(kernel: &KernelInterface) -> u64 {
    let required = kernel.required_group_size.map(|sizes| sizes.into_iter().fold(1, u64::saturating_mul));
    required.map_or(MAX_GROUP_SIZE, |items| items.min(MAX_GROUP_SIZE))
}

pub fn clGetKernelWorkGroupInfo(
    kernel: Handle<Kernel>,
    device: Handle<Device>,
    name: cl_kernel_work_group_info,
    room: usize,
    value: Out<u8>,
    size: Out<usize>,
) -> Result {
    let kernel = kernel.get()?;
    let instance = instance_on(&kernel, device)?;
    let answer = match name {
        CL_KERNEL_WORK_GROUP_SIZE => Answer::ulong(largest_group(instance.interface())),
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE => {
            Answer::of(instance.interface().required_group_size.unwrap_or_default())
        }
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => Answer::size(lanes()),
        CL_KERNEL_LOCAL_MEM_SIZE => Answer::ulong(
            instance.code()?.descriptor().local_bytes.saturating_add(kernel.arguments().local_bytes()),
        ),
        CL_KERNEL_PRIVATE_MEM_SIZE => Answer::ulong(instance.code()?.descriptor().scratch_per_item),
        CL_KERNEL_SPILL_MEM_SIZE_INTEL => Answer::ulong(0),
        _ => return Err(CL_INVALID_VALUE),
    };
    answer.send(room, value, size)
}

pub fn clGetKernelSubGroupInfo(
    kernel: Handle<Kernel>,
    device: Handle<Device>,
    name: cl_kernel_sub_group_info,
    input_size: usize,
    input: In<u64>,
    room: usize,
    value: Out<u8>,
    size: Out<usize>,
) -> Result {
    const WORD: usize = size_of::<u64>();
    let kernel = kernel.get()?;
    let instance = instance_on(&kernel, device)?;
    let interface = instance.interface();
    let width = || -> Result<u64> { Ok(instance.code()?.descriptor().sub_group_size.into()) };
    let is_range = |bytes: usize| bytes.is_multiple_of(WORD) && (1..=3).contains(&(bytes / WORD));
    let items = || -> Result<u64> {
        require(is_range(input_size) && !input.is_null(), CL_INVALID_VALUE)?;
        Ok(input.values(input_size / WORD).fold(1, u64::saturating_mul))
    };
    let answer = match name {
        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE => items().and_then(|_| width()).map(Answer::ulong)?,
        CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE => Answer::ulong(items()?.div_ceil(width()?)),
        CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT => {
            require(input_size == WORD && (value.is_null() || is_range(room)), CL_INVALID_VALUE)?;
            let (count, width) = (items()?, width()?);
            let group = interface.required_group_size.unwrap_or([count.saturating_mul(width), 1, 1]);
            let items = group.into_iter().fold(1, u64::saturating_mul);
            let dimensions = if is_range(room) { room / WORD } else { 3 };
            let is_possible = (1..=MAX_GROUP_SIZE).contains(&items)
                && items.div_ceil(width) == count
                && group[dimensions..].iter().all(|&size| size == 1);
            Answer::list(&group.map(|size| if is_possible { size } else { 0 })[..dimensions])
        }
        CL_KERNEL_MAX_NUM_SUB_GROUPS => Answer::ulong(largest_group(interface).div_ceil(width()?)),
        CL_KERNEL_COMPILE_NUM_SUB_GROUPS => Answer::ulong(match &kernel.program.origin {
            Origin::Spirv(_, spirv) => spirv.lock().required_sub_groups(&interface.name).map_or(0, u64::from),
            _ => 0,
        }),
        CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL => {
            Answer::ulong(interface.required_sub_group_size.unwrap_or(0))
        }
        _ => return Err(CL_INVALID_VALUE),
    };
    answer.send(room, value, size)
}
