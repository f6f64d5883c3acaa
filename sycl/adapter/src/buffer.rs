//! Buffers. One over the user's memory uses it in place, and mapping one gives its own address.

use std::sync::Arc;

use ncpu_boundary::{Fault, Storage};
use ncpu_runtime::ImageLayout;

use crate::context::Context;
use crate::device::BUFFER_ALIGN;
use crate::ffi::*;
use crate::queue::{Events, Queue};
use crate::ur::*;

pub const MISALIGNED: Failure = failure!(UR_RESULT_ERROR_MISALIGNED_SUB_BUFFER_OFFSET);

pub struct Buffer {
    context: Arc<Object<Context>>,
    storage: Storage,
    /// False for a sub-buffer whose offset is not a multiple of [`BUFFER_ALIGN`].
    is_aligned: bool,
    /// Set for an image.
    pub layout: Option<ImageLayout>,
}

impl UrType for Buffer {
    type Opaque = ur_mem_handle_t_;
}

impl Buffer {
    pub fn new(context: Arc<Object<Context>>, storage: Storage, layout: Option<ImageLayout>) -> Self {
        Self { context, storage, is_aligned: true, layout }
    }

    /// A misaligned sub-buffer is refused when it is used, not when it is made, because the SYCL library
    /// throws `errc::invalid` for it only if the refusal comes from a launch.
    pub fn memory(&self) -> Result<Memory<'_>> {
        self.is_aligned.then_some(self.storage.memory()).ok_or(MISALIGNED)
    }
}

pub fn urMemBufferCreate(context: Handle<Context>, new: NewBuffer, buffer: Out<ur_mem_handle_t>) -> Result {
    let storage = new.storage()?;
    Ok(buffer.give(|| Object::create(Buffer::new(context.share(), storage, None)))?)
}

pub fn urMemBufferPartition(
    parent: Handle<Buffer>,
    _flags: ur_mem_flags_t,
    _kind: ur_buffer_create_type_t,
    region: Option<&ur_buffer_region_t>,
    buffer: Out<ur_mem_handle_t>,
) -> Result {
    let region = region.ok_or(failure!(UR_RESULT_ERROR_INVALID_NULL_POINTER))?;
    let is_aligned = region.origin.is_multiple_of(BUFFER_ALIGN);
    let storage = parent.storage.part(region.origin, region.size)?;
    Ok(buffer.give(|| {
        Object::create(Buffer { context: parent.context.clone(), storage, is_aligned, layout: None })
    })?)
}

pub fn urMemRetain(buffer: Handle<Buffer>) -> Result {
    buffer.retain();
    Ok(())
}

pub fn urMemRelease(_buffer: Released<Buffer>) -> Result {
    Ok(())
}

/// Unlike other commands, it has a result after its event.
pub fn urEnqueueMemBufferMap(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    blocks: bool,
    flags: ur_map_flags_t,
    offset: usize,
    size: usize,
    events: Events,
    mapped: Out<Address>,
) -> Result {
    let memory = buffer.memory()?.part(offset, size)?;
    mapped.give(|| memory.address())?;
    if flags != UR_MAP_FLAG_READ {
        ncpu_runtime::watch::host_writes(memory.span());
    }
    queue.submit_or_run(blocks, UR_COMMAND_MEM_BUFFER_MAP, events, Work::NOTHING)
}

pub fn urEnqueueMemUnmap(
    queue: Handle<Queue>,
    _buffer: Handle<Buffer>,
    _mapped: Unused,
    events: Events,
) -> Result {
    queue.submit(UR_COMMAND_MEM_UNMAP, events, Work::NOTHING)
}

pub fn urEnqueueMemBufferRead(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    blocks: bool,
    offset: usize,
    host: Host,
    events: Events,
) -> Result {
    let (target, source) = (host.memory()?, buffer.memory()?.part(offset, host.size())?);
    queue.submit_or_run(blocks, UR_COMMAND_MEM_BUFFER_READ, events, Work::copy(target, source))
}

pub fn urEnqueueMemBufferWrite(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    blocks: bool,
    offset: usize,
    host: Host,
    events: Events,
) -> Result {
    let (target, source) = (buffer.memory()?.part(offset, host.size())?, host.memory()?);
    queue.submit_or_run(blocks, UR_COMMAND_MEM_BUFFER_WRITE, events, Work::copy(target, source))
}

pub fn urEnqueueMemBufferCopy(
    queue: Handle<Queue>,
    source: Handle<Buffer>,
    target: Handle<Buffer>,
    source_offset: usize,
    target_offset: usize,
    size: usize,
    events: Events,
) -> Result {
    let (target, source) =
        (target.memory()?.part(target_offset, size)?, source.memory()?.part(source_offset, size)?);
    queue.submit(UR_COMMAND_MEM_BUFFER_COPY, events, Work::copy(target, source))
}

pub fn urEnqueueMemBufferFill(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    pattern: Bytes,
    offset: usize,
    size: usize,
    events: Events,
) -> Result {
    let pattern = pattern.get().ok_or(Fault::NullPointer)?;
    queue.submit(
        UR_COMMAND_MEM_BUFFER_FILL,
        events,
        Work::fill(buffer.memory()?.part(offset, size)?, pattern),
    )
}

pub fn urEnqueueMemBufferReadRect(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    blocks: bool,
    HostRectangle { in_buffer, on_host }: HostRectangle,
    events: Events,
) -> Result {
    let source = buffer.memory()?.rows(in_buffer?)?;
    let target = on_host?;
    queue.submit_or_run(blocks, UR_COMMAND_MEM_BUFFER_READ_RECT, events, Work::copy_rows(target, source))
}

pub fn urEnqueueMemBufferWriteRect(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    blocks: bool,
    HostRectangle { in_buffer, on_host }: HostRectangle,
    events: Events,
) -> Result {
    let source = on_host?;
    let target = buffer.memory()?.rows(in_buffer?)?;
    queue.submit_or_run(blocks, UR_COMMAND_MEM_BUFFER_WRITE_RECT, events, Work::copy_rows(target, source))
}

pub fn urEnqueueMemBufferCopyRect(
    queue: Handle<Queue>,
    source: Handle<Buffer>,
    target: Handle<Buffer>,
    source_origin: ur_rect_offset_t,
    target_origin: ur_rect_offset_t,
    region: ur_rect_region_t,
    source_row_pitch: usize,
    source_slice_pitch: usize,
    target_row_pitch: usize,
    target_slice_pitch: usize,
    events: Events,
) -> Result {
    let source =
        source.memory()?.rows(place(source_origin, region, [source_row_pitch, source_slice_pitch])?)?;
    let target =
        target.memory()?.rows(place(target_origin, region, [target_row_pitch, target_slice_pitch])?)?;
    queue.submit(UR_COMMAND_MEM_BUFFER_COPY_RECT, events, Work::copy_rows(target, source))
}

pub fn urMemGetInfo(buffer: Handle<Buffer>, name: ur_mem_info_t, reply: Reply) -> Result {
    match name {
        UR_MEM_INFO_SIZE => reply.value(buffer.storage.memory().span().size()),
        UR_MEM_INFO_CONTEXT => reply.value(buffer.context.raw()),
        UR_MEM_INFO_REFERENCE_COUNT => reply.value(buffer.reference_count()),
        _ => UNKNOWN_QUERY,
    }
}
