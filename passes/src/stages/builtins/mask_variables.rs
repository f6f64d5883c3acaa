//! Replaces SPIR-V's sub-group mask variables, such as `__spirv_BuiltInSubgroupEqMask`, with calls.
//!
//! Each instruction that uses one gets a private copy, which is filled by calling the built-in function of
//! the same name. If any use of the variable remains, `ids` refuses it.

use crate::llvm::{Builder, Module};

pub fn replace_with_calls(module: Module) {
    let mask_type = module.int(32).vector(4);
    for relation in ["Eq", "Ge", "Gt", "Le", "Lt"] {
        let name = format!("__spirv_BuiltInSubgroup{relation}Mask");
        let Some(global) = module.global(&name) else { continue };
        global.remove_dead_constant_users();
        global.expand_constant_users();
        for user in global.users().filter(|user| user.is_instruction()) {
            let builder = Builder::at_start(user.function());
            let copy = builder.alloca(mask_type);
            builder.store(builder.call_named(&format!("_Z{}{name}v", name.len()), mask_type, &[]), copy);
            user.replace_operand(global, builder.pointer_cast(copy, global.ty()));
        }
    }
}
