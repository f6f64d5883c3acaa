//! The pure functions of numbers that stages know more of than LLVM's attributes can say. Most come from
//! `passes/library/math`.

use crate::llvm::{Function, Value};

const ATTRIBUTE: &str = "ncpu-routine";
/// Keeps a routine's name from clashing with a function of the module.
pub const PREFIX: &str = "__ncpu.";

/// The names of the routines for a double's sine and cosine that share their work, and of those for fast math that are faster alone.
pub const PAIRED: [&str; 2] = ["_Z3sind", "_Z3cosd"];
pub const UNPAIRED: [[&str; 2]; 2] = [
    ["_Z15__ncpu_fast_sind", "_Z15__ncpu_fast_cosd"],
    ["_Z18__ncpu_relaxed_sind", "_Z18__ncpu_relaxed_cosd"],
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Routine {
    /// A math function without branches. It is inlined late if at all, and is otherwise given a vector form.
    Math,
    /// Gives its second argument back unless its first is true, so it need be called only then.
    Rare,
    /// The processor's estimate of `1 / sqrt(x)` for a float. It has no body: see [`crate::emit::estimate`].
    Estimate,
    /// An instruction of AVX-512, for one lane. It has no body: see [`crate::emit::avx512`].
    Avx512,
    /// An operation on each byte or half of a word. It has no body: see [`crate::emit::packed`].
    Packed,
}

impl Routine {
    const NAMES: [(Routine, &str); 5] = [
        (Self::Math, "math"),
        (Self::Rare, "rare"),
        (Self::Estimate, "estimate"),
        (Self::Avx512, "avx512"),
        (Self::Packed, "packed"),
    ];

    pub fn mark(self, function: Function) {
        let attributes = function.function_attributes();
        attributes.set_string(ATTRIBUTE, Self::NAMES[self as usize].1);
        attributes.add_pure();
        attributes.add("nosync");
        attributes.add("speculatable");
    }

    pub fn unmark(function: Function) {
        function.function_attributes().remove_string(ATTRIBUTE);
    }

    pub fn of(function: Function) -> Option<Routine> {
        let name = function.function_attributes().string(ATTRIBUTE)?;
        Self::NAMES.into_iter().find_map(|(routine, known)| (known == name).then_some(routine))
    }

    pub fn called_by(instruction: Value) -> Option<Routine> {
        Self::of(instruction.callee()?)
    }
}
