//! `defer-refusals`: leaves out the kernels that cannot be lowered, so that the others can be used.
//!
//! A stage that fails leaves the module half rewritten. So we go back to a copy, remove the kernels that the
//! errors name, and start again. Each of them gets a warning, and a stub that keeps the cause for its launch.

use indexmap::IndexMap;
use ncpu_abi::REFUSAL_MAGIC;

use crate::emit::abort::{self, Subject};
use crate::emit::subhandler;
use crate::llvm::{Builder, Linkage, Module, OwnedModule};
use crate::model::context::Context;
use crate::model::error::{Error, Result};
use crate::model::kernel_function::{self, KERNEL_ATTRIBUTE};

struct Refused {
    name: Vec<u8>,
    linkage: Linkage,
    error: Error,
}

/// Runs `lower` on a retargeted module. With the option, it goes on without the kernels that it refuses.
pub fn defer(context: &Context, lower: impl Fn(&Context) -> Result) -> Result {
    if !context.options.defer_refusals {
        return lower(context);
    }
    let module = context.module;
    let mut refused = Vec::new();
    loop {
        let copy = OwnedModule::copy_of(module);
        let Err(errors) = lower(context) else { break };
        if errors.iter().any(|error| error.refused_kernels().next().is_none()) {
            return Err(errors);
        }
        module.clear();
        assert!(copy.link_into(module), "a module links into an empty one");
        let removed = remove_kernels(module, &errors);
        if removed.is_empty() {
            return Err(errors);
        }
        refused.extend(removed);
        context.run_llvm("globaldce")?;
    }
    if context.version.rank == 0 {
        add_stubs(module, &refused);
    }
    Ok(())
}

/// Makes them helpers, since another kernel may call one.
fn remove_kernels(module: Module, errors: &[Error]) -> Vec<Refused> {
    let mut first_errors = IndexMap::new();
    for error in errors {
        error.refused_kernels().for_each(|name| _ = first_errors.entry(name).or_insert(error));
    }
    let mut removed = Vec::new();
    for kernel in kernel_function::kernels(module) {
        let name = kernel.name_bytes();
        if let Some(&error) = first_errors.get(name.as_slice()) {
            removed.push(Refused { name, linkage: kernel.linkage(), error: error.clone() });
            kernel.function_attributes().remove_string(KERNEL_ATTRIBUTE);
            kernel.internalize();
        }
    }
    removed
}

fn add_stubs(module: Module, refused: &[Refused]) {
    let mut entries = Vec::new();
    for Refused { name, linkage, error } in refused {
        let subject = format!("kernel '{}' cannot be launched: ", ncpu_names::readable(name));
        module.emit_warning(&format!("ncpu: {}", error.describe(&subject)));

        let cause = module.add_string(error.describe("").as_bytes());
        let stub = subhandler::declare(module, name, *linkage);
        let builder = Builder::at_end(stub.append_block("entry"));
        abort::with_message(&builder, Subject::Kernel(name), None, "%s", &[cause]);
        builder.unreachable();
        subhandler::set_prefix(stub, REFUSAL_MAGIC, cause);
        entries.push((module.add_string(name), stub));
    }
    subhandler::list(module, &entries);
}
