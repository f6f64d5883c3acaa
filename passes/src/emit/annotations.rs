//! Drops the metadata and attributes that hold for one work-item's program, but not for code that runs many.
//!
//! They let LLVM reorder or remove accesses, and were written for a function that runs once, has its stack to
//! itself and sees each barrier as a call. Only the kinds known to stay true after lowering are kept, so any
//! kind that a later LLVM adds is dropped by default.

use crate::analysis::atomics::DEFERRED;
use crate::analysis::{call_graph, effects};
use crate::llvm::{Function, Module, Value};

/// The metadata that stays true, because it describes one value or one branch wherever that is computed.
/// `tbaa` may still be dropped later, by [`drop_type_based_aliasing`]. These are among the kinds left out:
///
/// - `alias.scope` and `noalias` hold within one call of a `restrict` helper, but not between calls;
/// - `invariant.load` and `invariant.group` are false for memory that the next work-item reuses;
/// - `llvm.access.group` declares a loop's iterations independent, but the spills that we add to it are not;
/// - `nontemporal` would need a fence before another thread may read the value.
const KEPT_METADATA: [&str; 10] = [
    "range",
    "nonnull",
    "noundef",
    "nofpclass",
    "fpmath",
    "prof",
    "unpredictable",
    "llvm.loop",
    "tbaa",
    DEFERRED,
];

/// The parameter attributes that hold for each region if they hold for the whole kernel. `noalias` qualifies
/// because canonicalization has already removed it from kernels that synchronize. `initializes` and
/// `captures`, for example, do not qualify.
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

/// Function attributes that may hold for the whole kernel but not for a region, which also accesses the
/// storage that we add.
const DROPPED_FUNCTION_ATTRIBUTES: [&str; 5] = ["memory", "speculatable", "nosync", "noreturn", "willreturn"];

/// Removes the annotations that would be false once `function` is split into regions and run in loops.
pub fn keep_only_safe(function: Function) {
    DROPPED_FUNCTION_ATTRIBUTES.into_iter().for_each(|name| function.function_attributes().remove(name));
    for index in 0..function.parameter_count() {
        function.parameter_attributes(index).keep_only(&KEPT_PARAMETER_ATTRIBUTES);
    }
    remove_hints(function);
    function.keep_only_metadata(&KEPT_METADATA);
}

/// Once work-items run together, each is either false or an obstacle to vectorizing.
pub fn remove_hints(function: Function) {
    for hint in function.instructions().filter(|&call| effects::is_hint(call)) {
        if hint.is_used() {
            hint.replace_uses_with(hint.ty().poison());
        }
        hint.erase();
    }
}

/// Removes `restrict` information from a function during which other work-items may validly write memory. It
/// would let LLVM keep a stale value in a register across such a write.
pub fn drop_restrict(function: Function) {
    (0..function.parameter_count()).for_each(|index| function.parameter_attributes(index).remove("noalias"));
    for instruction in function.instructions() {
        instruction.set_metadata("alias.scope", None);
        instruction.set_metadata("noalias", None);
    }
}

/// Removes TBAA metadata from an entry, and from the helpers that LLVM may inline into it. That is needed if
/// memory can change its type where LLVM sees no reason for it: at a barrier, which is no longer a call, or
/// when the next work-item or group reuses the same storage.
pub fn drop_type_based_aliasing(entry: Function) {
    let drop = |instruction: Value| ["tbaa", "tbaa.struct"].map(|kind| instruction.set_metadata(kind, None));
    for function in call_graph::bottom_up(&[entry]).order {
        function.instructions().for_each(|instruction| _ = drop(instruction));
    }
}

/// Kernels and device globals are kept alive by their linkage, so these lists are not needed. They would also make the
/// functions in them count as address-taken.
pub fn drop_lists_of_globals(module: Module) {
    let lists = ["llvm.used", "llvm.compiler.used", "llvm.global.annotations"];
    lists.into_iter().filter_map(|name| module.global(name)).for_each(Value::erase_global);
}
