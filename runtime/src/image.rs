//! How an image lies in memory, and how a colour is stored in one of its pixels.

use crate::abi::image::{ChannelType, Format, Image};
use crate::error::{Result, error};
use crate::transfer::{Placement, Span};

/// Sizes and pitches that fit together. The layers of an array are its last axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImageLayout {
    format: Format,
    size: [usize; 3],
    pitches: [usize; 2],
}

impl ImageLayout {
    /// `size` counts pixels. The pitches are the bytes from a row to the next, and from a slice to the next. A pitch of
    /// 0 means that there are no gaps.
    pub fn new(format: Format, size: [usize; 3], [row_pitch, slice_pitch]: [usize; 2]) -> Result<Self> {
        let lay_out = || {
            size.iter().all(|extent| (1..=i32::MAX as usize).contains(extent)).then_some(())?;
            let at_least =
                |given, least| if given == 0 { Some(least) } else { (given >= least).then_some(given) };
            let row_pitch = at_least(row_pitch, size[0] * format.pixel_bytes())?;
            let slice_pitch = at_least(slice_pitch, row_pitch.checked_mul(size[1])?)?;
            isize::try_from(slice_pitch.checked_mul(size[2])?).ok()?;
            Some(Self { format, size, pitches: [row_pitch, slice_pitch] })
        };
        lay_out().ok_or_else(|| {
            let ([width, height, depth], bytes) = (size, format.pixel_bytes());
            error!(
                InvalidValue,
                "there is no image of {width} by {height} by {depth} pixels of {bytes} bytes with pitches of \
                 {row_pitch} and {slice_pitch}"
            )
        })
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn size(&self) -> [usize; 3] {
        self.size
    }

    pub fn pitches(&self) -> [usize; 2] {
        self.pitches
    }

    /// The offset of a pixel that lies in the image.
    pub fn offset_of(&self, [x, y, z]: [usize; 3]) -> usize {
        x * self.format.pixel_bytes() + y * self.pitches[0] + z * self.pitches[1]
    }

    /// The bytes from the first pixel to the end of the last.
    pub fn extent(&self) -> usize {
        self.offset_of(self.size.map(|extent| extent - 1)) + self.format.pixel_bytes()
    }

    /// A box of pixels, which must lie in the image and not be empty.
    pub fn place(&self, origin: [usize; 3], region: [usize; 3]) -> Result<Placement> {
        let fits = |axis: usize| (1..=self.size[axis].saturating_sub(origin[axis])).contains(&region[axis]);
        if !(0..3).all(fits) {
            let size = self.size;
            return Err(error!(
                InvalidValue,
                "a region of {region:?} at {origin:?} is not in an image of {size:?}"
            ));
        }
        let in_bytes = |[x, y, z]: [usize; 3]| [x * self.format.pixel_bytes(), y, z];
        Placement::new(in_bytes(origin), in_bytes(region), self.pitches[0], self.pitches[1])
    }

    /// What a kernel takes, by value, for the image in this memory.
    pub fn argument(&self, memory: Span) -> Result<Image> {
        let data = memory.part(0, self.extent())?.address().expose_provenance() as u64;
        let (size, pitches) = (self.size.map(|extent| extent as u32), self.pitches.map(|pitch| pitch as u64));
        Ok(Image::new(data, self.format, size, pitches))
    }

    /// The pixel that a kernel would store for this colour. Red, green, blue and alpha are the bits of `float`s, or of
    /// integers if the format has those.
    pub fn pixel(&self, colour: [u32; 4]) -> Vec<u8> {
        let (order, ty) = (self.format.order(), self.format.channel_type());
        let channel = |position| {
            let source = order.positions().iter().position(|&own| own == Some(position));
            let bits = stored_bits(ty, colour[source.expect("positions have no gaps")]);
            bits.to_le_bytes().into_iter().take(ty.bits() as usize / 8)
        };
        (0..order.channel_count()).flat_map(channel).collect()
    }
}

fn stored_bits(ty: ChannelType, bits: u32) -> u32 {
    let ((least, greatest), number) = (ty.limits(), f32::from_bits(bits));
    match ty {
        ChannelType::Float => bits,
        ChannelType::Half => half_bits(number),
        _ if ty.is_integer() && least == 0 => bits.min(greatest),
        _ if ty.is_integer() => (bits as i32).clamp(least, greatest as i32) as u32,
        _ => ((number * greatest as f32).round_ties_even() as i32).clamp(least, greatest as i32) as u32,
    }
}

/// Rounds to the nearest `half`.
fn half_bits(number: f32) -> u32 {
    const INFINITY: u32 = 0x7c00;
    const QUIET_NAN: u32 = 0x7e00;
    const LEAST_EXPONENT: i32 = -14;
    let exponent = ((number.to_bits() >> 23 & 0xff) as i32 - 127).max(LEAST_EXPONENT);
    // The leading 1 of a normal number, and any carry, add to the exponent's field.
    let significand = (f64::from(number.abs()) * 2f64.powi(10 - exponent)).round_ties_even() as u32;
    let magnitude = significand.saturating_add(((exponent - LEAST_EXPONENT) as u32) << 10).min(INFINITY);
    number.to_bits() >> 16 & 0x8000 | if number.is_nan() { QUIET_NAN } else { magnitude }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::abi::image::ChannelOrder;

    fn layout(order: ChannelOrder, ty: ChannelType, pitches: [usize; 2]) -> Result<ImageLayout> {
        ImageLayout::new(Format::new(order, ty).unwrap(), [3, 2, 2], pitches)
    }

    #[test]
    fn pitches_and_regions_must_fit() {
        let of = |pitches| layout(ChannelOrder::Rg, ChannelType::Half, pitches);
        assert_eq!(of([0, 0]).unwrap().extent(), 48);
        assert_eq!(of([16, 40]).unwrap().extent(), 68);
        assert!(of([11, 0]).is_err() && of([16, 31]).is_err() && of([0, usize::MAX]).is_err());
        let fits = |origin, region| of([0, 0]).unwrap().place(origin, region).is_ok();
        assert!(fits([1, 1, 1], [2, 1, 1]));
        assert!(
            !fits([1, 0, 0], [3, 1, 1]) && !fits([0; 3], [1, 0, 1]) && !fits([usize::MAX, 0, 0], [2, 1, 1])
        );
    }

    #[test]
    fn colours_are_rounded_saturated_and_ordered() {
        let pixel = |order, ty, colour| layout(order, ty, [0, 0]).unwrap().pixel(colour);
        let floats = [0.5, -2.0, f32::NAN, 7.0].map(f32::to_bits);
        assert_eq!(pixel(ChannelOrder::Argb, ChannelType::Unorm8, floats), [255, 128, 0, 0]);
        assert_eq!(pixel(ChannelOrder::Bgra, ChannelType::Snorm8, floats), [0, 128, 64, 127]);
        assert_eq!(pixel(ChannelOrder::Ra, ChannelType::Signed8, [-300i32 as u32, 1, 2, 300]), [128, 127]);
        assert_eq!(pixel(ChannelOrder::R, ChannelType::Unsigned16, [u32::MAX; 4]), [255, 255]);
    }

    #[test]
    fn halves_round_to_even() {
        let tiny = 2f32.powi(-24);
        let numbers = [0.0, -1.0, 2049.0, 2051.0, 65519.0, 65520.0, f32::INFINITY, tiny / 2.0, tiny * 1.5];
        assert_eq!(numbers.map(half_bits), [0, 0xbc00, 0x6800, 0x6802, 0x7bff, 0x7c00, 0x7c00, 0, 2]);
    }
}
