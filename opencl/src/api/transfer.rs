//! Commands on buffers. The device's memory is the host's, so maps and migrations move nothing.

use std::ffi::c_void;

use ncpu_runtime::Placement;

use super::*;

/// The user's memory, whose address must not be null even if it is empty.
pub(super) fn present(host: Host<'_>) -> Result<Memory<'_>> {
    require(!host.address().is_null(), CL_INVALID_VALUE)?;
    host.memory().map_err(code_of)
}

pub fn clEnqueueReadBuffer(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    blocks: cl_bool,
    offset: usize,
    host: Host,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, after, event)?.blocking(blocks);
    let buffer = order.buffer(buffer)?;
    let copy = Work::copy(present(host)?, buffer.part(offset, host.size())?);
    buffer.require_host_reads()?;
    order.submit(CL_COMMAND_READ_BUFFER, copy)
}

pub fn clEnqueueWriteBuffer(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    blocks: cl_bool,
    offset: usize,
    host: Host,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, after, event)?.blocking(blocks);
    let buffer = order.buffer(buffer)?;
    let copy = Work::copy(buffer.part(offset, host.size())?, present(host)?);
    buffer.require_host_writes()?;
    order.submit(CL_COMMAND_WRITE_BUFFER, copy)
}

pub fn clEnqueueCopyBuffer(
    queue: Handle<Queue>,
    source: Handle<Buffer>,
    target: Handle<Buffer>,
    source_offset: usize,
    target_offset: usize,
    size: usize,
    after: After,
    event: NewEvent,
) -> Result {
    copy_buffer(&Order::new(queue, after, event)?, [source, target], [source_offset, target_offset], size)
}

/// Of each pair, the source's comes first.
pub(super) fn copy_buffer(
    order: &Order,
    buffers: [Handle<Buffer>; 2],
    offsets: [usize; 2],
    size: usize,
) -> Result {
    let (source, target) = (order.buffer(buffers[0])?, order.buffer(buffers[1])?);
    order.copy(CL_COMMAND_COPY_BUFFER, target.part(offsets[1], size)?, source.part(offsets[0], size)?)
}

pub fn clEnqueueFillBuffer(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    pattern: Bytes,
    offset: usize,
    size: usize,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, after, event)?;
    order.buffer(buffer)?;
    fill_buffer(&order, buffer, pattern_of(pattern)?, offset, size)
}

/// A pattern must be of the size of one of OpenCL C's types.
pub(super) fn pattern_of(pattern: Bytes<'_>) -> Result<&[u8]> {
    pattern.get().filter(|bytes| bytes.len().is_power_of_two() && bytes.len() <= 128).ok_or(CL_INVALID_VALUE)
}

pub(super) fn fill_buffer(
    order: &Order,
    buffer: Handle<Buffer>,
    pattern: &[u8],
    offset: usize,
    size: usize,
) -> Result {
    let buffer = order.buffer(buffer)?;
    require(offset.is_multiple_of(pattern.len()), CL_INVALID_VALUE)?;
    order.fill(CL_COMMAND_FILL_BUFFER, buffer.part(offset, size)?, pattern)
}

/// The pitches of rows and slices, of which 0 stands for the least.
fn pitches(region: Triple, row: usize, slice: usize) -> Result<[usize; 2]> {
    let region = region.0.filter(|region| !region.contains(&0)).ok_or(CL_INVALID_VALUE)?;
    let row = if row == 0 { region[0] } else { row };
    let least_slice = row.checked_mul(region[1]).ok_or(CL_INVALID_VALUE)?;
    let slice = if slice == 0 { least_slice } else { slice };
    require(row >= region[0] && slice >= least_slice && slice.is_multiple_of(row), CL_INVALID_VALUE)?;
    Ok([row, slice])
}

fn place(origin: Triple, region: Triple, row_pitch: usize, slice_pitch: usize) -> Result<Placement> {
    let [row_pitch, slice_pitch] = pitches(region, row_pitch, slice_pitch)?;
    let (origin, region) = origin.0.zip(region.0).ok_or(CL_INVALID_VALUE)?;
    Placement::new(origin, region, row_pitch, slice_pitch).map_err(code_of)
}

fn in_buffer(placement: Placement, buffer: &Buffer) -> Result<Rows<'_>> {
    buffer.storage.memory().rows(placement).map_err(code_of)
}

/// The reading and the writing of a rectangle differ only in `IS_READ`.
pub fn move_rectangle<const IS_READ: bool>(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    blocks: cl_bool,
    rectangle: HostRectangle,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, after, event)?.blocking(blocks);
    let buffer = order.buffer(buffer)?;
    let [inside, outside] =
        rectangle.sides().map(|(origin, region, [row, slice])| place(origin, region, row, slice));
    let (inside, outside) = (in_buffer(inside?, &buffer)?, outside.and_then(|_| rectangle.on_host())?);
    let kind = if IS_READ { CL_COMMAND_READ_BUFFER_RECT } else { CL_COMMAND_WRITE_BUFFER_RECT };
    move_rows::<IS_READ>(&order, kind, &buffer, inside, outside)
}

