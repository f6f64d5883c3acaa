//! Joins the modules of a program.

use inkwell::context::Context as LlvmContext;
use inkwell::module::Module as LlvmModule;

use crate::llvm::{Linkage, Module};
use crate::model::error::{Error, ErrorKind, Result};

pub fn link<'c>(context: &'c LlvmContext, parts: Vec<LlvmModule<'c>>) -> Result<LlvmModule<'c>> {
    let whole = context.create_module("linked");
    for part in parts {
        // Producers differ in how they spell these, which would draw a warning.
        whole.set_triple(&part.get_triple());
        whole.set_data_layout(&part.get_data_layout());
        // LLVM's linker drops such a definition unless an earlier module uses it.
        let definitions =
            Module::of(&part).definitions().map(|function| *function).chain(Module::of(&part).globals());
        let droppable = definitions.filter(|global| global.linkage() == Linkage::LLVMLinkOnceODRLinkage);
        droppable.for_each(|global| global.set_linkage(Linkage::LLVMWeakODRLinkage));
        whole
            .link_in_module(part)
            .map_err(|cause| Error::new(ErrorKind::Invalid, cause.to_string_lossy()))?;
    }
    Ok(whole)
}
