//! Commands on images.

use std::ffi::c_void;

use super::*;

/// The reading and the writing of an image differ only in `IS_READ`.
pub fn move_pixels<const IS_READ: bool>(
    queue: Handle<Queue>,
    image: Handle<Buffer>,
    blocks: cl_bool,
    given: HostPixels,
    after: After,
    event: NewEvent,
) -> Result {
    let order = Order::new(queue, after, event)?.blocking(blocks);
    let image = order.memory(image)?;
    let inside = image.region(given.origin, given.region)?;
    let outside = given.on_host(&image.pixels()?.of_region(given.region, given.pitches)?)?;
    let kind = if IS_READ { CL_COMMAND_READ_IMAGE } else { CL_COMMAND_WRITE_IMAGE };
    move_rows::<IS_READ>(&order, kind, &image, inside, outside)
}

pub fn clEnqueueCopyImage(
    queue: Handle<Queue>,
    source: Handle<Buffer>,
    target: Handle<Buffer>,
    source_origin: Triple,
    target_origin: Triple,
    region: Triple,
    after: After,
    event: NewEvent,
) -> Result {
    copy_image(&Order::new(queue, after, event)?, [source, target], [source_origin, target_origin], region)
}

/// Of each pair, the source's comes first.
pub(super) fn copy_image(
    order: &Order,
    images: [Handle<Buffer>; 2],
    origins: [Triple; 2],
    region: Triple,
) -> Result {
    let (source, target) = (order.memory(images[0])?, order.memory(images[1])?);
    require(source.pixels()?.layout.format() == target.pixels()?.layout.format(), CL_IMAGE_FORMAT_MISMATCH)?;
    // The layers of a 1-D array are its rows here, but no other kind of image has them there.
    let has_layers_as_rows =
        |image: &Buffer| image.pixels.is_some_and(|own| own.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY);
    let is_one_row = region.0.is_some_and(|[_, rows, _]| rows == 1);
    require(is_one_row || has_layers_as_rows(&source) == has_layers_as_rows(&target), CL_INVALID_VALUE)?;
    order.copy_rows(
        CL_COMMAND_COPY_IMAGE,
        target.region(origins[1], region)?,
        source.region(origins[0], region)?,
    )
}

pub fn clEnqueueCopyImageToBuffer(
    queue: Handle<Queue>,
    image: Handle<Buffer>,
    buffer: Handle<Buffer>,
    origin: Triple,
    region: Triple,
    offset: usize,
    after: After,
    event: NewEvent,
) -> Result {
    copy_with_buffer::<true>(&Order::new(queue, after, event)?, [image, buffer], [origin, region], offset)
}

pub fn clEnqueueCopyBufferToImage(
    queue: Handle<Queue>,
    buffer: Handle<Buffer>,
    image: Handle<Buffer>,
    offset: usize,
    origin: Triple,
    region: Triple,
    after: After,
    event: NewEvent,
) -> Result {
    copy_with_buffer::<false>(&Order::new(queue, after, event)?, [image, buffer], [origin, region], offset)
}

/// In the buffer the pixels have no gaps.
pub(super) fn copy_with_buffer<const FROM_IMAGE: bool>(
    order: &Order,
    [image, buffer]: [Handle<Buffer>; 2],
    [origin, region]: [Triple; 2],
    offset: usize,
) -> Result {
    let (image, buffer) = (order.memory(image)?, order.buffer(buffer)?);
    let pixels = image.pixels()?;
    let is_own = pixels.kind == CL_MEM_OBJECT_IMAGE1D_BUFFER
        && Handle::of_any(image.parent.as_ref()) == buffer.handle();
    require(!is_own, CL_INVALID_MEM_OBJECT)?;
    let (in_image, packed) = (image.region(origin, region)?, pixels.of_region(region, [0, 0])?);
    let placement = packed.place([0; 3], packed.size()).map_err(code_of)?;
    let in_buffer = buffer.part(offset, packed.extent())?.rows(placement).map_err(code_of)?;
    match FROM_IMAGE {
        true => order.copy_rows(CL_COMMAND_COPY_IMAGE_TO_BUFFER, in_buffer, in_image),
        false => order.copy_rows(CL_COMMAND_COPY_BUFFER_TO_IMAGE, in_image, in_buffer),
    }
}

pub fn clEnqueueFillImage(
    queue: Handle<Queue>,
    image: Handle<Buffer>,
    colour: Colour,
    origin: Triple,
    region: Triple,
    after: After,
    event: NewEvent,
) -> Result {
    fill_image(&Order::new(queue, after, event)?, image, &pixel_of(image, colour)?, [origin, region])
}

pub(super) fn pixel_of(image: Handle<Buffer>, colour: Colour) -> Result<Vec<u8>> {
    let layout = image.get()?.pixels()?.layout;
    Ok(layout.pixel(colour.for_format(layout.format()).ok_or(CL_INVALID_VALUE)?))
}

pub(super) fn fill_image(
    order: &Order,
    image: Handle<Buffer>,
    pixel: &[u8],
    [origin, region]: [Triple; 2],
) -> Result {
    order.submit(CL_COMMAND_FILL_IMAGE, Work::fill_rows(order.memory(image)?.region(origin, region)?, pixel))
}

pub fn clEnqueueMapImage(
    queue: Handle<Queue>,
    image: Handle<Buffer>,
    blocks: cl_bool,
    flags: cl_map_flags,
    origin: Triple,
    region: Triple,
    row_pitch: Out<usize>,
    slice_pitch: Out<usize>,
    after: After,
    event: NewEvent,
) -> Result<*mut c_void> {
    let order = Order::new(queue, after, event)?.blocking(blocks);
    let image = order.memory(image)?;
    let (rows, [row, slice]) = (image.region(origin, region)?, image.pixels()?.pitches());
    require(!row_pitch.is_null() && (slice == 0 || !slice_pitch.is_null()), CL_INVALID_VALUE)?;
    row_pitch.set(row);
    slice_pitch.set(slice);
    map(&order, CL_COMMAND_MAP_IMAGE, &image, flags, rows.address(), rows.rectangle().extent())
}
