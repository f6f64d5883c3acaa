//! Finds a value's *pitch*: its stride from one row of a tile to the next, as an expression that may be known
//! only at run time.
//!
//! With a pitch, each row's address is the previous row's plus the pitch. If it were computed from the ids
//! instead, each row would need its own products, and those would not fit in the scalar registers.

use crate::analysis::index::{self, Factor, Index, Term};
use crate::analysis::shapes::{Shape, Shapes, Step, UNIFORM};
use crate::llvm::Value;

/// A sum of products, in 64 bits.
pub struct Pitch<'ir>(pub Vec<Product<'ir>>);

pub struct Product<'ir> {
    pub scale: i64,
    /// They are uniform across the tile.
    pub factors: Vec<Factor<'ir>>,
    /// Whether the local size in x is a factor too.
    pub has_row_length: bool,
}

impl<'ir> Pitch<'ir> {
    /// The pitch of a pointer or an `i64` that has a fixed stride in x, if one can be derived.
    pub fn of(value: Value<'ir>, shapes: &Shapes<'ir>) -> Option<Pitch<'ir>> {
        let moves = |factor: &Factor<'ir>| shapes.of(factor.value()).y != UNIFORM;
        let slope = |term: &Term<'ir>| {
            let (moving, factors): (Vec<_>, Vec<_>) = term.factors.iter().copied().partition(moves);
            let [Factor::Value(moving)] = moving[..] else { return None };
            let (stride, has_row_length) = match shapes.of(moving).y {
                Step::Fixed(stride) => (stride, false),
                // The local linear id is the only parameter whose stride in y is not a constant.
                _ => moving.as_parameter().map(|_| (1, true))?,
            };
            let is_uniform = |factor: &Factor<'ir>| {
                shapes.of(factor.value()) == Shape::UNIFORM && factor.value().ty().is_int()
            };
            (index::bits_of(moving) == Some(64) && factors.iter().all(is_uniform)).then(|| Product {
                scale: term.scale.wrapping_mul(stride),
                factors,
                has_row_length,
            })
        };
        let terms = Index::down_to(value, &|part| shapes.of(part).y.is_fixed()).terms;
        terms
            .iter()
            .filter(|term| term.factors.iter().any(moves))
            .map(slope)
            .collect::<Option<_>>()
            .map(Pitch)
    }
}
