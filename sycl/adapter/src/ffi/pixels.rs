//! The C parameters that describe images of pixels.

use std::ffi::c_void;
use std::marker::PhantomData;

use ncpu_boundary::{Fault, Host, HostPointer, Rows, parameters};
use ncpu_runtime::ImageLayout;
use ncpu_runtime::abi::image::{ChannelOrder, ChannelType, Format};

use super::failure::{Result, failure};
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

fn lay_out(format: &ur_image_format_t, given: &ur_image_desc_t) -> Result<ImageLayout> {
    let format = read_format(format).ok_or_else(|| {
        failure!(
            UR_RESULT_ERROR_UNSUPPORTED_IMAGE_FORMAT,
            "ncpu has no images of this channel order and channel type"
        )
    })?;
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
        _ => return Err(failure!(UR_RESULT_ERROR_UNSUPPORTED_FEATURE)),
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

parameters! {
    [] NewImage<'call> = |
        flags: ur_mem_flags_t, format: *const ur_image_format_t, description: *const ur_image_desc_t, host: *mut c_void,
    | {
        // SAFETY: the caller of the API passes null, or such values.
        let (format, description) = unsafe { format.as_ref().zip(description.as_ref()) }.ok_or(Fault::NullPointer)?;
        // SAFETY: it passes the whole image with the flags for which `storage` uses it.
        let memory = |layout: &ImageLayout| NewBuffer { flags, host: unsafe { Host::new(host, layout.extent()) } };
        NewImage(lay_out(format, description).map(|layout| (layout, memory(&layout))))
    };
    [Pointer: HostPointer] HostPixels<'call> = |
        origin: ur_rect_offset_t, region: ur_rect_region_t, row: usize, slice: usize, host: Pointer,
    | HostPixels { origin: corner(origin), region: extent(region), pitches: [row, slice], host: host.get(), call: PhantomData };
}
