//! *Facts*: what may be known of a launch, and be promised to the compiler. Each is written as a parameter of the pass.

use core::fmt;

/// Where a scalar or a pointer lies among a kernel's arguments: it is one, or a field of one that is passed by value.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct Place {
    pub argument: u32,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub enum Fact {
    LocalSize([u32; 3]),
    GlobalSize {
        axis: u8,
        size: u64,
    },
    NoOffset,
    /// Every global id is below [`SMALL_IDS`].
    SmallIds,
    /// The integer at a place. With `within`, the place holds a pointer, and the integer lies that many bytes past it.
    Value {
        place: Place,
        within: Option<u32>,
        bits: u32,
        value: u64,
    },
    Alignment {
        place: Place,
        bytes: u32,
    },
    /// The pointer leads to no memory that one with another number leads to.
    Allocation {
        place: Place,
        number: u32,
    },
    /// No two pointer arguments lead to the same memory.
    DistinctBuffers,
}

/// Even as an `int`, such an id can be added to another.
pub const SMALL_IDS: u64 = 1 << 30;
const AXES: [&str; 3] = ["x", "y", "z"];

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.offset {
            0 => write!(formatter, "{}", self.argument),
            offset => write!(formatter, "{}+{offset}", self.argument),
        }
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Fact::LocalSize([x, y, z]) => write!(formatter, "local-size={x}x{y}x{z}"),
            Fact::GlobalSize { axis, size } => {
                write!(formatter, "global-size={}:{size}", AXES[usize::from(axis)])
            }
            Fact::NoOffset => write!(formatter, "no-offset"),
            Fact::SmallIds => write!(formatter, "small-ids"),
            Fact::Value { place, within: None, bits, value } => {
                write!(formatter, "value={place}:i{bits}:{value}")
            }
            Fact::Value { place, within: Some(within), bits, value } => {
                write!(formatter, "value={place}/{within}:i{bits}:{value}")
            }
            Fact::Alignment { place, bytes } => write!(formatter, "aligned={place}:{bytes}"),
            Fact::Allocation { place, number } => write!(formatter, "allocation={place}:{number}"),
            Fact::DistinctBuffers => write!(formatter, "distinct-buffers"),
        }
    }
}

impl Fact {
    /// `None` if the parameter is no kind of fact. An error says how one of its kind is written.
    pub fn parse(parameter: &str) -> Option<Result<Fact, &'static str>> {
        let (name, text) =
            parameter.split_once('=').map_or((parameter, None), |(name, text)| (name, Some(text)));
        let words = Vec::from_iter(text.unwrap_or_default().split(':'));
        let (fact, example) = match (name, text) {
            ("no-offset", None) => return Some(Ok(Fact::NoOffset)),
            ("small-ids", None) => return Some(Ok(Fact::SmallIds)),
            ("distinct-buffers", None) => return Some(Ok(Fact::DistinctBuffers)),
            ("local-size", Some(text)) => (sizes(text).map(Fact::LocalSize), "64, 16x16 or 8x8x4"),
            ("global-size", Some(_)) => (global_size(&words), "x:1024"),
            ("value", Some(_)) => (value(&words), "2:i32:100, 0+8:i64:-1 or 3/4:i8:7"),
            ("aligned", Some(_)) => {
                let fact = numbered(&words).filter(|(_, bytes)| bytes.is_power_of_two());
                (fact.map(|(place, bytes)| Fact::Alignment { place, bytes }), "0:64 or 0+8:16")
            }
            ("allocation", Some(_)) => {
                (numbered(&words).map(|(place, number)| Fact::Allocation { place, number }), "0:1 or 0+8:2")
            }
            _ => return None,
        };
        Some(fact.ok_or(example))
    }
}

fn place(text: &str) -> Option<Place> {
    let (argument, offset) = text.split_once('+').unwrap_or((text, "0"));
    Some(Place { argument: argument.parse().ok()?, offset: offset.parse().ok()? })
}

/// Reads `X`, `XxY` or `XxYxZ`.
pub fn sizes(text: &str) -> Option<[u32; 3]> {
    let sizes: Vec<u32> =
        text.split('x').map(|size| size.parse().ok().filter(|&size| size > 0)).collect::<Option<_>>()?;
    (sizes.len() <= 3).then(|| [0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1)))
}

fn global_size(words: &[&str]) -> Option<Fact> {
    let [axis, size] = words else { return None };
    let axis = AXES.iter().position(|name| name == axis)? as u8;
    Some(Fact::GlobalSize { axis, size: size.parse().ok().filter(|size| (1..u64::MAX).contains(size))? })
}

fn value(words: &[&str]) -> Option<Fact> {
    let [location, ty, value] = words else { return None };
    let (own, within) = match location.split_once('/') {
        Some((own, within)) => (own, Some(within.parse().ok()?)),
        None => (*location, None),
    };
    let bits = ty.strip_prefix('i')?.parse().ok().filter(|bits| [8, 16, 32, 64].contains(bits))?;
    let value = value.parse().ok().filter(|value: &i128| (-1 << (bits - 1)..1 << bits).contains(value))?;
    Some(Fact::Value { place: place(own)?, within, bits, value: value as u64 & u64::MAX >> (64 - bits) })
}

fn numbered(words: &[&str]) -> Option<(Place, u32)> {
    let [own, number] = words else { return None };
    Some((place(own)?, number.parse().ok()?))
}
