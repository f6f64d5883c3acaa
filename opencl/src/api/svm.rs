//! Shared virtual memory. Kernels can use any of the host's memory, so commands accept any address.

use ncpu_runtime::Command;

use super::*;

const FINE_GRAIN: cl_svm_mem_flags = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;

pub fn clSVMAlloc(context: Handle<Context>, flags: cl_svm_mem_flags, size: usize, alignment: u32) -> Address {
    let is_valid = are_valid(flags, KERNEL_ACCESS | FINE_GRAIN)
        && flags & FINE_GRAIN != CL_MEM_SVM_ATOMICS
        && (1..=most_bytes()).contains(&size);
    let label = Allocation { kind: CL_MEM_TYPE_UNKNOWN_INTEL, device: Handle::NULL, flags: 0 };
    let context = context.get().ok().filter(|_| is_valid);
    let start =
        context.and_then(|context| context.allocations.allocate(size, alignment as usize, label).ok());
    start.map_or(Address::NULL, |start| Address(start.expose_provenance()))
}

/// The memory stays until the commands that may use it have finished. The C function has no result.
pub fn clSVMFree(context: Handle<Context>, address: Address) -> Result {
    context.get()?.allocations.release(address.pointer()).map_err(code_of)
}

pub fn clEnqueueSVMFree(
    queue: Handle<Queue>,
    address_count: u32,
    addresses: In<Address>,
    callback: FreeCallback,
    data: Data,
    count: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, count, after, event)?;
    let mut addresses = Vec::from_iter(addresses.list(address_count).ok_or(CL_INVALID_VALUE)?);
    let queue = order.queue.clone();
    let free = move || {
        match callback {
            Some(callback) => callback(queue.handle(), address_count, addresses.as_mut_ptr(), data),
            None => {
                addresses.iter().for_each(|address| _ = queue.context.allocations.release(address.pointer()))
            }
        }
        Ok(())
    };
    order.submit(CL_COMMAND_SVM_FREE, Command::Call(Box::new(free)))
}

pub fn clEnqueueSVMMemcpy(
    queue: Handle<Queue>,
    blocks: cl_bool,
    target: Address,
    source: Address,
    size: usize,
    count: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, count, after, event)?.blocking(blocks);
    order.copy(CL_COMMAND_SVM_MEMCPY, span_of(&order, target, size)?, span_of(&order, source, size)?)
}

pub fn clEnqueueSVMMemFill(
    queue: Handle<Queue>,
    target: Address,
    pattern: In<u8>,
    pattern_size: usize,
    size: usize,
    count: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, count, after, event)?;
    require(target.0.is_multiple_of(pattern_size), CL_INVALID_VALUE)?;
    order.fill(CL_COMMAND_SVM_MEMFILL, span_of(&order, target, size)?, pattern, pattern_size)
}

/// Bytes that start in one of the context's allocations must end in it too. No bytes need no address.
pub(super) fn span_of(order: &Order, start: Address, size: usize) -> Result<ncpu_runtime::Span> {
    match order.queue.context.allocations.find(start.pointer()) {
        Some((whole, _)) => whole.part(start.0 - Address::of(whole).0, size),
        None => ncpu_runtime::Span::new(start.pointer(), size),
    }
    .map_err(code_of)
}

pub fn clEnqueueSVMMap(
    queue: Handle<Queue>,
    blocks: cl_bool,
    flags: cl_map_flags,
    address: Address,
    size: usize,
    count: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, count, after, event)?.blocking(blocks);
    require(!address.is_null() && size > 0, CL_INVALID_VALUE)?;
    require_map_flags(flags)?;
    order.submit(CL_COMMAND_SVM_MAP, Command::Nothing)
}

pub fn clEnqueueSVMUnmap(
    queue: Handle<Queue>,
    address: Address,
    count: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, count, after, event)?;
    require(!address.is_null(), CL_INVALID_VALUE)?;
    order.submit(CL_COMMAND_SVM_UNMAP, Command::Nothing)
}

pub fn clEnqueueSVMMigrateMem(
    queue: Handle<Queue>,
    address_count: u32,
    addresses: In<Address>,
    sizes: In<usize>,
    flags: cl_mem_migration_flags,
    count: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, count, after, event)?;
    require(address_count > 0 && !addresses.is_null(), CL_INVALID_VALUE)?;
    let mut sizes = sizes.values(address_count as usize);
    for address in addresses.values(address_count as usize) {
        require(!address.is_null(), CL_INVALID_VALUE)?;
        span_of(&order, address, sizes.next().unwrap_or(0))?;
    }
    require_migration_flags(flags)?;
    order.submit(CL_COMMAND_SVM_MIGRATE_MEM, Command::Nothing)
}
