//! Restores the local memory of OpenCL C that Clang compiled for a CPU's triple, which has no address spaces.
//!
//! Left as ordinary globals, a kernel's local variables would be shared by all running groups. Clang gives
//! them, and no other variable, an undefined initial value. A local parameter shows in the kernel's metadata.

use crate::llvm::{Function, Module, Value};
use crate::model::address_space::{self, LOCAL_SPACE, PRIVATE_SPACE};

/// Clang lists the address space of each parameter here, whatever the target.
const PARAMETER_SPACES: &str = "kernel_arg_addr_space";

pub fn restore_local_variables(module: Module) {
    let is_local = |variable: &Value| {
        variable.ty().address_space() == PRIVATE_SPACE
            && variable.is_internal()
            && !variable.is_constant_variable()
            && variable.initializer().is_some_and(Value::is_undefined)
    };
    let variables: Vec<Value> = module.variables().filter(is_local).collect();
    if variables.is_empty()
        || module.functions().all(|function| function.metadata_integers(PARAMETER_SPACES).is_none())
    {
        return;
    }
    for old in variables {
        let new = module.add_variable("", old.value_type(), LOCAL_SPACE);
        new.take_name(old);
        new.set_initializer(old.value_type().poison());
        new.set_alignment(old.alignment());
        new.internalize();
        old.replace_uses_with(new.const_pointer_cast(old.ty()));
        old.erase_variable();
    }
}

pub fn is_local_parameter(kernel: Function, index: usize) -> bool {
    let parameter = kernel.parameter(index);
    let is_listed = || {
        let spaces = kernel
            .metadata_integers(PARAMETER_SPACES)
            .filter(|spaces| spaces.len() == kernel.parameter_count());
        spaces.is_some_and(|spaces| spaces[index] == LOCAL_SPACE.into())
    };
    address_space::is_local(parameter) || (parameter.ty().address_space() == PRIVATE_SPACE && is_listed())
}
