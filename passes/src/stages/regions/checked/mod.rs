//! The part of the checked modes that needs a kernel in one piece, with its local memory as parameters.

mod bounds;
mod memories;

use ncpu_protocol::Options;

use crate::llvm::Function;
use crate::model::kernel::{Checks, Kernel, Traversal};

pub fn guard_accesses(options: &Options, function: Function, kernel: &mut Kernel) {
    if options.check.is_some_and(|check| !check.watches_memory()) {
        bounds::check_local_accesses(function, kernel);
    }
    // The race detector follows one group after another.
    if options.checks_races() && kernel.traversal == Traversal::Rows {
        kernel.traversal = Traversal::Groups;
    }
}

/// `None` if the kernel needs no checker. Otherwise its local variables now come from the checker's table.
pub fn add_checker(options: &Options, function: Function, has_local_memory: bool) -> Option<Checks> {
    let guards_local_memory = has_local_memory && (options.checks() || options.sanitize_address);
    (options.checks_races() || guards_local_memory)
        .then(|| memories::take_from_table(function, options.checks_races()))
}
