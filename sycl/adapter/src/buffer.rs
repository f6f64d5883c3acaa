//! Buffers. One over the user's memory uses it in place, and mapping one gives its own address.

use std::ffi::c_void;
use std::sync::Arc;

use ncpu_runtime::{Block, Command, Device, Placement, QueueOptions, Span};

use crate::context::Context;
use crate::device::BUFFER_ALIGN;
use crate::ffi::{
    Failure, Handle, Object, Out, Result, UrType, allocation_failure, array, failure, functions, queries,
};
use crate::queue::{Queue, Submission, commands};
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

fn place(
    origin: ur_rect_offset_t,
    region: ur_rect_region_t,
    row_pitch: usize,
    slice_pitch: usize,
) -> Result<Placement> {
    let [origin, size] = [[origin.x, origin.y, origin.z], [region.width, region.height, region.depth]];
    Ok(Placement::new(origin.map(|n| n as usize), size.map(|n| n as usize), row_pitch, slice_pitch)?)
}

functions!(
    fn urMemBufferCreate(
        context: Handle<Context>,
        flags: ur_mem_flags_t,
        size: usize,
        properties: Option<&ur_buffer_properties_t>,
        buffer: Out<ur_mem_handle_t>,
    ) -> Result {
        let host_memory = || -> Result<Span> {
            let address = properties.map(|properties| properties.pHost).filter(|address| !address.is_null());
            Ok(Span::new(address.ok_or(failure!(UR_RESULT_ERROR_INVALID_HOST_PTR))?, size)?)
        };
        let (span, block) = if flags & UR_MEM_FLAG_USE_HOST_POINTER != 0 {
            (host_memory()?, None)
        } else {
            let block = Block::new(size, 0).map_err(allocation_failure)?;
            if flags & UR_MEM_FLAG_ALLOC_COPY_HOST_POINTER != 0 {
                let queue = ncpu_runtime::Queue::new(&Device::whole()?, QueueOptions::default());
                let copy = Command::Copy { target: block.span(), source: host_memory()? };
                // SAFETY: with this flag, the API's caller passes this many bytes.
                unsafe { queue.submit_and_wait(copy, []) }?.wait()?;
            }
            (block.span(), Some(Arc::new(block)))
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
        blocks: bool,
        _flags: ur_map_flags_t,
        offset: usize,
        size: usize,
        wait_count: u32,
        waits: *const ur_event_handle_t,
        event: Out<ur_event_handle_t>,
        mapped: Out<*mut c_void>,
    ) -> Result {
        let span = buffer.span()?.part(offset, size)?;
        mapped.set(|| span.address())?;
        let submission =
            Submission { queue, kind: UR_COMMAND_MEM_BUFFER_MAP, wait_list: (wait_count, waits), event };
        submission.submit_or_run(blocks, Command::Nothing)
    }
);

commands!(
    #[command(UR_COMMAND_MEM_UNMAP)]
    fn urEnqueueMemUnmap(submission: Submission, _buffer: Handle<Buffer>, _mapped: *mut c_void) -> Result {
        submission.submit(Command::Nothing)
    }

    #[command(UR_COMMAND_MEM_BUFFER_READ)]
    fn urEnqueueMemBufferRead(
        submission: Submission,
        buffer: Handle<Buffer>,
        blocks: bool,
        offset: usize,
        size: usize,
        target: *mut c_void,
    ) -> Result {
        let (target, source) = (Span::new(target, size)?, buffer.span()?.part(offset, size)?);
        submission.submit_or_run(blocks, Command::Copy { target, source })
    }

    #[command(UR_COMMAND_MEM_BUFFER_WRITE)]
    fn urEnqueueMemBufferWrite(
        submission: Submission,
        buffer: Handle<Buffer>,
        blocks: bool,
        offset: usize,
        size: usize,
        source: *const c_void,
    ) -> Result {
        let (target, source) = (buffer.span()?.part(offset, size)?, Span::new(source, size)?);
        submission.submit_or_run(blocks, Command::Copy { target, source })
    }

    #[command(UR_COMMAND_MEM_BUFFER_COPY)]
    fn urEnqueueMemBufferCopy(
        submission: Submission,
        source: Handle<Buffer>,
        target: Handle<Buffer>,
        source_offset: usize,
        target_offset: usize,
        size: usize,
    ) -> Result {
        let (target, source) =
            (target.span()?.part(target_offset, size)?, source.span()?.part(source_offset, size)?);
        submission.submit(Command::Copy { target, source })
    }

    #[command(UR_COMMAND_MEM_BUFFER_FILL)]
    fn urEnqueueMemBufferFill(
        submission: Submission,
        buffer: Handle<Buffer>,
        pattern: *const c_void,
        pattern_size: usize,
        offset: usize,
        size: usize,
    ) -> Result {
        // SAFETY: the API's caller passes this many bytes.
        let pattern = unsafe { array(pattern.cast(), pattern_size) }?;
        submission.submit(Command::Fill { target: buffer.span()?.part(offset, size)?, pattern })
    }

    #[command(UR_COMMAND_MEM_BUFFER_READ_RECT)]
    fn urEnqueueMemBufferReadRect(
        submission: Submission,
        buffer: Handle<Buffer>,
        blocks: bool,
        buffer_origin: ur_rect_offset_t,
        host_origin: ur_rect_offset_t,
        region: ur_rect_region_t,
        buffer_row_pitch: usize,
        buffer_slice_pitch: usize,
        host_row_pitch: usize,
        host_slice_pitch: usize,
        host: *mut c_void,
    ) -> Result {
        let source =
            place(buffer_origin, region, buffer_row_pitch, buffer_slice_pitch)?.within(buffer.span()?)?;
        let target = place(host_origin, region, host_row_pitch, host_slice_pitch)?.at(host)?;
        submission.submit_or_run(blocks, Command::CopyRectangle { target, source })
    }

    #[command(UR_COMMAND_MEM_BUFFER_WRITE_RECT)]
    fn urEnqueueMemBufferWriteRect(
        submission: Submission,
        buffer: Handle<Buffer>,
        blocks: bool,
        buffer_origin: ur_rect_offset_t,
        host_origin: ur_rect_offset_t,
        region: ur_rect_region_t,
        buffer_row_pitch: usize,
        buffer_slice_pitch: usize,
        host_row_pitch: usize,
        host_slice_pitch: usize,
        host: *mut c_void,
    ) -> Result {
        let source = place(host_origin, region, host_row_pitch, host_slice_pitch)?.at(host)?;
        let target =
            place(buffer_origin, region, buffer_row_pitch, buffer_slice_pitch)?.within(buffer.span()?)?;
        submission.submit_or_run(blocks, Command::CopyRectangle { target, source })
    }

    #[command(UR_COMMAND_MEM_BUFFER_COPY_RECT)]
    fn urEnqueueMemBufferCopyRect(
        submission: Submission,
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
        let source =
            place(source_origin, region, source_row_pitch, source_slice_pitch)?.within(source.span()?)?;
        let target =
            place(target_origin, region, target_row_pitch, target_slice_pitch)?.within(target.span()?)?;
        submission.submit(Command::CopyRectangle { target, source })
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
