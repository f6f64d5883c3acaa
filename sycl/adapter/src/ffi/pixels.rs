//! The C parameters that describe images of pixels.

use std::ffi::c_void;
use std::marker::PhantomData;

use ncpu_boundary::{Fault, Host, HostPointer, Rows, parameters};
use ncpu_runtime::abi::image::{ChannelOrder, ChannelType, Format, sampler};
use ncpu_runtime::{ImageLayout, Placement};

use super::failure::{Reply, Result, failure};
use super::parameters::{NewBuffer, corner, extent};

use crate::ur::*;

/// A new image's flags, format and description, and the user's memory that it uses or copies.
pub struct NewImage<'call>(pub Result<(ImageLayout, NewBuffer<'call>)>);

fn read_format(given: &ur_image_format_t) -> Option<Format> {
    use ChannelOrder::*;
    // In the order of their numbers in this API. Its types have our own numbers.
    const ORDERS: [Option<ChannelOrder>; 11] = [
        Some(A),
        Some(R),
        Some(Rg),
        Some(Ra),
        None,
        Some(Rgba),
        Some(Bgra),
        Some(Argb),
        Some(Abgr),
        Some(Intensity),
        Some(Luminance),
    ];
    Format::new((*ORDERS.get(given.channelOrder as usize)?)?, ChannelType::from_number(given.channelType)?)
}

pub fn layout_from(
    format: Option<&ur_image_format_t>,
    given: Option<&ur_image_desc_t>,
) -> Result<ImageLayout> {
    let (format, given) = format.zip(given).ok_or(Fault::NullPointer)?;
    let format = read_format(format).ok_or_else(|| {
        failure!(
            UR_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT,
            "ncpu has no images of this channel order and channel type"
        )
    })?;
    let other_kind = || {
        failure!(UR_RESULT_ERROR_UNSUPPORTED_FEATURE, "ncpu has no mipmaps, cube maps or images for gathers")
    };
    if given.numMipLevel > 1 {
        return Err(other_kind());
    }
    let (size, pitches) = match given.type_ {
        UR_MEM_TYPE_IMAGE1D => ([given.width, 1, 1], [0, 0]),
        UR_MEM_TYPE_IMAGE1D_ARRAY => {
            ([given.width, given.arraySize, 1], [given.rowPitch.max(given.slicePitch), 0])
        }
        UR_MEM_TYPE_IMAGE2D => ([given.width, given.height, 1], [given.rowPitch, 0]),
        UR_MEM_TYPE_IMAGE2D_ARRAY => {
            ([given.width, given.height, given.arraySize], [given.rowPitch, given.slicePitch])
        }
        UR_MEM_TYPE_IMAGE3D => ([given.width, given.height, given.depth], [given.rowPitch, given.slicePitch]),
        _ => return Err(other_kind()),
    };
    Ok(ImageLayout::new(format, size, pitches)?)
}

/// A box of pixels that a command moves between an image and the user's memory.
pub struct HostPixels<'call> {
    pub origin: [usize; 3],
    pub region: [usize; 3],
    pitches: [usize; 2],
    host: *const c_void,
    call: PhantomData<&'call ()>,
}

impl<'call> HostPixels<'call> {
    /// `format` is that of the command's image.
    pub fn on_host(&self, format: Format) -> Result<Rows<'call>> {
        let slice_pitch = if self.region[2] > 1 { self.pitches[1] } else { 0 };
        let placement = ImageLayout::new(format, self.region, [self.pitches[0], slice_pitch])?
            .place([0; 3], self.region)?;
        // SAFETY: the caller of the API answers for the memory that its command touches.
        Ok(unsafe { Rows::at(self.host, placement) }?)
    }
}

/// A copy between bindless images, or to or from plain memory.
pub struct PixelCopy<'call> {
    pub source: CopySide<'call>,
    pub target: CopySide<'call>,
    pub region: [usize; 3],
}

pub struct CopySide<'call> {
    start: *const c_void,
    format: Option<&'call ur_image_format_t>,
    description: Option<&'call ur_image_desc_t>,
    origin: [usize; 3],
}

impl<'call> CopySide<'call> {
    pub fn address(&self) -> usize {
        self.start.addr()
    }

    /// `allocated` is the layout of the image's memory that starts here, if any does.
    pub fn rows(&self, allocated: Option<ImageLayout>, region: [usize; 3]) -> Result<Rows<'call>> {
        let (format, given) = self.format.zip(self.description).ok_or(Fault::NullPointer)?;
        // This API counts the layers of a 1-D array along z.
        let in_our_order = |[x, y, z]: [usize; 3]| {
            if given.type_ == UR_MEM_TYPE_IMAGE1D_ARRAY { [x, z, y] } else { [x, y, z] }
        };
        let (origin, region) = (in_our_order(self.origin), in_our_order(region));
        let placement = match allocated {
            Some(layout) => layout.place(origin, region)?,
            // Of plain memory, a description gives only the pitches.
            None => {
                let bytes = read_format(format)
                    .ok_or(failure!(UR_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT))?
                    .pixel_bytes();
                let in_bytes = |[x, y, z]: [usize; 3]| [x.saturating_mul(bytes), y, z];
                let row =
                    if given.rowPitch == 0 { given.width.saturating_mul(bytes) } else { given.rowPitch };
                let has_slices = origin[2] > 0 || region[2] > 1;
                let slice = if has_slices { row.saturating_mul(given.height) } else { 0 };
                Placement::new(in_bytes(origin), in_bytes(region), row, slice)?
            }
        };
        // SAFETY: the caller of the API answers for the memory that its command touches.
        Ok(unsafe { Rows::at(self.start, placement) }?)
    }
}

