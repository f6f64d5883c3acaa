//! Reads SPIR-V for OpenCL, versions 1.0 to 1.6, as `spir64` IR for the passes.
//!
//! 1. `binary` cuts the words into instructions, and `outline` sorts those by what they describe.
//! 2. `types`, `constants` and `symbols` make what is outside functions, each when it is first needed.
//! 3. `body` walks each function's blocks. `instructions` has the table that says what each instruction
//!    becomes, and `lines` gives it a place in the source.
//! 4. `kernels` describes the entry points.
//!
//! The input is not trusted. `ir` checks operands before LLVM sees them, `budget` keeps time and memory in
//! proportion to the input, and LLVM's verifier has the last word.

#![deny(unsafe_code)]

mod binary;
mod body;
mod budget;
mod constants;
mod instructions;
#[allow(unsafe_code)]
mod ir;
mod kernels;
mod lines;
mod outline;
mod parameters;
mod reader;
mod state;
mod symbols;
mod types;

use inkwell::context::Context;
use inkwell::module::Module;

use crate::budget::Budget;
use crate::outline::Outline;
use crate::reader::Reader;

type Result<T = ()> = std::result::Result<T, String>;

fn require(is_right: bool, fault: &str) -> Result {
    if is_right { Ok(()) } else { Err(fault.to_owned()) }
}

/// Gives a verified module that has not been optimized, or the reason why the input cannot be read.
///
/// An instruction that ncpu lacks becomes a call of `__spirv_NAME`, so that the passes refuse only the kernels
/// that reach it.
pub fn read<'c>(context: &'c Context, spirv: &[u8]) -> std::result::Result<Module<'c>, String> {
    translate(context, spirv).map_err(|cause| format!("cannot read the SPIR-V module: {cause}"))
}

fn translate<'c>(context: &'c Context, spirv: &[u8]) -> Result<Module<'c>> {
    let budget = Budget::for_input(spirv.len());
    let instructions = binary::parse(spirv)?;
    let outline = Outline::new(&instructions, &budget)?;
    let module = context.create_module("spirv");
    Reader::new(&outline, &ir::Ir::new(&module), &budget).run()?;
    module.verify().map_err(|faults| {
        let faults = faults.to_string_lossy();
        let first = Vec::from_iter(faults.lines().take(2).map(str::trim));
        format!("it is invalid: {:.300}", first.join(" "))
    })?;
    Ok(module)
}
