//! The images of `include/ncpu.h`.

use std::ffi::c_void;

use super::{Out, Status, non_null, status};
use crate::abi::image::{Format, Image};
use crate::error::error;
use crate::{ImageLayout, Span};

#[unsafe(no_mangle)]
extern "C" fn ncpu_image_describe(
    pixels: *mut c_void,
    order: u32,
    channel_type: u32,
    size: Option<&[usize; 3]>,
    row_pitch: usize,
    slice_pitch: usize,
    image: Out<Image>,
) -> Status {
    status(|| {
        let format = Format::from_numbers(order, channel_type).ok_or_else(|| {
            error!(
                InvalidValue,
                "no format has the channel order {order} and the channel type {channel_type}"
            )
        })?;
        let layout = ImageLayout::new(format, *non_null(size, "size")?, [row_pitch, slice_pitch])?;
        non_null(image, "image")?.write(layout.argument(Span::new(pixels, layout.extent())?)?);
        Ok(())
    })
}
