//! Bindless images, which kernels reach through handles.
//!
//! An image's memory is USM, and the handle of that memory is its address. An image's own handle is the address of a
//! [`Bindless`].

use std::ffi::c_void;

use ncpu_boundary::Fault;
use ncpu_runtime::ImageLayout;
use ncpu_runtime::abi::image::Bindless;

use crate::context::Context;
use crate::ffi::*;
use crate::partition::{Device, DeviceHandle};
use crate::queue::{Events, Queue};
use crate::ur::*;

/// Rows that start at a cache line suit vector accesses.
const PREFERRED_PITCH_MULTIPLE: usize = 64;

fn unknown(what: &str) -> Failure {
    failure!(UR_RESULT_ERROR_INVALID_VALUE, "this context has no such {what}")
}

fn allocate(context: &Context, device: DeviceHandle, size: usize) -> Result<*mut c_void> {
    let label = (UR_USM_TYPE_DEVICE, Device::of(device)?);
    context.allocations.allocate(size, 0, label).map_err(allocation_failure)
}

pub fn urUSMPitchedAllocExp(
    context: Handle<Context>,
    device: DeviceHandle,
    _options: Unused,
    _pool: Unused,
    row_bytes: usize,
    height: usize,
    _element_bytes: usize,
    address: Out<*mut c_void>,
    pitch: Out<usize>,
) -> Result {
    let padded = row_bytes.checked_next_multiple_of(PREFERRED_PITCH_MULTIPLE).unwrap_or(0);
    let size = padded.checked_mul(height.max(1)).filter(|&size| size > 0);
    let size = size.ok_or(failure!(UR_RESULT_ERROR_INVALID_USM_SIZE))?;
    pitch.give(|| padded)?;
    address.give(std::ptr::null_mut)?;
    let start = allocate(&context, device, size)?;
    Ok(address.give(|| start)?)
}

pub fn urBindlessImagesImageAllocateExp(
    context: Handle<Context>,
    device: DeviceHandle,
    format: Option<&ur_image_format_t>,
    description: Option<&ur_image_desc_t>,
    memory: Out<usize>,
) -> Result {
    let layout = layout_from(format, description)?;
    let (&format, given) = format.zip(description).ok_or(Fault::NullPointer)?;
    memory.give(|| 0)?;
    let start = allocate(&context, device, layout.extent())?.expose_provenance();
    context
        .bindless
        .lock()
        .memories
        .insert(start, (layout, format, [given.width, given.height, given.depth]));
    Ok(memory.give(|| start)?)
}

pub fn urBindlessImagesImageFreeExp(context: Handle<Context>, _device: Unused, memory: usize) -> Result {
    context.bindless.lock().memories.remove(&memory).ok_or_else(|| unknown("image memory"))?;
    Ok(context.allocations.free(std::ptr::with_exposed_provenance(memory))?)
}

pub fn urBindlessImagesImageGetInfoExp(
    context: Handle<Context>,
    memory: usize,
    question: ImageQuestion,
) -> Result {
    let found = context.bindless.lock().memories.get(&memory).copied();
    let (layout, format, [width, height, depth]) = found.ok_or_else(|| unknown("image memory"))?;
    let reply = question.reply;
    match question.name {
        UR_IMAGE_INFO_FORMAT => reply.value([format.channelOrder, format.channelType]),
        UR_IMAGE_INFO_ELEMENT_SIZE => reply.value(layout.format().pixel_bytes()),
        UR_IMAGE_INFO_ROW_PITCH => reply.value(layout.pitches()[0]),
        UR_IMAGE_INFO_SLICE_PITCH => reply.value(layout.pitches()[1]),
        UR_IMAGE_INFO_WIDTH => reply.value(width),
        UR_IMAGE_INFO_HEIGHT => reply.value(height),
        UR_IMAGE_INFO_DEPTH => reply.value(depth),
        _ => UNKNOWN_QUERY,
    }
}

fn create(context: &Context, memory: usize, layout: ImageLayout, sampler: u32, handle: Out<usize>) -> Result {
    let found = context.allocations.find(std::ptr::with_exposed_provenance(memory));
    let (allocation, _) = found.ok_or_else(|| unknown("image memory or USM allocation"))?;
    let pixels = allocation.part(memory - allocation.address().addr(), layout.extent())?;
    let image = Box::new(Bindless { image: layout.argument(pixels)?, sampler });
    let address = (&raw const *image).expose_provenance();
    handle.give(|| address)?;
    context.bindless.lock().images.insert(address, image);
    Ok(())
}

pub fn urBindlessImagesUnsampledImageCreateExp(
    context: Handle<Context>,
    _device: Unused,
    memory: usize,
    format: Option<&ur_image_format_t>,
    description: Option<&ur_image_desc_t>,
    handle: Out<usize>,
) -> Result {
    create(&context, memory, layout_from(format, description)?, 0, handle)
}

pub fn urBindlessImagesSampledImageCreateExp(
    context: Handle<Context>,
    _device: Unused,
    memory: usize,
    format: Option<&ur_image_format_t>,
    description: Option<&ur_image_desc_t>,
    given: GivenSampler,
    handle: Out<usize>,
) -> Result {
    let layout = layout_from(format, description)?;
    let axes = match description.ok_or(Fault::NullPointer)?.type_ {
        UR_MEM_TYPE_IMAGE1D | UR_MEM_TYPE_IMAGE1D_ARRAY => 1,
        UR_MEM_TYPE_IMAGE3D => 3,
        _ => 2,
    };
    create(&context, memory, layout, given.bits(axes)?, handle)
}

pub fn urBindlessImagesUnsampledImageHandleDestroyExp(
    context: Handle<Context>,
    _device: Unused,
    handle: usize,
) -> Result {
    context.bindless.lock().images.remove(&handle).map(drop).ok_or_else(|| unknown("image"))
}

pub use urBindlessImagesUnsampledImageHandleDestroyExp as urBindlessImagesSampledImageHandleDestroyExp;

pub fn urBindlessImagesImageCopyExp(
    queue: Handle<Queue>,
    PixelCopy { source, target, region }: PixelCopy,
    _direction: ur_exp_image_copy_flags_t,
    events: Events,
) -> Result {
    let known =
        |side: &CopySide| queue.context.bindless.lock().memories.get(&side.address()).map(|memory| memory.0);
    let (from, to) = (source.rows(known(&source), region)?, target.rows(known(&target), region)?);
    queue.submit(UR_COMMAND_MEM_IMAGE_COPY, events, Work::copy_rows(to, from))
}

/// Any image may lie in either kind of memory, and have either kind of handle.
pub fn urBindlessImagesGetImageMemoryHandleTypeSupportExp(
    _context: Handle<Context>,
    _device: Unused,
    description: Option<&ur_image_desc_t>,
    format: Option<&ur_image_format_t>,
    _kind: ur_exp_image_mem_type_t,
    is_supported: Out<ur_bool_t>,
) -> Result {
    Ok(is_supported.give(|| layout_from(format, description).is_ok().into())?)
}

pub use urBindlessImagesGetImageMemoryHandleTypeSupportExp as urBindlessImagesGetImageSampledHandleSupportExp;
pub use urBindlessImagesGetImageMemoryHandleTypeSupportExp as urBindlessImagesGetImageUnsampledHandleSupportExp;
