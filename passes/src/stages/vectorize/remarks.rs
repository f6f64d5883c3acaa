//! Tells the user how a region was vectorized.

use super::cost::{Access, Estimator};
use super::memory::Pattern;
use crate::analysis::effects;
use crate::analysis::shapes::Step;
use crate::emit::remarks::{located, subject};
use crate::llvm::{Function, Opcode};
use crate::model::kernel::Kernel;

pub fn vectorized(kernel: &Kernel, function: Function, estimator: &Estimator) {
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
            _ if effects::runs_for_each_item(instruction) => {
                (c"LaneByLane", "runs an atomic or a call lane by lane")
            }
            Some(Opcode::LLVMLoad) if is_scattered() => (c"Gather", "loads with a gather"),
            Some(Opcode::LLVMStore) if is_scattered() => (c"Scatter", "stores with a scatter"),
            _ => continue,
        };
        located(function, Some(instruction)).remark(false, name, &format!("{} {what}", subject(kernel)));
    }
}
