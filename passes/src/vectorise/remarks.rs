//! Tells the user, through LLVM's optimisation remarks, what became of a region.

use super::cost::{Access, Estimator};
use super::memory::Pattern;
use crate::llvm::{Function, Opcode, Value};
use crate::regions::Kernel;
use crate::shapes::{self, Step};

/// The instruction itself, or failing a line of the user's, the region's first that has one.
fn located(function: Function, instruction: Option<Value>) -> Value {
    let mut candidates = instruction.into_iter().chain(function.instructions());
    candidates.find(|candidate| candidate.users_location().is_some()).unwrap_or(function.entry().terminator())
}

fn subject(kernel: &Kernel) -> String {
    format!("kernel '{}'", String::from_utf8_lossy(&kernel.name))
}

pub fn scalar(kernel: &Kernel, function: Function, at: Option<Value>, reason: &str) {
    if function.module().remarks_enabled() {
        located(function, at).remark(true, c"Scalar", &format!("{} stays scalar: {reason}", subject(kernel)));
    }
}

pub fn vectorised(kernel: &Kernel, function: Function, estimator: &Estimator) {
    if !function.module().remarks_enabled() {
        return;
    }
    let tile = estimator.tile;
    let message = format!(
        "{} is vectorised: width {}, tile {} x {}",
        subject(kernel),
        tile.lanes,
        tile.width(),
        tile.rows
    );
    located(function, None).remark(false, c"Vectorised", &message);
    for instruction in
        function.instructions().filter(|&instruction| estimator.shapes.of(instruction).x == Step::Varying)
    {
        let is_scattered = || estimator.pattern(instruction) == Access::Along(Pattern::Scattered);
        let (name, what) = match instruction.opcode() {
            _ if estimator.primitives.called_by(instruction).is_some() => continue,
            _ if super::atomics::combiner(instruction, estimator.shapes).is_some() => continue,
            _ if shapes::runs_for_each_item(instruction) => {
                (c"LaneByLane", "runs an atomic or a call lane by lane")
            }
            Some(Opcode::LLVMLoad) if is_scattered() => (c"Gather", "loads with a gather"),
            Some(Opcode::LLVMStore) if is_scattered() => (c"Scatter", "stores with a scatter"),
            _ => continue,
        };
        located(function, Some(instruction)).remark(false, name, &format!("{} {what}", subject(kernel)));
    }
}
