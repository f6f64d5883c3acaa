//! The lattice of facts about a value, from the most precise to the least.
//!
//! ```text
//!   Fixed(s)  <  Likely(s)  <  Varying
//! ```

/// A value's stride along one axis: the difference between its values in neighboring work-items. `Fixed(0)`
/// is uniform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Fixed(i64),
    /// A guessed stride, which usually holds and must be tested at run time.
    Likely(i64),
    Varying,
}

pub const UNIFORM: Step = Step::Fixed(0);

impl Step {
    pub fn stride(self) -> Option<i64> {
        match self {
            Step::Fixed(stride) | Step::Likely(stride) => Some(stride),
            Step::Varying => None,
        }
    }

    pub fn is_fixed(self) -> bool {
        matches!(self, Step::Fixed(_))
    }

    fn join(self, other: Step) -> Step {
        match self.stride() {
            _ if self == other => self,
            Some(stride) if other.stride() == Some(stride) => Step::Likely(stride),
            _ => Step::Varying,
        }
    }

    pub(super) fn uniform_if(condition: bool) -> Step {
        if condition { UNIFORM } else { Step::Varying }
    }
}

/// A value's strides in x and in y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub x: Step,
    /// Never `Likely`.
    pub y: Step,
}

impl Shape {
    pub const UNIFORM: Shape = Shape { x: UNIFORM, y: UNIFORM };
    pub const VARYING: Shape = Shape { x: Step::Varying, y: Step::Varying };

    pub(super) fn join(self, other: Shape) -> Shape {
        Shape { x: self.x.join(other.x), y: self.y.join(other.y) }
    }
}
