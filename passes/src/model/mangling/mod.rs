//! Reads and writes the Itanium names of built-ins.
//!
//! Only free functions over OpenCL's types are covered. Substitutions are numbered as Clang numbers
//! them for OpenCL C: what a pointer points to always counts as a qualified type, also where the
//! qualifier is `private`, which has no spelling. Names without substitutions, as Julia writes them,
//! read the same.

mod read;
#[cfg(test)]
mod tests;
mod write;

pub use read::{identifier, read};
pub use write::write;

/// A built-in type, which has a fixed code in a mangled name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Void,
    Bool,
    Char,
    SignedChar,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    LongLong,
    ULongLong,
    Half,
    Float16,
    Float,
    Double,
    Ellipsis,
}

const SCALAR_CODES: [(Scalar, &str); 18] = [
    (Scalar::Void, "v"),
    (Scalar::Bool, "b"),
    (Scalar::Char, "c"),
    (Scalar::SignedChar, "a"),
    (Scalar::UChar, "h"),
    (Scalar::Short, "s"),
    (Scalar::UShort, "t"),
    (Scalar::Int, "i"),
    (Scalar::UInt, "j"),
    (Scalar::Long, "l"),
    (Scalar::ULong, "m"),
    (Scalar::LongLong, "x"),
    (Scalar::ULongLong, "y"),
    (Scalar::Half, "Dh"),
    (Scalar::Float16, "DF16_"),
    (Scalar::Float, "f"),
    (Scalar::Double, "d"),
    (Scalar::Ellipsis, "z"),
];

impl Scalar {
    pub fn integer(bits: u32, is_unsigned: bool) -> Option<Scalar> {
        let signs = match bits {
            8 => [Self::Char, Self::UChar],
            16 => [Self::Short, Self::UShort],
            32 => [Self::Int, Self::UInt],
            64 => [Self::Long, Self::ULong],
            _ => return None,
        };
        Some(signs[usize::from(is_unsigned)])
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::Bool | Self::UChar | Self::UShort | Self::UInt | Self::ULong | Self::ULongLong)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Float16 | Self::Float | Self::Double)
    }

    /// The width of a number.
    pub fn bits(self) -> Option<u32> {
        match self {
            Self::Char | Self::SignedChar | Self::UChar => Some(8),
            Self::Short | Self::UShort | Self::Half | Self::Float16 => Some(16),
            Self::Int | Self::UInt | Self::Float => Some(32),
            Self::Long | Self::ULong | Self::LongLong | Self::ULongLong | Self::Double => Some(64),
            Self::Void | Self::Bool | Self::Ellipsis => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers {
    pub address_space: u32,
    pub is_volatile: bool,
    pub is_const: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Scalar(Scalar),
    Vector(u32, Scalar),
    /// Always points to a `Qualified`.
    Pointer(Box<Type>),
    Qualified(Qualifiers, Box<Type>),
    Atomic(Box<Type>),
    /// An enum, a struct or one of OpenCL's opaque types: the names of its enclosing scopes, followed by its
    /// own.
    Named(Vec<String>),
}

impl Type {
    pub fn pointer(address_space: u32, pointee: Self) -> Self {
        let qualifiers = Qualifiers { address_space, ..Qualifiers::default() };
        Self::Pointer(Box::new(Self::Qualified(qualifiers, Box::new(pointee))))
    }

    /// The type with all pointers and qualifiers stripped.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Pointer(inner) | Self::Qualified(_, inner) | Self::Atomic(inner) => inner.innermost(),
            _ => self,
        }
    }

    /// The scalar that the type is, holds or points to.
    pub fn element(&self) -> Option<Scalar> {
        match self.innermost() {
            Self::Scalar(scalar) | Self::Vector(_, scalar) => Some(*scalar),
            _ => None,
        }
    }
}

/// A function's name and parameters. The result type is no part of a mangled name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Type>,
}