/// `inside` lies in `memory`, and `outside` on the host.
pub(super) fn move_rows<const IS_READ: bool>(
    order: &Order,
    kind: cl_command_type,
    memory: &Buffer,
    inside: Rows,
    outside: Rows,
) -> Result {
    if IS_READ {
        memory.require_host_reads()?;
        order.submit(kind, Work::copy_rows(outside, inside))
    } else {
        memory.require_host_writes()?;
        order.submit(kind, Work::copy_rows(inside, outside))
    }
}

pub fn clEnqueueCopyBufferRect(
    queue: Handle<Queue>,
    source: Handle<Buffer>,
    target: Handle<Buffer>,
    source_origin: Triple,
    target_origin: Triple,
    region: Triple,
    source_row: usize,
    source_slice: usize,
    target_row: usize,
    target_slice: usize,
    after: After,
    event: NewEvent,
) -> Result {
    let pitches = [[source_row, source_slice], [target_row, target_slice]];
    let order = Order::new(queue, after, event)?;
    copy_rectangle(&order, [source, target], [source_origin, target_origin], region, pitches)
}

pub(super) fn copy_rectangle(
    order: &Order,
    [source, target]: [Handle<Buffer>; 2],
    [source_origin, target_origin]: [Triple; 2],
    region: Triple,
    [[source_row, source_slice], [target_row, target_slice]]: [[usize; 2]; 2],
) -> Result {
    let is_within_one = source == target;
    let (source, target) = (order.buffer(source)?, order.buffer(target)?);
    let ([source_row, source_slice], [target_row, target_slice]) =
        (pitches(region, source_row, source_slice)?, pitches(region, target_row, target_slice)?);
    require(!is_within_one || source_row == target_row || source_slice == target_slice, CL_INVALID_VALUE)?;
    let source = in_buffer(place(source_origin, region, source_row, source_slice)?, &source)?;
    let target = in_buffer(place(target_origin, region, target_row, target_slice)?, &target)?;
    order.copy_rows(CL_COMMAND_COPY_BUFFER_RECT, target, source)
}

pub(super) fn require_map_flags(flags: cl_map_flags) -> Result {
    require(
        flags == CL_MAP_WRITE_INVALIDATE_REGION || flags & !(CL_MAP_READ | CL_MAP_WRITE) == 0,
        CL_INVALID_VALUE,
    )
}

pub(super) fn require_migration_flags(flags: cl_mem_migration_flags) -> Result {
    require(
        flags & !(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) == 0,
        CL_INVALID_VALUE,
    )
}

pub fn clEnqueueMapBuffer(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    blocks: cl_bool,
    flags: cl_map_flags,
    offset: usize,
    size: usize,
    after: After,
    event: NewEvent,
) -> Result<*mut c_void> {
    let order = Order::new(queue, after, event)?.blocking(blocks);
    let buffer = order.buffer(buffer)?;
    require(size > 0, CL_INVALID_VALUE)?;
    let part = buffer.part(offset, size)?;
    map(&order, CL_COMMAND_MAP_BUFFER, &buffer, flags, part.address(), part.span())
}

/// `address` is that of the first byte that is mapped.
pub(super) fn map(
    order: &Order,
    kind: cl_command_type,
    buffer: &Buffer,
    flags: cl_map_flags,
    address: Address,
    span: ncpu_runtime::Span,
) -> Result<*mut c_void> {
    require_map_flags(flags)?;
    if flags & CL_MAP_READ != 0 {
        buffer.require_host_reads()?;
    }
    if flags & !CL_MAP_READ != 0 {
        buffer.require_host_writes()?;
        ncpu_runtime::watch::host_writes(span);
    }
    order.submit(kind, Work::NOTHING)?;
    buffer.maps.lock().push(address);
    Ok(address.pointer())
}

pub fn clEnqueueUnmapMemObject(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    address: Address,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, after, event)?;
    let buffer = order.memory(buffer)?;
    let mut maps = buffer.maps.lock();
    let position = maps.iter().rposition(|&mapped| mapped == address).ok_or(CL_INVALID_VALUE)?;
    maps.swap_remove(position);
    drop(maps);
    order.submit(CL_COMMAND_UNMAP_MEM_OBJECT, Work::NOTHING)
}

pub fn clEnqueueMigrateMemObjects(
    queue: Handle<Queue>,
    buffers: List<Handle<Buffer>>,
    flags: cl_mem_migration_flags,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, after, event)?;
    buffers.non_empty().ok_or(CL_INVALID_VALUE)?.try_for_each(|buffer| order.memory(buffer).map(drop))?;
    require_migration_flags(flags)?;
    order.submit(CL_COMMAND_MIGRATE_MEM_OBJECTS, Work::NOTHING)
}
