//! Describes what a built-in does, whichever dialect named it.

use crate::model::mangling::Scalar;
pub use crate::model::primitive::Scope;

/// Why a call cannot be lowered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Unknown,
    WrongSignature,
    /// The built-in needs a feature that we lack. Holds the feature's name for the message.
    Unsupported(&'static str),
    /// An argument must be a constant. Holds the argument's name for the message.
    NeedsConstant(&'static str),
}

/// `None` for a function that is no built-in.
pub type Decoding = Result<Option<Decoded>, Refusal>;

/// Tells the names, as in OpenCL C, that a [`Builtin::Function`] may have.
pub type IsFunction<'a> = &'a dyn Fn(&str) -> bool;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoded {
    pub builtin: Builtin,
    /// The number of leading arguments to ignore.
    pub skipped: usize,
    /// Bit `i` is set if argument `i`, counted after the skipped ones, is an unsigned integer, or holds or
    /// points to one.
    pub unsigned: u32,
}

impl From<Builtin> for Decoded {
    fn from(builtin: Builtin) -> Decoded {
        Decoded { builtin, skipped: 0, unsigned: 0 }
    }
}

impl Builtin {
    pub fn function(name: &str) -> Builtin {
        Builtin::Function(name.to_owned())
    }

    /// Marks all arguments as unsigned or as signed, for a built-in whose name decides that.
    pub fn with_sign(self, is_unsigned: bool) -> Decoded {
        Decoded { unsigned: if is_unsigned { u32::MAX } else { 0 }, ..self.into() }
    }

    pub fn skipping(self, skipped: usize) -> Decoded {
        Decoded { skipped, ..self.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Builtin {
    /// A math function or a routine of the library, by its name in OpenCL C.
    Function(String),
    /// Like `Function`, but with fast math whatever the call's flags.
    Approximate(String),
    /// Like `Function`, but with the accuracy that the call's `fpbuiltin-max-error` demands.
    WithMaxError(String),
    /// A library routine that returns 1 or 0. In a vector result, each 1 must become all ones.
    Predicate(String),
    Select,
    /// `any` and `all`. With `by_sign` an element is true if it is negative, and otherwise if it is not zero.
    TestElements {
        all: bool,
        by_sign: bool,
    },
    /// `shuffle` and `shuffle2`.
    Permute,
    Convert {
        to: Scalar,
        saturates: bool,
        rounding: Option<Rounding>,
    },
    Load(Access),
    /// A `vstore`. If its name gives no rounding mode, a fourth argument may.
    Store(Access, Option<Rounding>),
    /// A conversion to or from bfloat16 that takes its source by pointer. The vector forms, which have a
    /// length, also write their result through a pointer.
    Bfloat16InMemory {
        narrows: bool,
        length: Option<u32>,
    },
    Atomic(Atomic, AtomicDialect),
    /// SPIR-V's barrier, whose first argument is the scope of the work-items that wait.
    ControlBarrier,
    /// A collective. If the scope is `None`, the first argument gives it.
    GroupFunction(Option<Scope>, GroupFunction),
    /// A function of C's `<complex.h>`, by the name of its `double` form.
    Complex {
        name: &'static str,
        is_float: bool,
    },
    Image(ImageFunction, Shape),
    /// Makes a sampler from its bits.
    Sampler,
    Printf,
    /// A call to this function of the C library.
    Libc(&'static str),
    /// A hint that changes no result.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    ToNearest,
    TowardZero,
    Upward,
    Downward,
}

impl Rounding {
    /// In the order in which SPIR-V and the library number them.
    pub const ALL: [Rounding; 4] = [Self::ToNearest, Self::TowardZero, Self::Upward, Self::Downward];

    /// Takes a suffix such as `_rtz` off a name.
    pub fn split(name: &str) -> (&str, Option<Rounding>) {
        let mut suffixes = ["_rte", "_rtz", "_rtp", "_rtn"].into_iter().zip(Self::ALL);
        suffixes
            .find_map(|(suffix, mode)| Some((name.strip_suffix(suffix)?, Some(mode))))
            .unwrap_or((name, None))
    }
}

/// How `vload` and `vstore` find their elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Plain,
    Half,
    /// Like `Half`, but a vector of three elements takes the space of four.
    AlignedHalf,
}

/// An operator as a built-in's name gives it. The operands decide whether it is signed, unsigned or
/// floating-point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Mul,
    Min,
    Max,
    And,
    Or,
    Xor,
}

impl Operator {
    pub fn named(name: &str) -> Option<Operator> {
        Some(match name.to_ascii_lowercase().as_str() {
            "add" => Self::Add,
            "mul" => Self::Mul,
            "min" => Self::Min,
            "max" => Self::Max,
            "and" => Self::And,
            "or" => Self::Or,
            "xor" => Self::Xor,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Initialize,
    Load,
    Store,
    Exchange,
    CompareExchange,
    Update(Operator),
    Subtract,
    Increment,
    Decrement,
    TestAndSet,
    Clear,
}

/// The order of an atomic's arguments after the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicDialect {
    /// OpenCL 1.2: only the values. The memory order is relaxed.
    Legacy,
    /// OpenCL 2.0: the values, optionally followed by the memory orders and a scope.
    C11,
    /// SPIR-V: a scope, the memory orders, and then the values.
    Spirv,
}

/// Which work-items' values are combined into one work-item's result: all for a reduction, or a prefix for a
/// scan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    All,
    Inclusive,
    Exclusive,
    /// Those in the same cluster, an aligned run of lanes whose length is the last argument.
    Cluster,
}

/// Which lane a shuffle reads, given its argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Index,
    Xor,
    Up,
    Down,
    Rotate,
}

/// A built-in that all work-items of a group or a sub-group call together. Each is lowered to the few
/// collectives of [`crate::model::primitive`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupFunction {
    /// A reduction or a scan. If `span` is `None`, the next argument gives it. With `is_logical`, the
    /// operands are truth values.
    Combine {
        span: Option<Span>,
        operator: Operator,
        is_logical: bool,
    },
    AllEqual,
    Broadcast,
    BroadcastFirst,
    /// `Up` and `Down` may take two values, as Intel's shuffles do. The second supplies the lanes that are
    /// shifted in.
    Shuffle(Source),
    /// SPIR-V's count of the bits in a ballot, whose next argument gives the [`Span`].
    BallotBitCount,
    BlockRead,
    BlockWrite,
    AsyncCopy {
        element_bytes: u32,
    },
    /// Also a wait for asynchronous copies. Its arguments are ignored.
    Barrier,
}

impl GroupFunction {
    /// `all` or `any`.
    pub fn vote(all: bool) -> GroupFunction {
        let operator = if all { Operator::And } else { Operator::Or };
        GroupFunction::Combine { span: Some(Span::All), operator, is_logical: true }
    }
}

/// A built-in whose first argument is an image, or a *pair*, which is SPIR-V's image with a sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageFunction {
    Read,
    ReadWithSampler,
    /// Reads from a pair.
    Sample,
    Write,
    Pair,
    ImageOfPair,
    /// The image, or the pair, for which a bindless handle stands.
    OfHandle,
    PairOfHandle,
    /// Along this axis.
    Size(u32),
    Sizes,
    Layers,
    /// The channel order, in a dialect that numbers them from here.
    Order(u32),
    /// The same for the channel type.
    Type(u32),
    /// The number of levels or of samples.
    One,
    BlockRead,
    BlockWrite,
}

/// What the built-ins need to know of an image's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The number of coordinates, with that of an array's layer.
    pub axes: u32,
    pub is_array: bool,
}
