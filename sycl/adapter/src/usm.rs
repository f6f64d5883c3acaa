//! Unified shared memory. Its three kinds differ only in what a query says of them.

use std::ffi::c_void;

use crate::context::Context;
use crate::device::device;
use crate::ffi::{Handle, Out, Result, array, failure, functions, queries};
use crate::memory::rectangle::Placement;
use crate::memory::transfer::{Span, copy, fill};
use crate::queue::{self, Queue, commands};
use crate::ur::*;

functions!(
    fn urUSMHostAlloc(
        context: Handle<Context>,
        options: Option<&ur_usm_desc_t>,
        _pool: ur_usm_pool_handle_t,
        size: usize,
        address: Out<*mut c_void>,
    ) -> Result {
        context.allocations.allocate(UR_USM_TYPE_HOST, options, size, address)
    }

    fn urUSMDeviceAlloc(
        context: Handle<Context>,
        _device: ur_device_handle_t,
        options: Option<&ur_usm_desc_t>,
        _pool: ur_usm_pool_handle_t,
        size: usize,
        address: Out<*mut c_void>,
    ) -> Result {
        context.allocations.allocate(UR_USM_TYPE_DEVICE, options, size, address)
    }

    fn urUSMSharedAlloc(
        context: Handle<Context>,
        _device: ur_device_handle_t,
        options: Option<&ur_usm_desc_t>,
        _pool: ur_usm_pool_handle_t,
        size: usize,
        address: Out<*mut c_void>,
    ) -> Result {
        context.allocations.allocate(UR_USM_TYPE_SHARED, options, size, address)
    }

    fn urUSMFree(context: Handle<Context>, address: *mut c_void) -> Result {
        context.allocations.free(address)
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
        queue::run(queue, UR_COMMAND_USM_ADVISE, event, || Ok(()))
    }
);

commands!(
    #[command(UR_COMMAND_USM_PREFETCH)]
    fn urEnqueueUSMPrefetch(
        _address: *const c_void,
        _size: usize,
        _flags: ur_usm_migration_flags_t,
    ) -> Result {
        Ok(())
    }

    #[command(UR_COMMAND_USM_MEMCPY)]
    fn urEnqueueUSMMemcpy(
        _blocking: bool,
        target: *mut c_void,
        source: *const c_void,
        size: usize,
    ) -> Result {
        // SAFETY: the API's caller passes this many bytes.
        unsafe { copy(Span::new(target, size)?, Span::new(source, size)?) }
    }

    #[command(UR_COMMAND_USM_FILL)]
    fn urEnqueueUSMFill(
        target: *mut c_void,
        pattern_size: usize,
        pattern: *const c_void,
        size: usize,
    ) -> Result {
        // SAFETY: the API's caller passes this many bytes.
        unsafe { fill(Span::new(target, size)?, array(pattern.cast(), pattern_size)?) }
    }

    #[command(UR_COMMAND_USM_MEMCPY_2D)]
    fn urEnqueueUSMMemcpy2D(
        _blocking: bool,
        target: *mut c_void,
        target_pitch: usize,
        source: *const c_void,
        source_pitch: usize,
        width: usize,
        height: usize,
    ) -> Result {
        let rows = |pitch| Placement::of_rows(width, height, pitch);
        // SAFETY: the API's caller passes these rows.
        unsafe { rows(target_pitch)?.at(target)?.copy_from(&rows(source_pitch)?.at(source)?) }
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
                reply.value(found.map_or(UR_USM_TYPE_UNKNOWN, |(_, kind)| kind))
            }
            (_, None) => Err(failure!(UR_RESULT_ERROR_INVALID_VALUE)),
            (UR_USM_ALLOC_INFO_BASE_PTR, Some((span, _))) => reply.value(span.address()),
            (UR_USM_ALLOC_INFO_SIZE, Some((span, _))) => reply.value(span.size()),
            (UR_USM_ALLOC_INFO_DEVICE, _) => reply.value(device()),
            _ => reply.unsupported(),
        }
    }
);
