//! Unified shared memory. Its three kinds differ only in what a query says of them.

use std::ffi::c_void;

use ncpu_runtime::{Command, Placement, Span};

use crate::context::Context;
use crate::ffi::{Handle, Out, Result, allocation_failure, array, failure, functions, queries};
use crate::partition::Device;
use crate::queue::{Queue, Submission, commands};
use crate::ur::*;

fn allocate(
    context: &Context,
    label: (ur_usm_type_t, Device),
    options: Option<&ur_usm_desc_t>,
    size: usize,
    address: Out<*mut c_void>,
) -> Result {
    address.set(std::ptr::null_mut)?;
    if size == 0 {
        return Err(failure!(UR_RESULT_ERROR_INVALID_USM_SIZE));
    }
    let alignment = options.map_or(0, |options| options.align as usize);
    let start = context.allocations.allocate(size, alignment, label).map_err(allocation_failure)?;
    address.set(|| start)
}

functions!(
    fn urUSMHostAlloc(
        context: Handle<Context>,
        options: Option<&ur_usm_desc_t>,
        _pool: ur_usm_pool_handle_t,
        size: usize,
        address: Out<*mut c_void>,
    ) -> Result {
        allocate(&context, (UR_USM_TYPE_HOST, Device::default()), options, size, address)
    }

    fn urUSMDeviceAlloc(
        context: Handle<Context>,
        device: Device,
        options: Option<&ur_usm_desc_t>,
        _pool: ur_usm_pool_handle_t,
        size: usize,
        address: Out<*mut c_void>,
    ) -> Result {
        allocate(&context, (UR_USM_TYPE_DEVICE, device), options, size, address)
    }

    fn urUSMSharedAlloc(
        context: Handle<Context>,
        device: Device,
        options: Option<&ur_usm_desc_t>,
        _pool: ur_usm_pool_handle_t,
        size: usize,
        address: Out<*mut c_void>,
    ) -> Result {
        allocate(&context, (UR_USM_TYPE_SHARED, device), options, size, address)
    }

    fn urUSMFree(context: Handle<Context>, address: *mut c_void) -> Result {
        context.allocations.free(address).map_err(|_| {
            failure!(
                UR_RESULT_ERROR_INVALID_VALUE,
                "cannot free {address:p}: no USM allocation of this context starts there"
            )
        })
    }

    /// A hint that host memory will be copied to the device, where it is already.
    fn urUSMImportExp(_context: Handle<Context>, _address: *mut c_void, _size: usize) -> Result {
        Ok(())
    }

    fn urUSMReleaseExp(_context: Handle<Context>, _address: *mut c_void) -> Result {
        Ok(())
    }

    /// Unlike other commands, it has no wait list.
    fn urEnqueueUSMAdvise(
        queue: Handle<Queue>,
        _address: *const c_void,
        _size: usize,
        _advice: ur_usm_advice_flags_t,
        event: Out<ur_event_handle_t>,
    ) -> Result {
        let wait_list = (0, std::ptr::null());
        Submission { queue, kind: UR_COMMAND_USM_ADVISE, wait_list, event }.submit(Command::Nothing)
    }
);

commands!(
    #[command(UR_COMMAND_USM_PREFETCH)]
    fn urEnqueueUSMPrefetch(
        submission: Submission,
        _address: *const c_void,
        _size: usize,
        _flags: ur_usm_migration_flags_t,
    ) -> Result {
        submission.submit(Command::Nothing)
    }

    #[command(UR_COMMAND_USM_MEMCPY)]
    fn urEnqueueUSMMemcpy(
        submission: Submission,
        blocks: bool,
        target: *mut c_void,
        source: *const c_void,
        size: usize,
    ) -> Result {
        let (target, source) = (Span::new(target, size)?, Span::new(source, size)?);
        submission.submit_or_run(blocks, Command::Copy { target, source })
    }

    #[command(UR_COMMAND_USM_FILL)]
    fn urEnqueueUSMFill(
        submission: Submission,
        target: *mut c_void,
        pattern_size: usize,
        pattern: *const c_void,
        size: usize,
    ) -> Result {
        // SAFETY: the API's caller passes this many bytes.
        let pattern = unsafe { array(pattern.cast(), pattern_size) }?;
        submission.submit(Command::Fill { target: Span::new(target, size)?, pattern })
    }

    #[command(UR_COMMAND_USM_MEMCPY_2D)]
    fn urEnqueueUSMMemcpy2D(
        submission: Submission,
        blocks: bool,
        target: *mut c_void,
        target_pitch: usize,
        source: *const c_void,
        source_pitch: usize,
        width: usize,
        height: usize,
    ) -> Result {
        let rows = |pitch| Placement::new([0; 3], [width, height, 1], pitch, 0);
        let (target, source) = (rows(target_pitch)?.at(target)?, rows(source_pitch)?.at(source)?);
        submission.submit_or_run(blocks, Command::CopyRectangle { target, source })
    }
);

queries!(
    fn urUSMGetMemAllocInfo(
        reply: Reply,
        context: Handle<Context>,
        address: *const c_void,
        name: ur_usm_alloc_info_t,
    ) -> Result {
        match (name, context.allocations.find(address)) {
            (UR_USM_ALLOC_INFO_TYPE, found) => {
                reply.value(found.map_or(UR_USM_TYPE_UNKNOWN, |(_, (kind, _))| kind))
            }
            (_, None) => Err(failure!(UR_RESULT_ERROR_INVALID_VALUE)),
            (UR_USM_ALLOC_INFO_BASE_PTR, Some((span, _))) => reply.value(span.address()),
            (UR_USM_ALLOC_INFO_SIZE, Some((span, _))) => reply.value(span.size()),
            (UR_USM_ALLOC_INFO_DEVICE, Some((_, (_, device)))) => reply.value(device.raw()),
            _ => reply.unsupported(),
        }
    }
);
