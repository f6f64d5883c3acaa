//! Decides which kernels must stay in one piece.
//!
//! Each piece gets its own copy of the functions and variables that it reaches. So kernels stay together if
//! they reach something of which there must be only one. So do twins, whose code is then compiled once.

use indexmap::IndexMap;
use inkwell::module::Module as LlvmModule;
use inkwell::values::{GlobalValue, UnnamedAddress};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Group;
use crate::analysis::{call_graph, twins};
use crate::llvm::{Module, Value};
use crate::model::{address_space, kernel_function};
use crate::stages::retarget::isolate;

/// More data than this is not copied into several objects.
const MOST_COPIED_BYTES: u64 = 64 << 10;

/// The kernels of each piece, in the module's order. `common` is what every piece would hold besides.
pub fn groups(whole: &LlvmModule, common: &LlvmModule) -> Vec<Group> {
    let module = Module::of(whole);
    let kernels: Vec<Value> = kernel_function::kernels(module).into_iter().map(|kernel| *kernel).collect();
    let shared = match is_divisible(module) && can_be_copied(common) {
        true => shared_values(whole, &kernels),
        false => vec![kernels.clone()],
    };
    // Each kernel has the number of its group.
    let originals = twins::originals(&kernel_function::kernels(module));
    let mut numbers: FxHashMap<Value, usize> = kernels.iter().copied().zip(originals).collect();
    for values in shared {
        let joined: FxHashSet<usize> =
            reaching(values).iter().filter_map(|user| numbers.get(user).copied()).collect();
        if let Some(&least) = joined.iter().min().filter(|_| joined.len() > 1) {
            numbers.values_mut().filter(|number| joined.contains(number)).for_each(|number| *number = least);
        }
    }
    let mut groups = IndexMap::<usize, Group>::new();
    kernels.iter().for_each(|kernel| groups.entry(numbers[kernel]).or_default().push(kernel.name_bytes()));
    groups.into_values().collect()
}

/// The stages look at the whole module to find what a call through a pointer can reach, and to recognize
/// OpenCL C that was compiled for a CPU.
fn is_divisible(module: Module) -> bool {
    module.triple().starts_with("spir")
        && module.functions().all(|function| {
            !function.is_address_taken() && !function.instructions().any(call_graph::is_indirect_call)
        })
}

/// Only `device_global`s can, because the linker merges their weak symbols. Constructors and assembly cannot.
fn can_be_copied(common: &LlvmModule) -> bool {
    let module = Module::of(common);
    module.functions().len() == 0
        && module.globals().all(|global| isolate::device_global_name(global).is_some())
        && module.globals().map(|global| module.layout().size(global.value_type())).sum::<u64>()
            <= MOST_COPIED_BYTES
        && !module.has_assembly()
}

/// Sets of values whose users must all be in one piece.
fn shared_values<'ir>(whole: &'ir LlvmModule, kernels: &[Value<'ir>]) -> Vec<Vec<Value<'ir>>> {
    let module = Module::of(whole);
    let is_shared = |(global, same): &(Value, GlobalValue)| {
        !global.is_declaration()
            && !address_space::is_local(*global)
            && (!global.is_constant_global()
                // Kernels may compare its address.
                || same.get_unnamed_address() == UnnamedAddress::None
                || module.layout().size(global.value_type()) > MOST_COPIED_BYTES)
    };
    let variables = module.globals().zip(whole.get_globals()).filter(is_shared).map(|(global, _)| global);
    // The stage `state` gives the callers of these one counter, so that their sequences differ.
    let random =
        ["rand", "srand"].into_iter().filter_map(|name| module.function(name).map(|function| *function));
    // A kernel may call another.
    variables.chain(kernels.iter().copied()).map(|value| vec![value]).chain([random.collect()]).collect()
}

/// `values`, and the functions, variables and constants that use them, directly or not.
pub fn reaching(mut values: Vec<Value>) -> FxHashSet<Value> {
    let mut seen: FxHashSet<Value> = values.iter().copied().collect();
    while let Some(value) = values.pop() {
        let owners = value.users().map(|user| if user.is_instruction() { *user.function() } else { user });
        values.extend(owners.filter(|&owner| seen.insert(owner)));
    }
    seen
}
