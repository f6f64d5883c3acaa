//! Drops what the input says of one work-item's program, where it is false of code that runs many.
//!
//! Metadata and attributes let LLVM reorder or remove accesses. They were written for a function that runs
//! once, has its stack to itself and sees each barrier as a call. Only those that are known to survive
//! lowering are kept, so a kind that a later LLVM adds is dropped without our knowing it.

use crate::analysis::call_graph;
use crate::llvm::{Function, Value};

/// These speak of one value or one branch, wherever it is computed. `tbaa` is decided later, by
/// [`drop_type_based_aliasing`]. Among those left out:
///
/// - `alias.scope` and `noalias` hold for one call of a `restrict` helper, and not from one to the next;
/// - `invariant.load` and `invariant.group` do not hold of memory that the next work-item uses again;
/// - `llvm.access.group` calls a loop's accesses independent, which ours to the same storage are not;
/// - `nontemporal` would need a fence before another thread may read the value.
const KEPT_METADATA: [&str; 10] = [
    "range",
    "nonnull",
    "align",
    "noundef",
    "nofpclass",
    "fpmath",
    "prof",
    "unpredictable",
    "llvm.loop",
    "tbaa",
];

/// These hold of each part of a kernel if they hold of the whole. `noalias` does because a kernel that
/// synchronizes has lost it by now. `initializes` and `captures`, for example, do not.
const KEPT_PARAMETER_ATTRIBUTES: [&str; 10] = [
    "align",
    "noundef",
    "nonnull",
    "range",
    "nofpclass",
    "dereferenceable",
    "signext",
    "zeroext",
    "noalias",
    "readonly",
];

/// These are true of the whole kernel at most, and a region also uses memory of ours.
const DROPPED_FUNCTION_ATTRIBUTES: [&str; 5] = ["memory", "speculatable", "nosync", "noreturn", "willreturn"];

/// Calls that only inform the optimizer. They no longer hold, or are in the way, once work-items run together.
const HINTS: [&str; 7] = [
    "llvm.lifetime.start",
    "llvm.lifetime.end",
    "llvm.invariant.start",
    "llvm.invariant.end",
    "llvm.assume",
    "llvm.experimental.noalias.scope.decl",
    "llvm.prefetch",
];

/// For a kernel that is about to be cut into regions and run in loops.
pub fn keep_only_safe(function: Function) {
    DROPPED_FUNCTION_ATTRIBUTES.into_iter().for_each(|name| function.function_attributes().remove(name));
    for index in 0..function.parameter_count() {
        function.parameter_attributes(index).keep_only(&KEPT_PARAMETER_ATTRIBUTES);
    }
    remove_hints(function);
    function.keep_only_metadata(&KEPT_METADATA);
}

pub fn remove_hints(function: Function) {
    for hint in
        function.instructions().filter(|call| call.intrinsic().is_some_and(|name| HINTS.contains(&name)))
    {
        if hint.is_used() {
            hint.replace_uses_with(hint.ty().poison());
        }
        hint.erase();
    }
}

/// For a function during which other work-items may validly write memory. `restrict` would let LLVM keep
/// a value in a register meanwhile.
pub fn drop_restrict(function: Function) {
    (0..function.parameter_count()).for_each(|index| function.parameter_attributes(index).remove("noalias"));
    for instruction in function.instructions() {
        instruction.set_metadata("alias.scope", None);
        instruction.set_metadata("noalias", None);
    }
}

/// For an entry, and the helpers that LLVM may inline into it, where memory can change its type unseen:
/// at a barrier, which is no longer a call, or when the next work-item or group takes the same storage.
pub fn drop_type_based_aliasing(entry: Function) {
    let drop = |instruction: Value| ["tbaa", "tbaa.struct"].map(|kind| instruction.set_metadata(kind, None));
    for function in call_graph::bottom_up(&[entry]).order {
        function.instructions().for_each(|instruction| _ = drop(instruction));
    }
}
