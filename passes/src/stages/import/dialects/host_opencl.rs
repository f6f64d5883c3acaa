//! Recovers the local address space in OpenCL C that Clang compiled for a CPU triple, which has no address
//! spaces.
//!
//! If left as ordinary globals, a kernel's `local` variables would be shared by all running groups. They can
//! be recognized because Clang gives them, and no other variable, an undefined initializer.

use crate::llvm::{Module, Value};
use crate::model::address_space::{LOCAL_SPACE, PARAMETER_SPACES, PRIVATE_SPACE};

pub fn restore_local_globals(module: Module) {
    let is_local = |global: &Value| {
        global.ty().address_space() == PRIVATE_SPACE
            && !global.is_constant_global()
            && global.initializer().is_some_and(Value::is_undefined)
    };
    let globals: Vec<Value> = module.globals().filter(is_local).collect();
    if globals.is_empty()
        || module.functions().all(|function| function.metadata_integers(PARAMETER_SPACES).is_none())
    {
        return;
    }
    for old in globals {
        let new = module.add_global("", old.value_type(), LOCAL_SPACE);
        new.take_name(old);
        new.set_initializer(old.value_type().poison());
        new.set_alignment(old.alignment());
        new.internalize();
        old.replace_uses_with(new.const_pointer_cast(old.ty()));
        old.erase_global();
    }
}

/// Whether a kernel's parameter lacks the address space that it has in the source. Clang has then used the C
/// calling convention, which passes some vectors as integers, as `double` or in memory.
pub fn has_c_convention(module: Module) -> bool {
    module.definitions().any(|function| {
        let spaces = function.metadata_integers(PARAMETER_SPACES).unwrap_or_default();
        function.parameters().zip(spaces).any(|(parameter, space)| {
            space != 0 && parameter.ty().is_pointer() && parameter.ty().address_space() == PRIVATE_SPACE
        })
    })
}
