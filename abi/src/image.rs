//! What a kernel gets for an image or a sampler. Both are passed by value.
//!
//! `passes/library/image.cl` and `runtime/include/ncpu.h` have the same layout in C. Orders and types have SPIR-V's
//! numbers.

/// Defines an enum, with the list of its variants.
macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $number:literal),* $(,)? }) => {
        $(#[$doc])*
        #[repr(u32)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant = $number),* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn from_number(number: u32) -> Option<Self> {
                Self::ALL.iter().copied().find(|&known| known as u32 == number)
            }
        }
    };
}

numbered! {
    /// Which channels a pixel has, from its lowest address on.
    ChannelOrder {
        R = 0, A = 1, Rg = 2, Ra = 3, Rgba = 5, Bgra = 6, Argb = 7, Intensity = 8, Luminance = 9, Depth = 13, Abgr = 19,
    }
}

numbered! {
    /// How each channel is stored.
    ChannelType {
        Snorm8 = 0, Snorm16 = 1, Unorm8 = 2, Unorm16 = 3, Signed8 = 7, Signed16 = 8, Signed32 = 9,
        Unsigned8 = 10, Unsigned16 = 11, Unsigned32 = 12, Half = 13, Float = 14,
    }
}

/// OpenCL's number for an order or a type is this much greater.
pub const OPENCL_FIRST_ORDER: u32 = 0x10B0;
pub const OPENCL_FIRST_TYPE: u32 = 0x10D0;

/// The greatest images that the devices offer, in pixels.
pub mod limits {
    pub const SIDE_2D: usize = 1 << 16;
    pub const SIDE_3D: usize = 2048;
    pub const LAYERS: usize = 2048;
    pub const BUFFER_PIXELS: usize = 1 << 27;
    /// Of each kind, in one kernel. Arguments have no limit of their own, but this many are sure to work.
    pub const ARGUMENTS: u32 = 128;
}

/// A sampler is a `u32` of these bits, which are those of OpenCL C's constants.
pub mod sampler {
    pub const NORMALIZED: u32 = 1;
    /// The addressing modes, in the order of their numbers in SPIR-V: none, clamp to the edge, clamp to the border,
    /// repeat, and repeat mirrored.
    pub const ADDRESSING: [u32; 5] = [0, 2, 4, 6, 8];
    /// Nearest, and linear.
    pub const FILTERS: [u32; 2] = [0x10, 0x20];

    /// The modes are indices in the lists above.
    pub fn new(is_normalized: bool, addressing: usize, filter: usize) -> Option<u32> {
        Some(if is_normalized { NORMALIZED } else { 0 } | ADDRESSING.get(addressing)? | FILTERS.get(filter)?)
    }
}

impl ChannelOrder {
    /// The position in a pixel of red, green, blue and alpha.
    pub fn positions(self) -> [Option<u32>; 4] {
        match self {
            Self::R | Self::Depth => [Some(0), None, None, None],
            Self::A => [None, None, None, Some(0)],
            Self::Rg => [Some(0), Some(1), None, None],
            Self::Ra => [Some(0), None, None, Some(1)],
            Self::Rgba => [0, 1, 2, 3].map(Some),
            Self::Bgra => [2, 1, 0, 3].map(Some),
            Self::Argb => [1, 2, 3, 0].map(Some),
            Self::Abgr => [3, 2, 1, 0].map(Some),
            Self::Intensity => [Some(0); 4],
            Self::Luminance => [Some(0), Some(0), Some(0), None],
        }
    }

    pub fn channel_count(self) -> u32 {
        self.positions().into_iter().flatten().max().map_or(0, |last| last + 1)
    }
}

impl ChannelType {
    pub fn bits(self) -> u32 {
        match self {
            Self::Snorm8 | Self::Unorm8 | Self::Signed8 | Self::Unsigned8 => 8,
            Self::Snorm16 | Self::Unorm16 | Self::Signed16 | Self::Unsigned16 | Self::Half => 16,
            Self::Signed32 | Self::Unsigned32 | Self::Float => 32,
        }
    }

