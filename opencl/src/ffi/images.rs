//! The C parameters that describe images. How much of the user's memory a call reaches follows from an image's layout.

use std::ffi::c_void;
use std::marker::PhantomData;

use ncpu_boundary::{Host, HostPointer, Rows, Storage, parameters};
use ncpu_runtime::ImageLayout;
use ncpu_runtime::abi::image::{ChannelOrder, Format};

use super::parameters::{Triple, new_storage};
use crate::cl::*;
use crate::error::{Result, code_of};

/// A new image's flags, format and description, and the user's memory that it uses or copies.
pub struct NewImage<'call> {
    pub flags: cl_mem_flags,
    pub format: Option<cl_image_format>,
    pub description: Option<cl_image_desc>,
    /// Whether the call is one of OpenCL 1.1's, which have no description of their own.
    pub is_legacy: bool,
    host: *const c_void,
    call: PhantomData<&'call ()>,
}

impl NewImage<'_> {
    /// # Safety
    /// `format` is null, or points to a format.
    unsafe fn new(
        flags: cl_mem_flags,
        format: *const cl_image_format,
        description: Option<cl_image_desc>,
        host: *const c_void,
    ) -> Self {
        // SAFETY: the caller's promise.
        let format = (!format.is_null()).then(|| unsafe { format.read_unaligned() });
        Self { flags, format, description, is_legacy: false, host, call: PhantomData }
    }

    pub fn has_host_memory(&self) -> bool {
        !self.host.is_null()
    }

    /// `layout` is the one that the description gives. A copy gets all `bytes`, with the padding of its last row.
    pub fn storage(&self, layout: &ImageLayout, bytes: usize) -> ncpu_runtime::Result<Storage> {
        // SAFETY: the user passes the whole image with either of the flags for which this is used.
        let host = unsafe { Host::new(self.host, layout.extent()) };
        match self.flags & CL_MEM_COPY_HOST_PTR {
            0 => new_storage(self.flags, host),
            _ => Storage::padded_copy_of(host.memory()?, bytes),
        }
    }
}

fn legacy_description(
    kind: cl_mem_object_type,
    size: [usize; 3],
    pitches: [usize; 2],
) -> Option<cl_image_desc> {
    Some(cl_image_desc {
        image_type: kind,
        image_width: size[0],
        image_height: size[1],
        image_depth: size[2],
        image_array_size: 0,
        image_row_pitch: pitches[0],
        image_slice_pitch: pitches[1],
        num_mip_levels: 0,
        num_samples: 0,
        buffer: std::ptr::null_mut(),
    })
}

/// A box of pixels that a command moves between an image and the user's memory.
pub struct HostPixels<'call> {
    pub origin: Triple,
    pub region: Triple,
    /// Those of the user's memory.
    pub pitches: [usize; 2],
    host: *const c_void,
    call: PhantomData<&'call ()>,
}

impl<'call> HostPixels<'call> {
    /// `layout` has the image's format, the region's size and the user's pitches.
    pub fn on_host(&self, layout: &ImageLayout) -> Result<Rows<'call>> {
        let placement = layout.place([0; 3], layout.size());
        // SAFETY: the caller of the API answers for the memory that its command touches.
        placement.and_then(|placement| unsafe { Rows::at(self.host, placement) }).map_err(code_of)
    }
}

/// The colour with which to fill an image.
#[derive(Clone, Copy)]
pub struct Colour<'call>(*const u32, PhantomData<&'call ()>);

impl Colour<'_> {
    /// `None` if the pointer is null.
    pub fn for_format(self, format: Format) -> Option<[u32; 4]> {
        let count = if format.order() == ChannelOrder::Depth { 1 } else { 4 };
        // SAFETY: the caller of the API passes one number for a depth image, and four for any other.
        let number = |index| if index < count { unsafe { self.0.add(index).read_unaligned() } } else { 0 };
        (!self.0.is_null()).then(|| std::array::from_fn(number))
    }
}

parameters! {
    [] Colour<'call> = |colour: *const c_void| Colour(colour.cast(), PhantomData);
    [] NewImage<'call> = |
        flags: cl_mem_flags, format: *const cl_image_format, description: *const cl_image_desc, host: *mut c_void,
    | {
        // SAFETY: the caller of the API passes null, or such values.
        unsafe { NewImage::new(flags, format, (!description.is_null()).then(|| description.read_unaligned()), host) }
    };
    [] NewImage<'call> = |
        flags: cl_mem_flags, format: *const cl_image_format, width: usize, height: usize, row: usize, host: *mut c_void,
    | {
        let description = legacy_description(CL_MEM_OBJECT_IMAGE2D, [width, height, 0], [row, 0]);
        // SAFETY: as above.
        NewImage { is_legacy: true, ..unsafe { NewImage::new(flags, format, description, host) } }
    };
    [] NewImage<'call> = |
        flags: cl_mem_flags, format: *const cl_image_format, width: usize, height: usize, depth: usize,
        row: usize, slice: usize, host: *mut c_void,
    | {
        let description = legacy_description(CL_MEM_OBJECT_IMAGE3D, [width, height, depth], [row, slice]);
        // SAFETY: as above.
        NewImage { is_legacy: true, ..unsafe { NewImage::new(flags, format, description, host) } }
    };
    [Pointer: HostPointer] HostPixels<'call> = |
        origin: *const usize, region: *const usize, row: usize, slice: usize, host: Pointer,
    | {
        // SAFETY: it passes three numbers for each.
        let [origin, region] = unsafe { [Triple::read(origin), Triple::read(region)] };
        HostPixels { origin, region, pitches: [row, slice], host: host.get(), call: PhantomData }
    };
}
