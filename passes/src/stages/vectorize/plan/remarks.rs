//! Tells the user how a region was vectorized.

use super::treatment::{Plan, Treatment};
use crate::emit::remarks::{located, subject};
use crate::llvm::{Function, Opcode};
use crate::model::kernel::Kernel;

pub fn vectorized(kernel: &Kernel, function: Function, plan: &Plan) {
    if !function.module().remarks_enabled() {
        return;
    }
    let tile = plan.form.tile;
    let message = format!(
        "{} is vectorised: width {}, tile {} x {}",
        subject(kernel),
        tile.lanes,
        tile.width(),
        tile.rows
    );
    located(function, None).remark(false, c"Vectorised", &message);
    for instruction in plan.instructions() {
        let is_access = instruction.is(Opcode::LLVMLoad) || instruction.is(Opcode::LLVMStore);
        let (name, what) = match plan.treatment(instruction) {
            Treatment::LaneByLane
                if instruction.is(Opcode::LLVMCall) || instruction.is_atomic_or_volatile() =>
            {
                (c"LaneByLane", "runs an atomic or a call lane by lane")
            }
            Treatment::LaneByLane if is_access => (c"LaneByLane", "accesses memory lane by lane"),
            Treatment::Access(access) if access.is_scattered() && instruction.is(Opcode::LLVMLoad) => {
                (c"Gather", "loads with a gather")
            }
            Treatment::Access(access) if access.is_scattered() => (c"Scatter", "stores with a scatter"),
            _ => continue,
        };
        located(function, Some(instruction)).remark(false, name, &format!("{} {what}", subject(kernel)));
    }
}
