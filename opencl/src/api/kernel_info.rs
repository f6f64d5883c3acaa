//! Asking about kernels. A question that only the compiled code can answer compiles the kernel.

use ncpu_protocol::{Access, Handle as HandleKind, KernelInterface};
use ncpu_runtime::abi::ArgumentKind;

use super::*;

/// SPIR's number for constant memory.
const CONSTANT_SPACE: u32 = 2;

pub fn clGetKernelInfo(kernel: Handle<Kernel>, name: cl_kernel_info, reply: Reply) -> Result {
    let kernel = kernel.get()?;
    match name {
        CL_KERNEL_FUNCTION_NAME => reply.text(&kernel.interface().name),
        CL_KERNEL_NUM_ARGS => reply.uint(kernel.interface().parameters.len() as u32),
        CL_KERNEL_REFERENCE_COUNT => reply.uint(kernel.references()),
        CL_KERNEL_CONTEXT => reply.value(kernel.program.context.handle()),
        CL_KERNEL_PROGRAM => reply.value(kernel.program.handle()),
        CL_KERNEL_ATTRIBUTES if matches!(kernel.program.origin, Origin::Spirv(..)) => reply.text(""),
        CL_KERNEL_ATTRIBUTES => reply.text(attributes(kernel.interface())),
        _ => Err(CL_INVALID_VALUE),
    }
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
    reply: Reply,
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
    match name {
        CL_KERNEL_ARG_ADDRESS_QUALIFIER => reply.uint(match (parameter.kind, parameter.address_space) {
            _ if matches!(parameter.handle, Some(HandleKind::Image(_))) => CL_KERNEL_ARG_ADDRESS_GLOBAL,
            (ArgumentKind::Value, _) => CL_KERNEL_ARG_ADDRESS_PRIVATE,
            (ArgumentKind::Local, _) => CL_KERNEL_ARG_ADDRESS_LOCAL,
            (_, CONSTANT_SPACE) => CL_KERNEL_ARG_ADDRESS_CONSTANT,
            _ => CL_KERNEL_ARG_ADDRESS_GLOBAL,
        }),
        CL_KERNEL_ARG_ACCESS_QUALIFIER => reply.uint(match parameter.handle {
            Some(HandleKind::Image(Access::Read)) => CL_KERNEL_ARG_ACCESS_READ_ONLY,
            Some(HandleKind::Image(Access::Write)) => CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
            Some(HandleKind::Image(Access::ReadWrite)) => CL_KERNEL_ARG_ACCESS_READ_WRITE,
            Some(HandleKind::Sampler) | None => CL_KERNEL_ARG_ACCESS_NONE,
        }),
        CL_KERNEL_ARG_TYPE_NAME => reply.text(&parameter.type_name),
        CL_KERNEL_ARG_TYPE_QUALIFIER => reply
            .ulong(parameter.qualifiers.split(' ').fold(0, |bits, word| bits | u64::from(qualifier(word)))),
        CL_KERNEL_ARG_NAME => reply.text(&parameter.name),
        _ => Err(CL_INVALID_VALUE),
    }
}

/// The device may be left out if there is no other.
fn instance_on(kernel: &Kernel, device: Handle<Device>) -> Result<Instance<'_>> {
    let instance = if device.is_null() { kernel.only_instance() } else { kernel.on(&*device.get()?) };
    instance.ok_or(CL_INVALID_DEVICE)
}

pub fn clGetKernelWorkGroupInfo(
    kernel: Handle<Kernel>,
    device: Handle<Device>,
    name: cl_kernel_work_group_info,
    reply: Reply,
) -> Result {
    let kernel = kernel.get()?;
    let instance = instance_on(&kernel, device)?;
    match name {
        CL_KERNEL_WORK_GROUP_SIZE => reply.ulong(instance.code()?.largest_group()),
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE => {
            reply.value(instance.interface().required_group_size.unwrap_or_default())
        }
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE => reply.size(lanes()),
        CL_KERNEL_LOCAL_MEM_SIZE => reply.ulong(
            instance
                .code()?
                .descriptor()
                .local_bytes
                .saturating_add(kernel.bindings().arguments.local_bytes()),
        ),
        CL_KERNEL_PRIVATE_MEM_SIZE => reply.ulong(instance.code()?.descriptor().scratch_per_item),
        CL_KERNEL_SPILL_MEM_SIZE_INTEL => reply.ulong(0),
        _ => Err(CL_INVALID_VALUE),
    }
}

pub fn clGetKernelSubGroupInfo(
    kernel: Handle<Kernel>,
    device: Handle<Device>,
    name: cl_kernel_sub_group_info,
    input: Bytes,
    reply: Reply,
) -> Result {
    const WORD: usize = size_of::<u64>();
    let kernel = kernel.get()?;
    let instance = instance_on(&kernel, device)?;
    let interface = instance.interface();
    let width = || -> Result<u64> { Ok(instance.code()?.descriptor().sub_group_size.into()) };
    let is_range = |bytes: usize| bytes.is_multiple_of(WORD) && (1..=3).contains(&(bytes / WORD));
    let items = || -> Result<u64> {
        let sizes = input.get().filter(|sizes| is_range(sizes.len())).ok_or(CL_INVALID_VALUE)?;
        Ok(sizes.as_chunks().0.iter().map(|&size| u64::from_ne_bytes(size)).fold(1, u64::saturating_mul))
    };
    match name {
        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE => {
            items().and_then(|_| width()).and_then(|width| reply.ulong(width))
        }
        CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE => reply.ulong(items()?.div_ceil(width()?)),
        CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT => {
            require(input.count() == WORD && reply.room().is_none_or(is_range), CL_INVALID_VALUE)?;
            let (count, width) = (items()?, width()?);
            let group = interface.required_group_size.unwrap_or([count.saturating_mul(width), 1, 1]);
            let items = group.into_iter().fold(1, u64::saturating_mul);
            let dimensions = reply.room().map_or(3, |room| room / WORD);
            let is_possible = (1..=instance.code()?.largest_group()).contains(&items)
                && items.div_ceil(width) == count
                && group[dimensions..].iter().all(|&size| size == 1);
            reply.list(&group.map(|size| if is_possible { size } else { 0 })[..dimensions])
        }
        CL_KERNEL_MAX_NUM_SUB_GROUPS => reply.ulong(instance.code()?.largest_group().div_ceil(width()?)),
        CL_KERNEL_COMPILE_NUM_SUB_GROUPS => reply.ulong(match &kernel.program.origin {
            Origin::Spirv(_, spirv) => spirv.lock().required_sub_groups(&interface.name).map_or(0, u64::from),
            _ => 0,
        }),
        CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL => reply.ulong(interface.required_sub_group_size.unwrap_or(0)),
        _ => Err(CL_INVALID_VALUE),
    }
}
