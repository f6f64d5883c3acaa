//! `cpus=A+B`: lowers a module once for each of several processors, and joins the results.
//!
//! The module itself is lowered for the *base*, the processor with the fewest extensions, and has the subhandlers.
//! Each other processor gets a copy, which adds only range entries and descriptors. Each descriptor leads to that of
//! the next better processor, and the runtime takes the last that suits.
//!
//! All versions share the module's variables, since a program may call a subhandler as well as use the runtime.

use ncpu_protocol::Options;
use rustc_hash::FxHashSet;

use crate::llvm::{Linkage, Module, OwnedModule, Value};
use crate::model::address_space;
use crate::model::context::{Context, Version};
use crate::model::error::{self, Error, ErrorKind, Result};
use crate::model::target::Target;
use crate::stages::state::RANDOM_SEQUENCES;

/// The options for each processor, from the base up. The checking modes use only the base.
pub fn options_for_each(module: Module, options: &Options) -> Result<Vec<Options>> {
    let mut ranked = Vec::new();
    for cpu in &options.cpus {
        let target = Target::new(module, Some(cpu), "")?;
        let rank = (target.isa.register_bits(), target.required_features.split_terminator(',').count());
        // Of two with the same extensions, the runtime could never choose one.
        if ranked.iter().all(|(_, features, _)| *features != target.required_features) {
            ranked.push((
                rank,
                target.required_features,
                Options { cpu: Some(cpu.clone()), ..options.clone() },
            ));
        }
    }
    ranked.sort_by_key(|&(rank, ..)| rank);
    let count = if options.checks() || options.sanitize_address { 1 } else { ranked.len() };
    Ok(ranked.into_iter().take(count).map(|(.., options)| options).collect())
}

/// Runs `lower` on a retargeted module, which is for the base, and on a copy for each of `better`.
pub fn lower_for_each(base: &Context, better: &[Options], lower: impl Fn(&Context) -> Result) -> Result {
    if better.is_empty() {
        return lower(base);
    }
    let module = base.module;
    let shared = share_variables(module);
    let copies = Vec::from_iter(better.iter().map(|_| OwnedModule::copy_of(module)));
    lower(base)?;
    for ((rank, options), copy) in (1..).zip(better).zip(copies) {
        let version = Version { rank, count: better.len() + 1 };
        lower_copy(&Context::for_version(copy.module(), options.clone(), version)?, &lower)?;
        if !copy.link_into(module) {
            return Err(Error::new(ErrorKind::Internal, "the code for two processors did not link").into());
        }
    }
    for global in module.globals() {
        let is_descriptor = global.name().starts_with(Version::DESCRIPTOR_PREFIX);
        if is_descriptor && global.is_declaration() {
            // `defer-refusals` has left the kernel out for that processor.
            global.replace_uses_with(global.ty().zero());
        } else if is_descriptor || global.name() == RANDOM_SEQUENCES || shared.contains(&global.name_bytes())
        {
            global.internalize();
        }
    }
    base.run_llvm("globaldce")
}

fn lower_copy(context: &Context, lower: impl Fn(&Context) -> Result) -> Result {
    let module = context.module;
    // Constructors and assembly are the base's.
    let drop_lists = || {
        module
            .globals()
            .filter(|list| list.linkage() == Linkage::LLVMAppendingLinkage)
            .for_each(Value::erase_global)
    };
    drop_lists();
    module.definitions().for_each(|function| context.target.stamp(function));
    lower(context)?;
    drop_lists();
    module.drop_assembly();
    module.definitions().for_each(|function| function.internalize());
    Ok(())
}

/// Gives the variables a linkage with which LLVM's linker merges their copies. Returns the names of those that
/// were internal.
fn share_variables(module: Module) -> FxHashSet<Vec<u8>> {
    let mut names = FxHashSet::default();
    // Processors differ in how they pass vectors, so each version needs a table of its own functions.
    let is_shared = |global: &Value| {
        global.is_internal() && !address_space::is_local(*global) && !holds_function(*global)
    };
    for (number, global) in module.globals().filter(is_shared).enumerate() {
        if global.name_bytes().is_empty() {
            global.set_name(&format!("ncpu.unnamed.{number}"));
        }
        global.set_linkage(Linkage::LLVMWeakODRLinkage);
        global.set_hidden();
        names.insert(global.name_bytes());
    }
    names
}

/// Such a variable can be neither shared nor copied.
pub fn refuse_changing_tables(context: &Context) -> Result {
    if context.version.count == 1 {
        return Ok(());
    }
    let module = context.module;
    let refuse = |global: Value| {
        let cause =
            format!("'{}' can change and holds a function's address, which `cpus` rules out", global.name());
        Error::new(ErrorKind::Unsupported, cause).also_at([global])
    };
    let is_table =
        |global: &Value| global.is_internal() && !global.is_constant_global() && holds_function(*global);
    error::all_of(module.globals().filter(is_table).map(refuse).collect())
}

fn holds_function(global: Value) -> bool {
    let (mut pending, mut seen) = (vec![global], FxHashSet::default());
    while let Some(constant) = pending.pop() {
        if constant.as_function().is_some() {
            return true;
        }
        pending.extend(constant.operands().filter(|&operand| seen.insert(operand)));
    }
    false
}
