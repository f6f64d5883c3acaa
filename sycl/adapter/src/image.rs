//! Images and samplers. An image is a buffer with a layout.

use std::sync::Arc;

use ncpu_boundary::{Fault, Rows};
use ncpu_runtime::ImageLayout;
use ncpu_runtime::abi::image::sampler;

use crate::buffer::Buffer;
use crate::context::Context;
use crate::ffi::*;
use crate::queue::{Events, Queue};
use crate::ur::*;

pub struct Sampler {
    context: Arc<Object<Context>>,
    modes: (bool, ur_sampler_addressing_mode_t, ur_sampler_filter_mode_t),
    /// What a kernel takes.
    pub bits: u32,
}

impl UrType for Sampler {
    type Opaque = ur_sampler_handle_t_;
}

pub fn urMemImageCreate(
    context: Handle<Context>,
    NewImage(new): NewImage,
    image: Out<ur_mem_handle_t>,
) -> Result {
    let (layout, memory) = new?;
    let new = Buffer::new(context.share(), memory.storage()?, Some(layout));
    Ok(image.give(|| Object::create(new))?)
}

fn layout_of(image: &Buffer) -> Result<ImageLayout> {
    image.layout.ok_or(failure!(UR_RESULT_ERROR_INVALID_MEM_OBJECT))
}

fn region_of(image: &Buffer, origin: [usize; 3], region: [usize; 3]) -> Result<Rows<'_>> {
    Ok(image.memory()?.rows(layout_of(image)?.place(origin, region)?)?)
}

pub fn urEnqueueMemImageRead(
    queue: Handle<Queue>,
    image: Handle<Buffer>,
    blocks: bool,
    given: HostPixels,
    events: Events,
) -> Result {
    let (target, source) =
        (given.on_host(layout_of(&image)?.format())?, region_of(&image, given.origin, given.region)?);
    queue.submit_or_run(blocks, UR_COMMAND_MEM_IMAGE_READ, events, Work::copy_rows(target, source))
}

pub fn urEnqueueMemImageWrite(
    queue: Handle<Queue>,
    image: Handle<Buffer>,
    blocks: bool,
    given: HostPixels,
    events: Events,
) -> Result {
    let (target, source) =
        (region_of(&image, given.origin, given.region)?, given.on_host(layout_of(&image)?.format())?);
    queue.submit_or_run(blocks, UR_COMMAND_MEM_IMAGE_WRITE, events, Work::copy_rows(target, source))
}

pub fn urEnqueueMemImageCopy(
    queue: Handle<Queue>,
    source: Handle<Buffer>,
    target: Handle<Buffer>,
    source_origin: ur_rect_offset_t,
    target_origin: ur_rect_offset_t,
    region: ur_rect_region_t,
    events: Events,
) -> Result {
    let source = region_of(&source, corner(source_origin), extent(region))?;
    let target = region_of(&target, corner(target_origin), extent(region))?;
    queue.submit(UR_COMMAND_MEM_IMAGE_COPY, events, Work::copy_rows(target, source))
}

pub fn urSamplerCreate(
    context: Handle<Context>,
    given: Option<&ur_sampler_desc_t>,
    sampler: Out<ur_sampler_handle_t>,
) -> Result {
    let given = given.ok_or(Fault::NullPointer)?;
    let modes = (given.normalizedCoords, given.addressingMode, given.filterMode);
    let bits = sampler::new(modes.0, modes.1 as usize, modes.2 as usize);
    let bits = bits.ok_or(failure!(UR_RESULT_ERROR_INVALID_ENUMERATION))?;
    Ok(sampler.give(|| Object::create(Sampler { context: context.share(), modes, bits }))?)
}

pub fn urSamplerRetain(sampler: Handle<Sampler>) -> Result {
    sampler.retain();
    Ok(())
}

pub fn urSamplerRelease(_sampler: Released<Sampler>) -> Result {
    Ok(())
}

pub fn urSamplerGetInfo(sampler: Handle<Sampler>, name: ur_sampler_info_t, reply: Reply) -> Result {
    match name {
        UR_SAMPLER_INFO_REFERENCE_COUNT => reply.value(sampler.reference_count()),
        UR_SAMPLER_INFO_CONTEXT => reply.value(sampler.context.raw()),
        UR_SAMPLER_INFO_NORMALIZED_COORDS => reply.value(sampler.modes.0),
        UR_SAMPLER_INFO_ADDRESSING_MODE => reply.value(sampler.modes.1),
        UR_SAMPLER_INFO_FILTER_MODE => reply.value(sampler.modes.2),
        _ => UNKNOWN_QUERY,
    }
}
