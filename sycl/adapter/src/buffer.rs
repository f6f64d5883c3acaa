//! Buffers. One over the user's memory uses it in place, and mapping one gives its own address.

use std::ffi::c_void;
use std::sync::Arc;

use crate::context::Context;
use crate::device::BUFFER_ALIGN;
use crate::ffi::{Failure, Handle, Object, Out, Result, UrType, array, failure, functions, queries};
use crate::memory::block::Block;
use crate::memory::rectangle::Placement;
use crate::memory::transfer::{Span, copy, fill};
use crate::queue::{self, Queue, commands};
use crate::ur::*;

pub const MISALIGNED: Failure = failure!(UR_RESULT_ERROR_MISALIGNED_SUB_BUFFER_OFFSET);

pub struct Buffer {
    context: Arc<Object<Context>>,
    span: Span,
    /// False for a sub-buffer whose offset is not a multiple of [`BUFFER_ALIGN`].
    is_aligned: bool,
    /// Shared with sub-buffers. `None` for the user's memory.
    block: Option<Arc<Block>>,
}

impl UrType for Buffer {
    type Opaque = ur_mem_handle_t_;
}

impl Buffer {
    /// A misaligned sub-buffer is refused when it is used, not when it is made, because the SYCL library
    /// throws `errc::invalid` for it only if the refusal comes from a launch.
    pub fn span(&self) -> Result<Span> {
        self.is_aligned.then_some(self.span).ok_or(MISALIGNED)
    }
}

functions!(
    fn urMemBufferCreate(
        context: Handle<Context>,
        flags: ur_mem_flags_t,
        size: usize,
        properties: Option<&ur_buffer_properties_t>,
        buffer: Out<ur_mem_handle_t>,
    ) -> Result {
        let host_memory = || {
            let address = properties.map(|properties| properties.pHost).filter(|address| !address.is_null());
            // SAFETY: with either flag below, the API's caller passes this many bytes for as long as we need.
            unsafe { Span::new(address.ok_or(failure!(UR_RESULT_ERROR_INVALID_HOST_PTR))?, size) }
        };
        let (span, block) = if flags & UR_MEM_FLAG_USE_HOST_POINTER != 0 {
            (host_memory()?, None)
        } else {
            let block = Block::new(size, 0)?;
            if flags & UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER != 0 {
                copy(block.span, host_memory()?)?;
            }
            (block.span, Some(Arc::new(block)))
        };
        buffer.set(|| Object::create(Buffer { context: context.share(), span, is_aligned: true, block }))
    }

    fn urMemBufferPartition(
        parent: Handle<Buffer>,
        _flags: ur_mem_flags_t,
        _kind: ur_buffer_create_type_t,
        region: Option<&ur_buffer_region_t>,
        buffer: Out<ur_mem_handle_t>,
    ) -> Result {
        let region = region.ok_or(failure!(UR_RESULT_ERROR_INVALID_NULL_POINTER))?;
        let is_aligned = region.origin.is_multiple_of(BUFFER_ALIGN);
        let span = parent.span.part(region.origin, region.size)?;
        buffer.set(|| {
            Object::create(Buffer {
                context: parent.context.clone(),
                span,
                is_aligned,
                block: parent.block.clone(),
            })
        })
    }

    fn urMemRetain(buffer: Handle<Buffer>) -> Result {
        buffer.retain()
    }

    fn urMemRelease(buffer: Handle<Buffer>) -> Result {
        buffer.release()
    }

    /// Unlike other commands, it has a result after its event.
    fn urEnqueueMemBufferMap(
        queue: Handle<Queue>,
        buffer: Handle<Buffer>,
        _blocking: bool,
        _flags: ur_map_flags_t,
        offset: usize,
        size: usize,
        _wait_count: u32,
        _wait_list: *const ur_event_handle_t,
        event: Out<ur_event_handle_t>,
        mapped: Out<*mut c_void>,
    ) -> Result {
        let span = buffer.span()?.part(offset, size)?;
        queue::run(queue, UR_COMMAND_MEM_BUFFER_MAP, event, || mapped.set(|| span.address()))
    }
);

