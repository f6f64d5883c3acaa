//! Making images, and asking about them. Their pixels lie in rows, as they do in the user's memory.

use ncpu_runtime::abi::image::limits::*;
use ncpu_runtime::abi::image::{ChannelOrder, ChannelType, Format, OPENCL_FIRST_ORDER, OPENCL_FIRST_TYPE};
use ncpu_runtime::fork::Lock;

use super::*;

fn opencl_format(format: Format) -> cl_image_format {
    cl_image_format {
        image_channel_order: OPENCL_FIRST_ORDER + format.order() as u32,
        image_channel_data_type: OPENCL_FIRST_TYPE + format.channel_type() as u32,
    }
}

fn is_offered(format: Format, kind: cl_mem_object_type) -> bool {
    format.order() != ChannelOrder::Depth
        || matches!(kind, CL_MEM_OBJECT_IMAGE2D | CL_MEM_OBJECT_IMAGE2D_ARRAY)
}

#[allow(non_upper_case_globals, reason = "OpenCL's own names")]
fn read_format(given: cl_image_format) -> Result<Format> {
    let (order, ty) = (given.image_channel_order, given.image_channel_data_type);
    let known_order = ChannelOrder::from_number(order.wrapping_sub(OPENCL_FIRST_ORDER));
    let known_type = ChannelType::from_number(ty.wrapping_sub(OPENCL_FIRST_TYPE));
    let is_valid_elsewhere = match order {
        CL_RGB | CL_RGBx => matches!(ty, CL_UNORM_SHORT_565 | CL_UNORM_SHORT_555 | CL_UNORM_INT_101010),
        CL_RGBA => ty == CL_UNORM_INT_101010_2,
        CL_Rx | CL_RGx => known_type.is_some(),
        CL_sRGB..=CL_sBGRA => ty == CL_UNORM_INT8,
        _ => false,
    };
    let refusal =
        if is_valid_elsewhere { CL_IMAGE_FORMAT_NOT_SUPPORTED } else { CL_INVALID_IMAGE_FORMAT_DESCRIPTOR };
    known_order.zip(known_type).and_then(|(order, ty)| Format::new(order, ty)).ok_or(refusal)
}

/// The size along each axis, and the greatest that this kind of image may have.
fn sizes(given: &cl_image_desc) -> Option<[(usize, usize); 3]> {
    let (width, height, layers) = (given.image_width, given.image_height, (given.image_array_size, LAYERS));
    const NONE: (usize, usize) = (1, 1);
    Some(match given.image_type {
        CL_MEM_OBJECT_IMAGE1D => [(width, SIDE_2D), NONE, NONE],
        CL_MEM_OBJECT_IMAGE1D_BUFFER => [(width, BUFFER_PIXELS), NONE, NONE],
        CL_MEM_OBJECT_IMAGE1D_ARRAY => [(width, SIDE_2D), layers, NONE],
        CL_MEM_OBJECT_IMAGE2D => [(width, SIDE_2D), (height, SIDE_2D), NONE],
        CL_MEM_OBJECT_IMAGE2D_ARRAY => [(width, SIDE_2D), (height, SIDE_2D), layers],
        CL_MEM_OBJECT_IMAGE3D => [width, height, given.image_depth].map(|side| (side, SIDE_3D)),
        _ => return None,
    })
}

/// `owner` is the buffer or the image whose memory the new one shares.
fn lay_out(new: &NewImage, given: &cl_image_desc, format: Format, owner: Option<&Buffer>) -> Result<Pixels> {
    let invalid = if new.is_legacy { CL_INVALID_IMAGE_SIZE } else { CL_INVALID_IMAGE_DESCRIPTOR };
    let (kind, sizes) = (given.image_type, sizes(given).ok_or(invalid)?);
    require(given.num_mip_levels == 0 && given.num_samples == 0, invalid)?;
    require(sizes.iter().all(|&(size, _)| size > 0), invalid)?;
    require(sizes.iter().all(|&(size, most)| size <= most), CL_INVALID_IMAGE_SIZE)?;
    let has_slices =
        matches!(kind, CL_MEM_OBJECT_IMAGE3D | CL_MEM_OBJECT_IMAGE2D_ARRAY | CL_MEM_OBJECT_IMAGE1D_ARRAY);
    let mut pitches = [given.image_row_pitch, if has_slices { given.image_slice_pitch } else { 0 }];
    require(pitches == [0, 0] || new.has_host_memory() || owner.is_some(), invalid)?;
    if let (Some(viewed), [0, _]) = (owner.and_then(|owner| owner.pixels), pitches) {
        pitches = viewed.pitches();
    }
    let pixels = Pixels::lay_out(kind, format, sizes.map(|(size, _)| size), pitches).ok_or(invalid)?;
    let row = if pitches[0] == 0 { sizes[0].0 * format.pixel_bytes() } else { pitches[0] };
    require(row.is_multiple_of(format.pixel_bytes()) && pitches[1].is_multiple_of(row), invalid)?;
    Ok(pixels)
}

/// The rules for an image in the memory of a buffer or of another image.
fn check_sharing(pixels: &Pixels, owner: &Buffer) -> Result {
    let Some(viewed) = owner.pixels else {
        let is_allowed = matches!(pixels.kind, CL_MEM_OBJECT_IMAGE1D_BUFFER | CL_MEM_OBJECT_IMAGE2D);
        require(is_allowed, CL_INVALID_IMAGE_DESCRIPTOR)?;
        return require(
            pixels.layout.extent() <= owner.storage.memory().span().size(),
            CL_INVALID_IMAGE_SIZE,
        );
    };
    let shape = |own: &Pixels| (own.kind, own.layout.size(), own.pitches());
    require(
        pixels.kind == CL_MEM_OBJECT_IMAGE2D && shape(pixels) == shape(&viewed),
        CL_INVALID_IMAGE_DESCRIPTOR,
    )?;
    let (own, other) = (pixels.layout.format(), viewed.layout.format());
    let is_compatible =
        own.channel_type() == other.channel_type() && own.order().positions() == other.order().positions();
    require(is_compatible, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)
}

