//! What Clang makes of CUDA and HIP for the target `spirv64`, besides the intrinsics of [`clang`](super::clang).
//!
//! *Dynamic shared memory* is local memory whose size the launch gives. The source declares it as any number of
//! `extern __shared__` arrays without a length, which all start at the same address. Each kernel that reaches one gets
//! a last parameter in local memory, and passes that on to its helpers.

use indexmap::IndexSet;
use ncpu_abi::SCRATCH_ALIGN;
use rustc_hash::FxHashMap;

use crate::emit::trailing;
use crate::llvm::{Function, Module, Value};
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::{address_space, kernel_function};

/// HIP hides every symbol, so a call to the host's C library would not link.
pub fn reveal_symbols(module: Module) {
    let globals = module.functions().map(|function| *function).chain(module.globals());
    globals.filter(|global| global.is_declaration()).for_each(Value::set_default_visibility);
    kernel_function::kernels(module).iter().for_each(|kernel| kernel.set_default_visibility());
}

pub fn is_dynamic_shared_memory(global: Value) -> bool {
    let ty = global.value_type();
    global.is_declaration() && address_space::is_local(global) && ty.is_array() && ty.array_length() == 0
}

/// A function whose signature cannot change keeps the array, and is refused later if a kernel reaches it.
pub fn pass_dynamic_shared_memory(module: Module) -> Result {
    let arrays = Vec::from_iter(module.globals().filter(|&global| is_dynamic_shared_memory(global)));
    let Some(&first) = arrays.first() else { return Ok(()) };
    let mut uses = Vec::new();
    for &array in &arrays {
        array.remove_dead_constant_users();
        array.expand_constant_users();
        uses.extend(array.users().filter(|user| user.is_instruction()).map(|user| (user, array)));
    }
    if let Some(&(user, _)) = uses.iter().find(|(_, array)| u64::from(array.alignment()) > SCRATCH_ALIGN) {
        let cause = format!("dynamic shared memory that is aligned to more than {SCRATCH_ALIGN} bytes");
        return Err(Error::new(ErrorKind::Limit, cause).at(user).into());
    }

    let takers = with_callers(uses.iter().map(|(user, _)| user.function()));
    let calls = Vec::from_iter(takers.iter().flat_map(|taker| taker.calls()));
    let extend = |old| {
        let new = trailing::add_parameter(old, first.ty(), "dynamic_shared_memory");
        (new, new.parameter(new.parameter_count() - 1))
    };
    let parameters = FxHashMap::from_iter(takers.into_iter().map(extend));
    for (user, array) in uses {
        parameters.get(&user.function()).inspect(|&&parameter| user.replace_operand(array, parameter));
    }
    for call in calls {
        trailing::add_argument(call, parameters.get(&call.function()).copied().unwrap_or(first));
    }
    Ok(())
}

/// Those of the functions, and of their transitive callers, that can take a further parameter.
fn with_callers<'ir>(functions: impl Iterator<Item = Function<'ir>>) -> IndexSet<Function<'ir>> {
    let can_change =
        |function: &Function| !function.is_address_taken() && !function.value_type().is_variadic();
    let mut found = IndexSet::from_iter(functions.filter(can_change));
    let mut next = 0;
    while let Some(&function) = found.get_index(next) {
        found.extend(function.calls().map(Value::function).filter(can_change));
        next += 1;
    }
    found
}
