//! What Clang makes of CUDA and HIP for the target `spirv64`, besides the intrinsics of [`clang`](super::clang).
//!
//! *Dynamic shared memory* is local memory whose size the launch gives. The source declares it as any number of
//! `extern __shared__` arrays without a length, which all start at the same address. Each kernel that reaches one gets
//! a last parameter in local memory, and passes that on to its helpers.

use indexmap::IndexSet;
use ncpu_abi::SCRATCH_ALIGN;
use rustc_hash::FxHashMap;

use crate::emit::trailing;
use crate::llvm::{Builder, Function, Module, Opcode, Value};
use crate::model::address_space::{GENERIC_SPACE, GLOBAL_SPACE};
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::{address_space, kernel_function};

/// HIP hides every symbol, so a call to the host's C library would not link.
pub fn reveal_symbols(module: Module) {
    let globals = module.functions().map(|function| *function).chain(module.globals());
    globals.filter(|global| global.is_declaration()).for_each(Value::set_default_visibility);
    kernel_function::kernels(module).iter().for_each(|kernel| kernel.set_default_visibility());
}

/// A kernel takes global pointers, where its source has generic ones. Clang converts each by storing one type and
/// loading the other, which LLVM turns into casts to an integer and back. That would hide from every analysis which
/// argument an access belongs to.
pub fn cast_pointer_parameters(kernel: Function) {
    let is_in = |value: Value, space| value.ty().is_pointer() && value.ty().address_space() == space;
    for parameter in kernel.parameters().filter(|&parameter| is_in(parameter, GLOBAL_SPACE)) {
        let mut copies = Vec::new();
        for user in parameter.users() {
            if user.is(Opcode::LLVMPtrToInt) && user.ty() == kernel.module().int(64) {
                copies.extend(user.users().filter(|cast| cast.is(Opcode::LLVMIntToPtr)));
            } else if user.is(Opcode::LLVMStore)
                && user.operand(0) == parameter
                && !user.is_atomic_or_volatile()
            {
                let reads_it = |load: &Value| {
                    load.is(Opcode::LLVMLoad)
                        && load.operand(0) == user.operand(1)
                        && !load.is_atomic_or_volatile()
                };
                copies.extend(user.next().filter(reads_it));
            }
        }
        for copy in
            IndexSet::<Value>::from_iter(copies).into_iter().filter(|&copy| is_in(copy, GENERIC_SPACE))
        {
            copy.replace_and_erase(Builder::before(copy).pointer_cast(parameter, copy.ty()));
        }
    }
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
