//! `cl_intel_unified_shared_memory`, on which SYCL's USM rests. All three kinds are the host's memory.

use std::ffi::c_void;
use std::ptr;

use super::*;

const PLACEMENTS: cl_mem_alloc_flags_intel =
    CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;

pub fn clHostMemAllocINTEL(
    context: Handle<Context>,
    properties: Properties<cl_mem_properties_intel>,
    size: usize,
    alignment: u32,
) -> Result<*mut c_void> {
    allocate(CL_MEM_TYPE_HOST_INTEL, context, Handle::NULL, properties, size, alignment)
}

pub fn clDeviceMemAllocINTEL(
    context: Handle<Context>,
    device: Handle<Device>,
    properties: Properties<cl_mem_properties_intel>,
    size: usize,
    alignment: u32,
) -> Result<*mut c_void> {
    allocate(CL_MEM_TYPE_DEVICE_INTEL, context, device, properties, size, alignment)
}

pub fn clSharedMemAllocINTEL(
    context: Handle<Context>,
    device: Handle<Device>,
    properties: Properties<cl_mem_properties_intel>,
    size: usize,
    alignment: u32,
) -> Result<*mut c_void> {
    allocate(CL_MEM_TYPE_SHARED_INTEL, context, device, properties, size, alignment)
}

fn allocate(
    kind: cl_unified_shared_memory_type_intel,
    context: Handle<Context>,
    device: Handle<Device>,
    properties: Properties<cl_mem_properties_intel>,
    size: usize,
    alignment: u32,
) -> Result<*mut c_void> {
    let context = context.get()?;
    if kind == CL_MEM_TYPE_DEVICE_INTEL || !device.is_null() {
        device.among(&context.devices)?;
    }
    let placements = if kind == CL_MEM_TYPE_SHARED_INTEL { PLACEMENTS } else { 0 };
    let mut flags = None;
    for [name, value] in properties.pairs() {
        let is_valid = value & !(placements | CL_MEM_ALLOC_WRITE_COMBINED_INTEL) == 0
            && value & PLACEMENTS != PLACEMENTS;
        require(
            name == CL_MEM_ALLOC_FLAGS_INTEL && is_valid && flags.replace(value).is_none(),
            CL_INVALID_PROPERTY,
        )?;
    }
    require((1..=most_bytes()).contains(&size), CL_INVALID_BUFFER_SIZE)?;
    let label = Allocation { kind, device, flags: flags.unwrap_or(0) };
    let start = context.allocations.allocate(size, alignment as usize, label).map_err(code_of)?;
    if kind == CL_MEM_TYPE_DEVICE_INTEL {
        ncpu_runtime::watch::track_writes(start.addr());
    }
    Ok(start)
}

pub fn clMemFreeINTEL(context: Handle<Context>, address: Address) -> Result {
    let context = context.get()?;
    if address.is_null() { Ok(()) } else { context.release_memory(address) }
}

pub fn clMemBlockingFreeINTEL(context: Handle<Context>, address: Address) -> Result {
    let context = context.get()?;
    if address.is_null() {
        return Ok(());
    }
    let found = context.allocations.find(address.pointer());
    let (span, label) =
        found.filter(|&(span, _)| span.address() == address.pointer()).ok_or(CL_INVALID_VALUE)?;
    ncpu_runtime::wait_for(&context.indirect_launches.reaching(span, label.kind));
    context.allocations.free(address.pointer()).map_err(code_of)
}

pub fn clGetMemAllocInfoINTEL(
    context: Handle<Context>,
    address: Address,
    name: cl_mem_info_intel,
    reply: Reply,
) -> Result {
    let found = context.get()?.allocations.find(address.pointer());
    let (span, label) = found.filter(|(_, label)| label.kind != CL_MEM_TYPE_UNKNOWN_INTEL).unzip();
    match name {
        CL_MEM_ALLOC_TYPE_INTEL => reply.uint(label.map_or(CL_MEM_TYPE_UNKNOWN_INTEL, |label| label.kind)),
        CL_MEM_ALLOC_BASE_PTR_INTEL => reply.value(span.map_or(ptr::null_mut(), |span| span.address())),
        CL_MEM_ALLOC_SIZE_INTEL => reply.size(span.map_or(0, |span| span.size())),
        CL_MEM_ALLOC_DEVICE_INTEL => reply.value(label.map_or(Handle::NULL, |label| label.device)),
        _ if u64::from(name) == CL_MEM_ALLOC_FLAGS_INTEL => reply.ulong(label.map_or(0, |label| label.flags)),
        _ => Err(CL_INVALID_VALUE),
    }
}

pub fn clEnqueueMemFillINTEL(
    queue: Handle<Queue>,
    HostFill { target, pattern }: HostFill,
    after: After,
    event: NewEvent,
) -> Result {
    fill_shared(&Order::new(queue, after, event)?, CL_COMMAND_MEMFILL_INTEL, target, pattern_of(pattern)?)
}

pub fn clEnqueueMemsetINTEL(
    queue: Handle<Queue>,
    HostSet { target, value }: HostSet,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, after, event)?;
    order.submit(CL_COMMAND_MEMFILL_INTEL, Work::fill(memory_of(&order, target)?, &[value as u8]))
}

pub fn clEnqueueMemcpyINTEL(
    queue: Handle<Queue>,
    blocks: cl_bool,
    HostCopy { target, source }: HostCopy,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, after, event)?.blocking(blocks);
    order.copy(CL_COMMAND_MEMCPY_INTEL, memory_of(&order, target)?, memory_of(&order, source)?)
}

pub fn clEnqueueMigrateMemINTEL(
    queue: Handle<Queue>,
    _: Address,
    _: usize,
    flags: cl_mem_migration_flags,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, after, event)?;
    require_migration_flags(flags)?;
    order.submit(CL_COMMAND_MIGRATEMEM_INTEL, Work::NOTHING)
}

/// The extension defines no advice but 0.
pub fn clEnqueueMemAdviseINTEL(
    queue: Handle<Queue>,
    _: Address,
    _: usize,
    advice: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, after, event)?;
    require(advice == 0, CL_INVALID_VALUE)?;
    order.submit(CL_COMMAND_MEMADVISE_INTEL, Work::NOTHING)
}