/// A sampler's description, and the addressing mode along each axis.
pub struct GivenSampler<'call>(&'call ur_sampler_desc_t, [ur_sampler_addressing_mode_t; 3]);

impl GivenSampler<'_> {
    /// For an image with so many axes.
    pub fn bits(&self, axes: usize) -> Result<u32> {
        let Self(given, modes) = self;
        if modes[..axes].iter().any(|&mode| mode != modes[0]) {
            return Err(failure!(
                UR_RESULT_ERROR_UNSUPPORTED_FEATURE,
                "ncpu needs the same addressing mode along each axis"
            ));
        }
        sampler::new(given.normalizedCoords, modes[0] as usize, given.filterMode as usize)
            .ok_or(failure!(UR_RESULT_ERROR_INVALID_ENUMERATION))
    }
}

/// # Safety
/// `pNext` leads through a chain of valid structs.
unsafe fn addressing_modes(given: &ur_sampler_desc_t) -> [ur_sampler_addressing_mode_t; 3] {
    let mut next = given.pNext;
    // SAFETY: each struct starts as this one does.
    while let Some(link) = unsafe { next.cast::<ur_base_desc_t>().as_ref() } {
        if link.stype == UR_STRUCTURE_TYPE_EXP_SAMPLER_ADDR_MODES {
            // SAFETY: its tag says so.
            return unsafe { (*next.cast::<ur_exp_sampler_addr_modes_t>()).addrModes };
        }
        next = link.pNext;
    }
    [given.addressingMode; 3]
}

/// A query without the size of the room for its answer.
pub struct ImageQuestion<'call> {
    pub name: ur_image_info_t,
    pub reply: Reply<'call>,
}

parameters! {
    [] PixelCopy<'call> = |
        from: *const c_void, to: *mut c_void, from_description: *const ur_image_desc_t, to_description: *const ur_image_desc_t,
        from_format: *const ur_image_format_t, to_format: *const ur_image_format_t, place: *mut ur_exp_image_copy_region_t,
    | {
        // SAFETY: the caller of the API passes null, or such a value.
        let place = unsafe { place.as_ref() }.ok_or(Fault::NullPointer)?;
        // SAFETY: likewise.
        let side = |start, format: *const ur_image_format_t, description: *const ur_image_desc_t, origin| unsafe {
            CopySide { start, format: format.as_ref(), description: description.as_ref(), origin: corner(origin) }
        };
        PixelCopy {
            source: side(from, from_format, from_description, place.srcOffset),
            target: side(to.cast_const(), to_format, to_description, place.dstOffset),
            // An axis that the image lacks has 0.
            region: extent(place.copyExtent).map(|size| size.max(1)),
        }
    };
    [] GivenSampler<'call> = |given: *const ur_sampler_desc_t| {
        // SAFETY: the caller of the API passes null, or such a value.
        let given = unsafe { given.as_ref() }.ok_or(Fault::NullPointer)?;
        // SAFETY: and its chain is valid.
        GivenSampler(given, unsafe { addressing_modes(given) })
    };
    [] ImageQuestion<'call> = |name: ur_image_info_t, value: *mut c_void, size: *mut usize| {
        // SAFETY: the caller of the API has room for the answer, and each that we give has eight bytes.
        ImageQuestion { name, reply: unsafe { Reply::new(8, value, size) } }
    };
    [] NewImage<'call> = |
        flags: ur_mem_flags_t, format: *const ur_image_format_t, description: *const ur_image_desc_t, host: *mut c_void,
    | {
        // SAFETY: the caller of the API passes null, or such values.
        let (format, description) = unsafe { (format.as_ref(), description.as_ref()) };
        // SAFETY: it passes the whole image with the flags for which `storage` uses it.
        let memory = |layout: &ImageLayout| NewBuffer { flags, host: unsafe { Host::new(host, layout.extent()) } };
        NewImage(layout_from(format, description).map(|layout| (layout, memory(&layout))))
    };
    [Pointer: HostPointer] HostPixels<'call> = |
        origin: ur_rect_offset_t, region: ur_rect_region_t, row: usize, slice: usize, host: Pointer,
    | HostPixels { origin: corner(origin), region: extent(region), pitches: [row, slice], host: host.get(), call: PhantomData };
}
