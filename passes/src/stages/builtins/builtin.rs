//! What a built-in does, whichever dialect named it.

use crate::model::mangling::Scalar;
pub use crate::model::primitive::Scope;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoded {
    pub builtin: Builtin,
    /// How many arguments at the front say nothing that we need.
    pub skipped: usize,
    /// Bit `i` is set where argument `i` of the others is, holds or points to an unsigned integer.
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

    /// Where the name alone says whether the arguments are unsigned.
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
    /// The same, with fast math whatever the call's flags.
    Approximate(String),
    /// The same, with the accuracy of the call's `fpbuiltin-max-error`.
    WithMaxError(String),
    /// A routine that gives 1 or 0, where a vector's true element has all bits set.
    Predicate(String),
    Select,
    /// `any` and `all`. An element is true if negative or, with `by_sign` off, if not zero.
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
    /// Without a rounding mode, a fourth argument may give one.
    Store(Access, Option<Rounding>),
    /// A conversion to or from bfloat16 that reads memory and, given a length, writes it.
    Bfloat16InMemory {
        narrows: bool,
        length: Option<u32>,
    },
    Atomic(Atomic, AtomicDialect),
    /// SPIR-V's, whose first argument says who waits.
    ControlBarrier,
    /// Without a scope, the first argument gives it.
    GroupFunction(Option<Scope>, GroupFunction),
    /// A function of C's `<complex.h>`, by the name of its `double` form.
    Complex {
        name: &'static str,
        is_float: bool,
    },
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
    /// As `Half`, but a vector of three takes the room of four.
    AlignedHalf,
}

/// As a name gives it. The operands say whether it is on signed, unsigned or floating-point numbers.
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
    /// OpenCL 1.2: the values alone, and relaxed.
    Legacy,
    /// OpenCL 2.0: the values, then perhaps the orders and a scope.
    C11,
    /// A scope, the orders, then the values.
    Spirv,
}

/// Whose values a work-item's result combines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    All,
    Inclusive,
    Exclusive,
    /// Those of its aligned run of lanes, whose length is the last argument.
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

/// What a group or a sub-group calls together. Each is lowered to the few collectives of `primitive`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupFunction {
    /// Without a span, the next argument gives it. `is_logical` combines truth values.
    Combine {
        span: Option<Span>,
        operator: Operator,
        is_logical: bool,
    },
    AllEqual,
    Broadcast,
    BroadcastFirst,
    /// `Up` and `Down` may take two values, as the window of Intel's shuffles.
    Shuffle(Source),
    /// SPIR-V's, whose next argument is a span.
    BallotBitCount,
    BlockRead,
    BlockWrite,
    AsyncCopy {
        element_bytes: u32,
    },
    WaitForCopies,
}

impl GroupFunction {
    /// `all` or `any`.
    pub fn vote(all: bool) -> GroupFunction {
        let operator = if all { Operator::And } else { Operator::Or };
        GroupFunction::Combine { span: Some(Span::All), operator, is_logical: true }
    }
}
