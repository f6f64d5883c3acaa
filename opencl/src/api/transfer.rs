//! Commands on buffers. The device's memory is the host's, so maps and migrations move nothing.

use ncpu_runtime::{Command, Placement, Rectangle};

use super::*;

/// Bytes, rows and slices.
type Triple = In<[usize; 3]>;

pub fn clEnqueueReadBuffer(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    blocks: cl_bool,
    offset: usize,
    size: usize,
    host: Address,
    count: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, count, after, event)?.blocking(blocks);
    let buffer = order.buffer(buffer)?;
    let copy = Command::Copy { target: host.span(size)?, source: buffer.part(offset, size)? };
    buffer.require_host_reads()?;
    order.submit(CL_COMMAND_READ_BUFFER, copy)
}

pub fn clEnqueueWriteBuffer(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    blocks: cl_bool,
    offset: usize,
    size: usize,
    host: Address,
    count: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, count, after, event)?.blocking(blocks);
    let buffer = order.buffer(buffer)?;
    let copy = Command::Copy { target: buffer.part(offset, size)?, source: host.span(size)? };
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
    count: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, count, after, event)?;
    let (source, target) = (order.buffer(source)?, order.buffer(target)?);
    order.copy(CL_COMMAND_COPY_BUFFER, target.part(target_offset, size)?, source.part(source_offset, size)?)
}

pub fn clEnqueueFillBuffer(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    pattern: In<u8>,
    pattern_size: usize,
    offset: usize,
    size: usize,
    count: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, count, after, event)?;
    let buffer = order.buffer(buffer)?;
    require(offset.is_multiple_of(pattern_size), CL_INVALID_VALUE)?;
    order.fill(CL_COMMAND_FILL_BUFFER, buffer.part(offset, size)?, pattern, pattern_size)
}

/// The pitches of rows and slices, of which 0 stands for the least.
fn pitches(region: Triple, row: usize, slice: usize) -> Result<[usize; 2]> {
    let region = region.get().filter(|region| !region.contains(&0)).ok_or(CL_INVALID_VALUE)?;
    let row = if row == 0 { region[0] } else { row };
    let least_slice = row.checked_mul(region[1]).ok_or(CL_INVALID_VALUE)?;
    let slice = if slice == 0 { least_slice } else { slice };
    require(row >= region[0] && slice >= least_slice && slice.is_multiple_of(row), CL_INVALID_VALUE)?;
    Ok([row, slice])
}

fn place(origin: Triple, region: Triple, row_pitch: usize, slice_pitch: usize) -> Result<Placement> {
    let [row_pitch, slice_pitch] = pitches(region, row_pitch, slice_pitch)?;
    let (origin, region) = origin.get().zip(region.get()).ok_or(CL_INVALID_VALUE)?;
    Placement::new(origin, region, row_pitch, slice_pitch).map_err(code_of)
}

fn in_buffer(placement: Placement, buffer: &Buffer) -> Result<Rectangle> {
    placement.within(buffer.span).map_err(code_of)
}

/// The reading and the writing of a rectangle differ only in `IS_READ`.
pub fn move_rectangle<const IS_READ: bool>(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    blocks: cl_bool,
    buffer_origin: Triple,
    host_origin: Triple,
    region: Triple,
    buffer_row: usize,
    buffer_slice: usize,
    host_row: usize,
    host_slice: usize,
    host: Address,
    count: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, count, after, event)?.blocking(blocks);
    let buffer = order.buffer(buffer)?;
    let inside = in_buffer(place(buffer_origin, region, buffer_row, buffer_slice)?, &buffer)?;
    let outside = place(host_origin, region, host_row, host_slice)?.at(host.pointer()).map_err(code_of)?;
    if IS_READ {
        buffer.require_host_reads()?;
        order.submit(CL_COMMAND_READ_BUFFER_RECT, Command::CopyRectangle { target: outside, source: inside })
    } else {
        buffer.require_host_writes()?;
        order.submit(CL_COMMAND_WRITE_BUFFER_RECT, Command::CopyRectangle { target: inside, source: outside })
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
    count: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, count, after, event)?;
    let is_within_one = source == target;
    let (source, target) = (order.buffer(source)?, order.buffer(target)?);
    let ([source_row, source_slice], [target_row, target_slice]) =
        (pitches(region, source_row, source_slice)?, pitches(region, target_row, target_slice)?);
    require(!is_within_one || source_row == target_row || source_slice == target_slice, CL_INVALID_VALUE)?;
    let source = in_buffer(place(source_origin, region, source_row, source_slice)?, &source)?;
    let target = in_buffer(place(target_origin, region, target_row, target_slice)?, &target)?;
    require(!source.overlaps(&target), CL_MEM_COPY_OVERLAP)?;
    order.submit(CL_COMMAND_COPY_BUFFER_RECT, Command::CopyRectangle { target, source })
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
    count: u32,
    after: After,
    event: NewEvent,
) -> Result<Address> {
    let order = Order::new(queue, count, after, event)?.blocking(blocks);
    let buffer = order.buffer(buffer)?;
    require(size > 0, CL_INVALID_VALUE)?;
    let address = Address::of(buffer.part(offset, size)?);
    require_map_flags(flags)?;
    if flags & CL_MAP_READ != 0 {
        buffer.require_host_reads()?;
    }
    if flags & !CL_MAP_READ != 0 {
        buffer.require_host_writes()?;
    }
    order.submit(CL_COMMAND_MAP_BUFFER, Command::Nothing)?;
    buffer.maps.lock().push(address);
    Ok(address)
}

pub fn clEnqueueUnmapMemObject(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    address: Address,
    count: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, count, after, event)?;
    let buffer = order.buffer(buffer)?;
    let mut maps = buffer.maps.lock();
    let position = maps.iter().rposition(|&mapped| mapped == address).ok_or(CL_INVALID_VALUE)?;
    maps.swap_remove(position);
    drop(maps);
    order.submit(CL_COMMAND_UNMAP_MEM_OBJECT, Command::Nothing)
}

pub fn clEnqueueMigrateMemObjects(
    queue: Handle<Queue>,
    buffer_count: u32,
    buffers: In<Handle<Buffer>>,
    flags: cl_mem_migration_flags,
    count: u32,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, count, after, event)?;
    require(buffer_count > 0 && !buffers.is_null(), CL_INVALID_VALUE)?;
    buffers.values(buffer_count as usize).try_for_each(|buffer| order.buffer(buffer).map(drop))?;
    require_migration_flags(flags)?;
    order.submit(CL_COMMAND_MIGRATE_MEM_OBJECTS, Command::Nothing)
}
