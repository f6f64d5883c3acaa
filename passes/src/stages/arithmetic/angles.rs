//! Under fast math, gives the sine and the cosine of one angle the precise routines, which share their work once they are inlined.

use rustc_hash::FxHashSet;

use crate::llvm::{Function, Module, Value};
use crate::model::routine::{PAIRED, PREFIX, UNPAIRED};

pub fn pair(module: Module) {
    let find = |names: [&str; 2]| {
        let [sine, cosine] = names.map(|name| module.function(&format!("{PREFIX}{name}")));
        Some([sine?, cosine?])
    };
    let Some(paired) = find(PAIRED) else { return };
    UNPAIRED.into_iter().filter_map(find).for_each(|routines| replace(routines, paired));
    for routine in paired {
        if routine.is_used() { routine.internalize() } else { routine.erase_function() }
    }
}

fn replace<'ir>(routines: [Function<'ir>; 2], paired: [Function<'ir>; 2]) {
    // A constant is the same value in every function.
    let angle = |call: Value<'ir>| (call.function(), call.operand(0));
    let angles = routines.map(|routine| FxHashSet::from_iter(routine.calls().map(angle)));
    for (routine, paired) in routines.into_iter().zip(paired) {
        let is_shared = |&call: &Value<'ir>| angles.iter().all(|known| known.contains(&angle(call)));
        for call in Vec::from_iter(routine.calls().filter(is_shared)) {
            call.replace_operand(*routine, *paired);
        }
    }
}
