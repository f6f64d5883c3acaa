//! Tells the user, through LLVM's optimization remarks, what became of a region.

use crate::llvm::{Function, Value};
use crate::model::kernel::Kernel;
use crate::model::version::Role;

/// The instruction itself, or failing a line of the user's, the region's first that has one.
pub fn located<'ir>(function: Function<'ir>, instruction: Option<Value<'ir>>) -> Value<'ir> {
    let mut candidates = instruction.into_iter().chain(function.instructions());
    candidates.find(|candidate| candidate.users_location().is_some()).unwrap_or(function.entry().terminator())
}

pub fn subject(kernel: &Kernel) -> String {
    let processor = kernel.processor.as_ref().map(|name| format!(" for {name}"));
    format!("kernel '{}'{}", ncpu_names::readable(&kernel.name), processor.unwrap_or_default())
}

/// Remarks tell only of a kernel's main version.
pub fn are_wanted(kernel: &Kernel, function: Function) -> bool {
    function.module().remarks_enabled() && kernel.version.role == Role::Main
}

pub fn stays_scalar(kernel: &Kernel, function: Function, at: Option<Value>, reason: &str) {
    if are_wanted(kernel, function) {
        located(function, at).remark(true, c"Scalar", &format!("{} stays scalar: {reason}", subject(kernel)));
    }
}