pub fn clCreateImage(context: Handle<Context>, new: NewImage) -> Result<Handle<Buffer>> {
    clCreateImageWithProperties(context, Properties::NULL, new)
}

pub fn clCreateImageWithProperties(
    context: Handle<Context>,
    properties: Properties<cl_mem_properties>,
    new: NewImage,
) -> Result<Handle<Buffer>> {
    let context = context.get()?;
    require(properties.pairs().next().is_none(), CL_INVALID_PROPERTY)?;
    require(are_valid(new.flags, ANY_FLAGS), CL_INVALID_VALUE)?;
    let format = read_format(new.format.ok_or(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)?)?;
    let given = new.description.as_ref().ok_or(CL_INVALID_IMAGE_DESCRIPTOR)?;
    require_host_pointer(new.flags, new.has_host_memory())?;
    let owner = Handle::<Buffer>::from_address(given.buffer.addr());
    let has_owner = !owner.is_null() || given.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
    let parent = has_owner.then(|| owner.get().or(Err(CL_INVALID_IMAGE_DESCRIPTOR))).transpose()?;
    let pixels = lay_out(&new, given, format, parent.as_deref().map(|parent| &**parent))?;
    require(is_offered(format, pixels.kind), CL_IMAGE_FORMAT_NOT_SUPPORTED)?;
    let (storage, flags) = match &parent {
        Some(parent) => {
            context.require_same(&parent.context)?;
            check_sharing(&pixels, parent)?;
            (
                parent.storage.part(0, pixels.layout.extent()).map_err(code_of)?,
                inherited_flags(new.flags, parent)?,
            )
        }
        None => {
            require(pixels.bytes() <= most_bytes(), CL_MEM_OBJECT_ALLOCATION_FAILURE)?;
            let storage =
                new.storage(&pixels.layout, pixels.bytes()).or(Err(CL_MEM_OBJECT_ALLOCATION_FAILURE))?;
            let fits = new.flags & CL_MEM_USE_HOST_PTR == 0
                || context.allocation_holds(storage.memory().address(), pixels.layout.extent());
            require(fits, CL_INVALID_IMAGE_SIZE)?;
            (storage, if new.flags == 0 { CL_MEM_READ_WRITE } else { new.flags })
        }
    };
    Ok(Object::create(Buffer {
        storage,
        pixels: Some(pixels),
        flags,
        properties: properties.to_vec(),
        parent,
        context,
        maps: Lock::default(),
        destructors: Destructors::default(),
    }))
}

/// Every format can be read, written, or both.
pub fn clGetSupportedImageFormats(
    context: Handle<Context>,
    flags: cl_mem_flags,
    kind: cl_mem_object_type,
    formats: Room<cl_image_format>,
    count: Out<u32>,
) -> Result {
    context.get()?;
    require(are_valid(flags, ANY_FLAGS | CL_MEM_KERNEL_READ_AND_WRITE), CL_INVALID_VALUE)?;
    require((CL_MEM_OBJECT_IMAGE2D..=CL_MEM_OBJECT_IMAGE1D_BUFFER).contains(&kind), CL_INVALID_VALUE)?;
    require(formats.count() != Some(0), CL_INVALID_VALUE)?;
    let offered = || Format::all().filter(|&format| is_offered(format, kind));
    formats.fill(offered().map(opencl_format));
    count.set(offered().count() as u32);
    Ok(())
}

pub fn clGetImageInfo(image: Handle<Buffer>, name: cl_image_info, reply: Reply) -> Result {
    let image = image.get()?;
    let pixels = image.pixels()?;
    let (format, [width, height, depth]) = (pixels.layout.format(), pixels.layout.size());
    let (height, depth, layers) = match pixels.kind {
        CL_MEM_OBJECT_IMAGE1D_ARRAY => (0, 0, height),
        CL_MEM_OBJECT_IMAGE2D => (height, 0, 0),
        CL_MEM_OBJECT_IMAGE2D_ARRAY => (height, 0, depth),
        CL_MEM_OBJECT_IMAGE3D => (height, depth, 0),
        _ => (0, 0, 0),
    };
    match name {
        CL_IMAGE_FORMAT => reply.value(opencl_format(format)),
        CL_IMAGE_ELEMENT_SIZE => reply.size(format.pixel_bytes()),
        CL_IMAGE_ROW_PITCH => reply.size(pixels.pitches()[0]),
        CL_IMAGE_SLICE_PITCH => reply.size(pixels.pitches()[1]),
        CL_IMAGE_WIDTH => reply.size(width),
        CL_IMAGE_HEIGHT => reply.size(height),
        CL_IMAGE_DEPTH => reply.size(depth),
        CL_IMAGE_ARRAY_SIZE => reply.size(layers),
        CL_IMAGE_BUFFER => {
            reply.value(Handle::of_any(image.parent.as_ref().filter(|own| own.pixels.is_none())))
        }
        CL_IMAGE_NUM_MIP_LEVELS | CL_IMAGE_NUM_SAMPLES => reply.uint(0),
        _ => Err(CL_INVALID_VALUE),
    }
}
