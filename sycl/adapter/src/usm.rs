//! Unified shared memory. Its three kinds differ only in what a query says of them.

use std::ffi::c_void;

use ncpu_boundary::Fault;

use crate::context::Context;
use crate::ffi::*;
use crate::partition::{Device, DeviceHandle};
use crate::queue::{Events, Queue};
use crate::ur::*;

fn allocate(
    context: &Context,
    label: (ur_usm_type_t, Device),
    options: Option<&ur_usm_desc_t>,
    size: usize,
    address: Out<*mut c_void>,
) -> Result {
    address.give(std::ptr::null_mut)?;
    if size == 0 {
        return Err(failure!(UR_RESULT_ERROR_INVALID_USM_SIZE));
    }
    let alignment = options.map_or(0, |options| options.align as usize);
    let is_on_device = label.0 == UR_USM_TYPE_DEVICE;
    let start = context.allocations.allocate(size, alignment, label).map_err(allocation_failure)?;
    if is_on_device {
        ncpu_runtime::watch::track_writes(start.addr());
    }
    Ok(address.give(|| start)?)
}

pub fn urUSMHostAlloc(
    context: Handle<Context>,
    options: Option<&ur_usm_desc_t>,
    _pool: Unused,
    size: usize,
    address: Out<*mut c_void>,
) -> Result {
    allocate(&context, (UR_USM_TYPE_HOST, Device::default()), options, size, address)
}

pub fn urUSMDeviceAlloc(
    context: Handle<Context>,
    device: DeviceHandle,
    options: Option<&ur_usm_desc_t>,
    _pool: Unused,
    size: usize,
    address: Out<*mut c_void>,
) -> Result {
    allocate(&context, (UR_USM_TYPE_DEVICE, Device::of(device)?), options, size, address)
}

pub fn urUSMSharedAlloc(
    context: Handle<Context>,
    device: DeviceHandle,
    options: Option<&ur_usm_desc_t>,
    _pool: Unused,
    size: usize,
    address: Out<*mut c_void>,
) -> Result {
    allocate(&context, (UR_USM_TYPE_SHARED, Device::of(device)?), options, size, address)
}

pub fn urUSMFree(context: Handle<Context>, address: *mut c_void) -> Result {
    context.allocations.free(address).map_err(|_| {
        failure!(
            UR_RESULT_ERROR_INVALID_VALUE,
            "cannot free {address:p}: no USM allocation of this context starts there"
        )
    })
}

/// A hint that host memory will be copied to the device, where it is already.
pub fn urUSMImportExp(_context: Handle<Context>, _address: Unused, _size: usize) -> Result {
    Ok(())
}

pub fn urUSMReleaseExp(_context: Handle<Context>, _address: Unused) -> Result {
    Ok(())
}

/// Unlike other commands, it has no wait list.
pub fn urEnqueueUSMAdvise(
    queue: Handle<Queue>,
    _address: Unused,
    _size: usize,
    _advice: ur_usm_advice_flags_t,
    event: Out<ur_event_handle_t>,
) -> Result {
    queue.submit(UR_COMMAND_USM_ADVISE, (List::EMPTY, event), Work::NOTHING)
}

pub fn urEnqueueUSMPrefetch(
    queue: Handle<Queue>,
    _address: Unused,
    _size: usize,
    _flags: ur_usm_migration_flags_t,
    events: Events,
) -> Result {
    queue.submit(UR_COMMAND_USM_PREFETCH, events, Work::NOTHING)
}

pub fn urEnqueueUSMMemcpy(queue: Handle<Queue>, blocks: bool, copy: HostCopy, events: Events) -> Result {
    let copy = Work::copy(copy.target.memory()?, copy.source.memory()?);
    queue.submit_or_run(blocks, UR_COMMAND_USM_MEMCPY, events, copy)
}

pub fn urEnqueueUSMFill(
    queue: Handle<Queue>,
    HostFill { target, pattern }: HostFill,
    events: Events,
) -> Result {
    queue.submit(
        UR_COMMAND_USM_FILL,
        events,
        Work::fill(target.memory()?, pattern.get().ok_or(Fault::NullPointer)?),
    )
}

pub fn urEnqueueUSMMemcpy2D(queue: Handle<Queue>, blocks: bool, rows: HostRows, events: Events) -> Result {
    queue.submit_or_run(blocks, UR_COMMAND_USM_MEMCPY_2D, events, Work::copy_rows(rows.target?, rows.source?))
}

pub fn urUSMGetMemAllocInfo(
    context: Handle<Context>,
    address: *const c_void,
    name: ur_usm_alloc_info_t,
    reply: Reply,
) -> Result {
    match (name, context.allocations.find(address)) {
        (UR_USM_ALLOC_INFO_TYPE, found) => {
            reply.value(found.map_or(UR_USM_TYPE_UNKNOWN, |(_, (kind, _))| kind))
        }
        (_, None) => Err(failure!(UR_RESULT_ERROR_INVALID_VALUE)),
        (UR_USM_ALLOC_INFO_BASE_PTR, Some((span, _))) => reply.value(span.address()),
        (UR_USM_ALLOC_INFO_SIZE, Some((span, _))) => reply.value(span.size()),
        (UR_USM_ALLOC_INFO_DEVICE, Some((_, (_, device)))) => reply.value(device.raw()),
        _ => UNKNOWN_QUERY,
    }
}
