//! The text of the pass `ncpu-print`: what was decided for a region, instruction by instruction.

use std::fmt::Write;

use super::access::{Access, Pattern};
use super::tiles::Candidate;
use super::treatment::Treatment;
use crate::analysis::shapes::Step;
use crate::llvm::Function;

/// A region with no forms stays scalar.
pub fn region(function: Function, forms: &[Candidate]) -> String {
    let mut text =
        format!("region {}{}\n", function.name(), if forms.is_empty() { " stays scalar" } else { "" });
    for Candidate { plan, cost, .. } in forms {
        _ = writeln!(text, "  form {}, cost {cost:.1}", plan.form);
        for instruction in plan.instructions() {
            let shape = plan.shapes.of(instruction);
            let (x, y, treatment) = (step(shape.x), step(shape.y), treatment(plan.treatment(instruction)));
            _ = writeln!(text, "    x {x:8} y {y:8} {treatment:16}{instruction}");
        }
    }
    text
}

fn step(step: Step) -> String {
    match step {
        Step::Fixed(0) => "uniform".into(),
        Step::Fixed(stride) => format!("{stride:+}"),
        Step::Likely(stride) => format!("{stride:+}?"),
        Step::Varying => "varying".into(),
    }
}

fn treatment(treatment: &Treatment) -> &'static str {
    match treatment {
        Treatment::Control => "control",
        Treatment::Scalar => "scalar",
        Treatment::Strided => "strided",
        Treatment::Guessed(_) => "guessed",
        Treatment::Pitched(_) => "pitched",
        Treatment::Wide(_) => "wide",
        Treatment::Access(Access { transposed: Some(_), .. }) => "transposed",
        Treatment::Access(Access { is_tested: true, .. }) => "tested",
        Treatment::Access(access) => match access.pattern {
            Pattern::Same => "same address",
            Pattern::Contiguous => "contiguous",
            Pattern::Interleaved => "interleaved",
            Pattern::Reversed => "reversed",
            Pattern::Spaced(_) => "spaced",
            Pattern::Scattered => "scattered",
        },
        Treatment::Partner(_) => "partner",
        Treatment::Collective(_) | Treatment::FixedShuffle(_) => "collective",
        Treatment::CombinedAtomic(_) => "combined",
        Treatment::AtomicRun(_) => "atomic run",
        Treatment::Prefetch => "prefetch",
        Treatment::LaneByLane => "lane by lane",
    }
}
