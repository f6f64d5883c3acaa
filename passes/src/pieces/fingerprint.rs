//! Sums up the code that some of a module's symbols stand for, and nothing else of it.

use inkwell::module::Module as LlvmModule;
use ncpu_protocol::Options;
use rustc_hash::FxHashSet;

use crate::llvm::{Linkage, Module};
use crate::model::context::Context;
use crate::model::error::Result;

/// The text of all that `exports` reach, without paths, positions, names of values or metadata.
pub fn essence(whole: &LlvmModule, exports: &[Vec<u8>]) -> Result<Vec<u8>> {
    let (module, exports) = (Module::of(whole), FxHashSet::from_iter(exports));
    let globals = module.functions().map(|function| *function).chain(module.globals());
    for global in globals.filter(|global| !global.is_declaration() && !exports.contains(&global.name_bytes()))
    {
        if global.linkage() == Linkage::LLVMAppendingLinkage {
            global.erase_global()
        } else {
            global.internalize()
        }
    }
    Context::new(module, Options::default())?.run_llvm("globaldce,strip")?;
    super::drop_positions(module);
    module.drop_metadata();
    whole.set_source_file_name("");
    Ok(whole.print_to_string().to_bytes().to_vec())
}
