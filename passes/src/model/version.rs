//! A *version* of a kernel is facts, choices and code. All versions give the same results.
//!
//! Each is a copy of the kernel, which the stages from `regions` on treat as a kernel of its own. The versions of one kernel
//! follow each other, and make its *family*. The kernel's entry runs the one that it expects to be fastest for a launch.

use ncpu_protocol::Choices;

use crate::llvm::Function;

#[derive(Clone, Default)]
pub struct Version<'ir> {
    pub role: Role,
    pub choices: Choices,
    /// The work-item function that says whether the facts of this version hold for a launch, if it rests on any. All
    /// of a family share one.
    pub test: Option<Function<'ir>>,
    pub estimate: Estimate,
    /// Other choices that may be faster.
    pub suggestions: Vec<Choices>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    /// The first of its family.
    #[default]
    Main,
    /// The main version with other choices. It is dropped unless it is much faster for some launches.
    Alternative,
    /// For the launches that fail the test. It comes last.
    Fallback,
}

/// The time per work-item that the cost model expects.
#[derive(Clone, Copy, Default)]
pub struct Estimate {
    /// The part of the regions that stay scalar.
    pub scalar: f64,
    /// The part of the others, in rows of whole vectors.
    pub full: f64,
    /// The same under a mask, as if all lanes were active.
    pub masked: f64,
    pub lanes: u32,
}

impl Estimate {
    /// In rows of so many work-items. `entries/dispatch.rs` emits the same sum.
    pub fn in_rows_of(self, items: u64) -> f64 {
        let lanes = u64::from(self.lanes.max(1));
        let vector = if items < lanes { self.masked } else { self.full };
        self.scalar + vector * (items.div_ceil(lanes) as f64 * lanes as f64) / items as f64
    }

    pub fn times(self, factor: f64) -> Estimate {
        Estimate {
            scalar: self.scalar * factor,
            full: self.full * factor,
            masked: self.masked * factor,
            ..self
        }
    }
}