    /// Whether kernels see integers, and not floating-point numbers.
    pub fn is_integer(self) -> bool {
        (Self::Signed8 as u32..=Self::Unsigned32 as u32).contains(&(self as u32))
    }

    /// The least and the greatest integer that a channel can hold.
    pub fn limits(self) -> (i32, u32) {
        let all = u32::MAX >> (32 - self.bits());
        match self {
            Self::Snorm8 | Self::Snorm16 | Self::Signed8 | Self::Signed16 | Self::Signed32 => {
                (!(all >> 1) as i32, all >> 1)
            }
            _ => (0, all),
        }
    }
}

/// An order and a type that go together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    order: ChannelOrder,
    channel_type: ChannelType,
}

impl Format {
    pub fn new(order: ChannelOrder, channel_type: ChannelType) -> Option<Self> {
        use ChannelOrder::*;
        let is_valid = match order {
            R | A | Rg | Ra | Rgba => true,
            Bgra | Argb | Abgr => channel_type.bits() == 8,
            Intensity | Luminance => !channel_type.is_integer(),
            Depth => matches!(channel_type, ChannelType::Unorm16 | ChannelType::Float),
        };
        is_valid.then_some(Self { order, channel_type })
    }

    pub fn from_numbers(order: u32, channel_type: u32) -> Option<Self> {
        Self::new(ChannelOrder::from_number(order)?, ChannelType::from_number(channel_type)?)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        let of_order = |&order| ChannelType::ALL.iter().filter_map(move |&ty| Self::new(order, ty));
        ChannelOrder::ALL.iter().flat_map(of_order)
    }

    pub fn order(self) -> ChannelOrder {
        self.order
    }

    pub fn channel_type(self) -> ChannelType {
        self.channel_type
    }

    pub fn pixel_bytes(self) -> usize {
        (self.order.channel_count() * self.channel_type.bits() / 8) as usize
    }

    /// All that reads and writes need to know, in one word, so that one fact makes the whole format a constant.
    ///
    /// From the lowest byte on: the bit at which each of red, green, blue and alpha starts in its 32-bit word, or 128
    /// if the pixel lacks it; the order; the type; the bytes of a pixel; and the bits of a channel.
    pub fn packed(self) -> u64 {
        const ABSENT: u32 = 128;
        let bits = self.channel_type.bits();
        let [red, green, blue, alpha] =
            self.order.positions().map(|at| at.map_or(ABSENT, |at| at * bits % 32));
        let (order, ty, bytes) = (self.order as u32, self.channel_type as u32, self.pixel_bytes() as u32);
        u64::from_le_bytes([red, green, blue, alpha, order, ty, bytes, bits].map(|field| field as u8))
    }
}

/// An image. The layers of an array are its last axis, so those of a 1-D array are its rows.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Image {
    /// The address of the first pixel, which need not be aligned.
    pub data: u64,
    /// The bytes from a pixel to the next along y and along z.
    pub pitches: [u64; 2],
    /// In pixels, from 1 to `i32::MAX`. An axis that the image lacks has 1.
    pub size: [u32; 3],
    pub order: u32,
    pub channel_type: u32,
    /// 0 in this layout. A later one will have another number here.
    pub version: u32,
    /// See [`Format::packed`].
    pub format: u64,
}

const _: () = assert!(size_of::<Image>() == 56);

impl Image {
    pub fn new(data: u64, format: Format, size: [u32; 3], pitches: [u64; 2]) -> Self {
        let (order, channel_type) = (format.order as u32, format.channel_type as u32);
        Self { data, pitches, size, order, channel_type, version: 0, format: format.packed() }
    }

    pub fn to_bytes(self) -> [u8; size_of::<Self>()] {
        // SAFETY: all fields are numbers, and there is no padding.
        unsafe { core::mem::transmute(self) }
    }
}

/// What the handle of one of SYCL's bindless images points to.
#[repr(C)]
pub struct Bindless {
    pub image: Image,
    /// 0 if the image is not sampled.
    pub sampler: u32,
}
