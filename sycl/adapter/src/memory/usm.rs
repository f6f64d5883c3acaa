//! Unified shared memory. Its three kinds differ only in what a query says of them.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::{PoisonError, RwLock};

use super::block::Block;
use super::context::Context;
use super::rectangle::Placement;
use super::transfer::{Span, copy, fill};
use crate::device::device;
use crate::ffi::{Handle, Out, Result, array, commands, failure, functions, queries};
use crate::queue::{self, Queue};
use crate::ur::*;

/// A context's allocations, by address.
#[derive(Default)]
pub(super) struct Allocations(RwLock<BTreeMap<usize, (Block, ur_usm_type_t)>>);

impl Allocations {
    fn allocate(
        &self,
        kind: ur_usm_type_t,
        options: Option<&ur_usm_desc_t>,
        size: usize,
        address: Out<*mut c_void>,
    ) -> Result {
        address.set(std::ptr::null_mut)?;
        if size == 0 {
            return Err(failure!(UR_RESULT_ERROR_INVALID_USM_SIZE));
        }
        let block = Block::new(size, options.map_or(0, |options| options.align as usize))?;
        let start = block.span.address();
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(start.addr(), (block, kind));
        address.set(|| start)
    }

    fn free(&self, address: *const c_void) -> Result {
        let freed = self.0.write().unwrap_or_else(PoisonError::into_inner).remove(&address.addr());
        freed.map(drop).ok_or_else(|| {
            failure!(
                UR_RESULT_ERROR_INVALID_VALUE,
                "cannot free {address:p}: no USM allocation of this context starts there"
            )
        })
    }

    /// The allocation in which the address lies.
    fn find(&self, address: *const c_void) -> Option<(Span, ur_usm_type_t)> {
        let allocations = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let (start, (block, kind)) = allocations.range(..=address.addr()).next_back()?;
        (address.addr() - start < block.span.size()).then_some((block.span, *kind))
    }
}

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
