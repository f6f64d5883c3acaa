//! Lowers the functions of `<complex.h>`, and the helpers such as `__muldc3` that a compiler calls for
//! complex products and quotients.
//!
//! SPIR passes a complex number in memory, but the hosts pass its parts in registers, so a call that was left
//! to the linker would get wrong arguments. All are computed with the `double` forms, whose calling
//! convention is the same on every supported host.

use super::function;
use super::site::{Lowered, Operand, Site, require};
use crate::llvm::{Opcode, Value};
use crate::stages::import::builtin::Refusal;

pub fn lower<'ir>(site: &mut Site<'_, 'ir>, name: &str, is_float: bool) -> Lowered<'ir> {
    let double = site.module.double();
    let part_type = if is_float { site.module.float() } else { double };
    let destination = if site.result.is_void() { Some(site.take_first()?.value) } else { None };
    let builder = &site.builder;
    let part_address = |pair: Value<'ir>, index| builder.index(part_type, pair, &[site.module.i32(index)]);
    let widen = |part| if is_float { builder.cast(Opcode::LLVMFPExt, part, double) } else { part };
    let narrow = |part| if is_float { builder.cast(Opcode::LLVMFPTrunc, part, part_type) } else { part };

    let mut parts = Vec::new();
    for operand in &site.operands {
        if operand.ty().is_pointer() {
            parts.extend(
                [0, 1].map(|index| widen(builder.load(part_type, part_address(operand.value, index)))),
            );
        } else {
            require(operand.ty() == part_type)?;
            parts.push(widen(operand.value));
        }
    }
    let is_helper = name.starts_with("__");
    require(parts.len() == if is_helper || name == "cpow" { 4 } else { 2 })?;
    // Call the `f64` alias, which only glibc defines, since a link with `icpx` binds the plain name to another library.
    let symbol = if is_helper { name.to_owned() } else { format!("{name}f64") };
    let real =
        |name, parts: [Value<'ir>; 2]| function::apply(site, name, &parts.map(narrow).map(Operand::signed));
    match (destination, ["cabs", "carg", "creal", "cimag"].contains(&name)) {
        // Unlike the complex functions, these have vector forms.
        (None, true) if name == "cabs" => real("hypot", [parts[0], parts[1]]),
        (None, true) if name == "carg" => real("atan2", [parts[1], parts[0]]),
        (None, true) => Ok(narrow(builder.call_named(&symbol, double, &parts))),
        (Some(destination), false) => {
            let pair = builder.call_named(&symbol, site.module.struct_of(&[double; 2], false), &parts);
            let store =
                |index| builder.store(narrow(builder.member(pair, index)), part_address(destination, index));
            store(0);
            Ok(store(1))
        }
        _ => Err(Refusal::WrongSignature),
    }
}