commands!(
    #[command(UR_COMMAND_MEM_UNMAP)]
    fn urEnqueueMemUnmap(_buffer: Handle<Buffer>, _mapped: *mut c_void) -> Result {
        Ok(())
    }

    #[command(UR_COMMAND_MEM_BUFFER_READ)]
    fn urEnqueueMemBufferRead(
        buffer: Handle<Buffer>,
        _blocking: bool,
        offset: usize,
        size: usize,
        target: *mut c_void,
    ) -> Result {
        // SAFETY: the API's caller passes this many bytes.
        copy(unsafe { Span::new(target, size) }?, buffer.span()?.part(offset, size)?)
    }

    #[command(UR_COMMAND_MEM_BUFFER_WRITE)]
    fn urEnqueueMemBufferWrite(
        buffer: Handle<Buffer>,
        _blocking: bool,
        offset: usize,
        size: usize,
        source: *const c_void,
    ) -> Result {
        // SAFETY: the API's caller passes this many bytes.
        copy(buffer.span()?.part(offset, size)?, unsafe { Span::new(source, size) }?)
    }

    #[command(UR_COMMAND_MEM_BUFFER_COPY)]
    fn urEnqueueMemBufferCopy(
        source: Handle<Buffer>,
        target: Handle<Buffer>,
        source_offset: usize,
        target_offset: usize,
        size: usize,
    ) -> Result {
        copy(target.span()?.part(target_offset, size)?, source.span()?.part(source_offset, size)?)
    }

    #[command(UR_COMMAND_MEM_BUFFER_FILL)]
    fn urEnqueueMemBufferFill(
        buffer: Handle<Buffer>,
        pattern: *const c_void,
        pattern_size: usize,
        offset: usize,
        size: usize,
    ) -> Result {
        // SAFETY: the API's caller passes this many bytes.
        fill(buffer.span()?.part(offset, size)?, unsafe { array(pattern.cast(), pattern_size) }?)
    }

    #[command(UR_COMMAND_MEM_BUFFER_READ_RECT)]
    fn urEnqueueMemBufferReadRect(
        buffer: Handle<Buffer>,
        _blocking: bool,
        buffer_origin: ur_rect_offset_t,
        host_origin: ur_rect_offset_t,
        region: ur_rect_region_t,
        buffer_row_pitch: usize,
        buffer_slice_pitch: usize,
        host_row_pitch: usize,
        host_slice_pitch: usize,
        host: *mut c_void,
    ) -> Result {
        let source = Placement::new(buffer_origin, region, buffer_row_pitch, buffer_slice_pitch)?;
        let target = Placement::new(host_origin, region, host_row_pitch, host_slice_pitch)?;
        // SAFETY: the API's caller passes memory that holds the box.
        unsafe { target.at(host) }?.copy_from(&source.within(buffer.span()?)?)
    }

    #[command(UR_COMMAND_MEM_BUFFER_WRITE_RECT)]
    fn urEnqueueMemBufferWriteRect(
        buffer: Handle<Buffer>,
        _blocking: bool,
        buffer_origin: ur_rect_offset_t,
        host_origin: ur_rect_offset_t,
        region: ur_rect_region_t,
        buffer_row_pitch: usize,
        buffer_slice_pitch: usize,
        host_row_pitch: usize,
        host_slice_pitch: usize,
        host: *mut c_void,
    ) -> Result {
        let source = Placement::new(host_origin, region, host_row_pitch, host_slice_pitch)?;
        let target = Placement::new(buffer_origin, region, buffer_row_pitch, buffer_slice_pitch)?;
        // SAFETY: the API's caller passes memory that holds the box.
        target.within(buffer.span()?)?.copy_from(&unsafe { source.at(host) }?)
    }

    #[command(UR_COMMAND_MEM_BUFFER_COPY_RECT)]
    fn urEnqueueMemBufferCopyRect(
        source: Handle<Buffer>,
        target: Handle<Buffer>,
        source_origin: ur_rect_offset_t,
        target_origin: ur_rect_offset_t,
        region: ur_rect_region_t,
        source_row_pitch: usize,
        source_slice_pitch: usize,
        target_row_pitch: usize,
        target_slice_pitch: usize,
    ) -> Result {
        let from = Placement::new(source_origin, region, source_row_pitch, source_slice_pitch)?;
        let to = Placement::new(target_origin, region, target_row_pitch, target_slice_pitch)?;
        to.within(target.span()?)?.copy_from(&from.within(source.span()?)?)
    }
);

queries!(
    fn urMemGetInfo(reply: Reply, buffer: Handle<Buffer>, name: ur_mem_info_t) -> Result {
        match name {
            UR_MEM_INFO_SIZE => reply.value(buffer.span.size()),
            UR_MEM_INFO_CONTEXT => reply.value(buffer.context.raw()),
            UR_MEM_INFO_REFERENCE_COUNT => reply.value(buffer.reference_count()),
            _ => reply.unsupported(),
        }
    }
);
