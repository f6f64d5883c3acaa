//! Shared virtual memory. Kernels can use any of the host's memory, so commands accept any address.

use std::ffi::c_void;
use std::ptr;

use super::*;

const FINE_GRAIN: cl_svm_mem_flags = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;

pub fn clSVMAlloc(
    context: Handle<Context>,
    flags: cl_svm_mem_flags,
    size: usize,
    alignment: u32,
) -> *mut c_void {
    let is_valid = are_valid(flags, KERNEL_ACCESS | FINE_GRAIN)
        && flags & FINE_GRAIN != CL_MEM_SVM_ATOMICS
        && (1..=most_bytes()).contains(&size);
    let label = Allocation { kind: CL_MEM_TYPE_UNKNOWN_INTEL, device: Handle::NULL, flags: 0 };
    let context = context.get().ok().filter(|_| is_valid);
    let start =
        context.and_then(|context| context.allocations.allocate(size, alignment as usize, label).ok());
    if let Some(start) = start.filter(|_| flags & CL_MEM_READ_ONLY != 0) {
        ncpu_runtime::watch::forbid_writes(start.addr());
    }
    start.unwrap_or(ptr::null_mut())
}

/// The memory stays until the commands that may use it have finished.
pub fn clSVMFree(context: Handle<Context>, address: Address) {
    let _ = context.get().map(|context| context.release_memory(address));
}

pub fn clEnqueueSVMFree(
    queue: Handle<Queue>,
    addresses: List<Address>,
    callback: FreeCallback<Queue>,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, after, event)?;
    let mut addresses = Vec::from_iter(addresses.consistent().ok_or(CL_INVALID_VALUE)?);
    let queue = order.queue.clone();
    let free = move || {
        if callback.is_null() {
            addresses.iter().for_each(|address| _ = queue.context.release_memory(*address));
        } else {
            callback.call(queue.handle(), &mut addresses);
        }
    };
    order.submit(CL_COMMAND_SVM_FREE, Work::call(free))
}

pub fn clEnqueueSVMMemcpy(
    queue: Handle<Queue>,
    blocks: cl_bool,
    copy: HostCopy,
    after: After,
    event: NewEvent,
) -> Result {
    copy_shared(&Order::new(queue, after, event)?.blocking(blocks), &copy)
}

pub(super) fn copy_shared(order: &Order, copy: &HostCopy) -> Result {
    order.copy(CL_COMMAND_SVM_MEMCPY, memory_of(order, copy.target)?, memory_of(order, copy.source)?)
}

pub fn clEnqueueSVMMemFill(
    queue: Handle<Queue>,
    HostFill { target, pattern }: HostFill,
    after: After,
    event: NewEvent,
) -> Result {
    fill_shared(&Order::new(queue, after, event)?, CL_COMMAND_SVM_MEMFILL, target, pattern_of(pattern)?)
}

pub(super) fn fill_shared(order: &Order, kind: cl_command_type, target: Host, pattern: &[u8]) -> Result {
    require(target.address().pointer().addr().is_multiple_of(pattern.len()), CL_INVALID_VALUE)?;
    order.fill(kind, memory_of(order, target)?, pattern)
}

/// No bytes need no address.
pub(super) fn memory_of<'call>(order: &Order, host: Host<'call>) -> Result<Memory<'call>> {
    require(order.queue.context.allocation_holds(host.address(), host.size()), CL_INVALID_VALUE)?;
    host.memory().map_err(code_of)
}

pub fn clEnqueueSVMMap(
    queue: Handle<Queue>,
    blocks: cl_bool,
    flags: cl_map_flags,
    address: Address,
    size: usize,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, after, event)?.blocking(blocks);
    require(!address.is_null() && size > 0, CL_INVALID_VALUE)?;
    require_map_flags(flags)?;
    order.submit(CL_COMMAND_SVM_MAP, Work::NOTHING)
}

pub fn clEnqueueSVMUnmap(queue: Handle<Queue>, address: Address, after: After, event: NewEvent) -> Result {
    let order = Order::new(queue, after, event)?;
    require(!address.is_null(), CL_INVALID_VALUE)?;
    order.submit(CL_COMMAND_SVM_UNMAP, Work::NOTHING)
}

pub fn clEnqueueSVMMigrateMem(
    queue: Handle<Queue>,
    Migrated { addresses, sizes }: Migrated,
    flags: cl_mem_migration_flags,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, after, event)?;
    let mut sizes = sizes.values();
    for address in addresses.non_empty().ok_or(CL_INVALID_VALUE)? {
        let is_held = order.queue.context.allocation_holds(address, sizes.next().unwrap_or(0));
        require(!address.is_null() && is_held, CL_INVALID_VALUE)?;
    }
    require_migration_flags(flags)?;
    order.submit(CL_COMMAND_SVM_MIGRATE_MEM, Work::NOTHING)
}
