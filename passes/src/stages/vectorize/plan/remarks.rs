//! Tells the user how a region was vectorized, or what kept it scalar.

use std::cmp::Reverse;

use super::treatment::{Plan, Treatment};
use crate::analysis::address;
use crate::emit::remarks::{are_wanted, located, subject};
use crate::llvm::{Function, Opcode, Value};
use crate::model::inputs::{self, Input};
use crate::model::kernel::Kernel;

pub fn vectorized(kernel: &Kernel, function: Function, plan: &Plan) {
    if !are_wanted(kernel, function) {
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

/// The gather, scatter or lane-by-lane work that lies in the deepest loop, and its description.
pub fn hindrance<'ir>(plan: &Plan<'ir>) -> Option<(Value<'ir>, String)> {
    let is_slow = |&instruction: &Value<'ir>| match plan.treatment(instruction) {
        Treatment::Access(access) => access.is_scattered(),
        treatment => matches!(treatment, Treatment::LaneByLane),
    };
    let depth = |instruction: &Value<'ir>| Reverse(plan.shapes.flow.order.depth(instruction.block()));
    let slowest = plan.instructions().filter(is_slow).min_by_key(depth)?;
    let what = match (slowest.opcode()?, slowest.callee()) {
        (_, Some(callee)) => format!("the call to '{}'", ncpu_names::readable(&callee.name_bytes())),
        (Opcode::LLVMCall, _) => "a call through a pointer".to_owned(),
        (Opcode::LLVMLoad, _) => format!("a load from {}", memory_of(slowest)),
        (Opcode::LLVMStore, _) => format!("a store to {}", memory_of(slowest)),
        _ if slowest.is_access() => format!("an atomic on {}", memory_of(slowest)),
        _ => format!("an operation on {}", slowest.ty()),
    };
    Some((slowest, what))
}

fn memory_of(access: Value) -> String {
    let (function, objects) =
        (access.function(), address::accessed_pointer(access).map(Value::underlying_objects));
    let Some(&[object]) = objects.as_deref() else { return "memory".to_owned() };
    match inputs::argument_index(object) {
        Some(index) => format!("argument {index}"),
        None if object.as_global().is_some() => format!("'{}'", ncpu_names::readable(&object.name_bytes())),
        None if object == Input::LocalMemory.of(function) => "local memory".to_owned(),
        None if object.as_parameter().is_some() => "a private array".to_owned(),
        None => "memory".to_owned(),
    }
}
