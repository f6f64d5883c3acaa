//! Cuts a module into *pieces*, which can be lowered apart and in any order.
//!
//! A piece is a module with one kernel and all that it reaches. Kernels that share state are in one piece; see
//! `sharing`. The crate `ncpu-compile` caches a piece's object by its bytes, so those should not depend on the
//! rest of the module. Whatever does is removed or put in a fixed order. Where that falls short, the cost is
//! only a miss.

mod fingerprint;
mod interface;
mod link;
mod sharing;

use inkwell::context::Context as LlvmContext;
use inkwell::module::Module as LlvmModule;
use ncpu_protocol::Options;
use ncpu_protocol::steps::Piece;
use rustc_hash::FxHashSet;

pub use self::fingerprint::essence;
pub use self::interface::open;
pub use self::link::link;
use crate::llvm::{self, Module, OwnedModule, Value};
use crate::model::context::Context;
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::kernel_function;
use crate::stages::retarget::isolate;

/// Named metadata that tells of all sources of the module, and has no bearing on the code.
const PROVENANCE: [&str; 5] = ["llvm.ident", "llvm.commandline", "opencl.", "spirv.", "sycl"];

/// The names of the kernels of one piece.
type Group = Vec<Vec<u8>>;

pub fn split(whole: &LlvmModule, wanted: Option<&[Vec<u8>]>, optimizes: bool) -> Result<Vec<Piece>> {
    let module = Module::of(whole);
    if let Some(wanted) = wanted.map(FxHashSet::from_iter) {
        // Without its name, a kernel is an ordinary helper.
        for kernel in
            kernel_function::kernels(module).iter().filter(|kernel| !wanted.contains(&kernel.name_bytes()))
        {
            kernel.internalize();
            kernel.set_name("");
        }
    }
    if whole.get_global_metadata_size("llvm.dbg.cu") > 0 && !optimizes {
        // To copy each kernel's many helpers, with their types, takes longer than to compile them once.
        let kernels =
            Vec::from_iter(kernel_function::kernels(module).iter().map(|kernel| kernel.name_bytes()));
        let bitcode = whole.write_bitcode_to_memory().as_slice().to_vec();
        return Ok(Vec::from_iter((!kernels.is_empty()).then_some(Piece { kernels, bitcode })));
    }
    // With SYCL's headers these lists are many times the size of a kernel, and every piece would hold them. The
    // types that a piece uses stay, and a debugger finds the others in the host code.
    module.drop_debug_declarations();
    PROVENANCE.into_iter().for_each(|prefix| module.erase_named_metadata(prefix));
    let context = &Context::new(module, Options::default())?;
    isolate::run(context)?;
    drop_positions(module);
    drop_local_names(context)?;
    let groups = sharing::groups(whole, &select(context, whole, &[])?);
    let mut pieces = Vec::new();
    cut(context, whole, &groups, &mut pieces)?;
    Ok(pieces)
}

/// Halves the module again and again. A copy of all of it for each piece would take quadratic time.
fn cut(context: &Context, module: &LlvmModule, groups: &[Group], pieces: &mut Vec<Piece>) -> Result {
    let (first, second) = groups.split_at(groups.len() / 2);
    for half in [first, second].into_iter().filter(|half| !half.is_empty()) {
        let part = select(context, module, half)?;
        match half {
            [kernels] => pieces.push(Piece { kernels: kernels.clone(), bitcode: canonical_bitcode(&part)? }),
            _ => cut(context, &part, half, pieces)?,
        }
    }
    Ok(())
}

/// A copy of `module` with only these kernels. LLVM's linker takes the functions that they reach, in the order
/// in which it meets them, and all `device_global`s, which each kernel's descriptor must list.
fn select<'c>(context: &Context, module: &LlvmModule<'c>, groups: &[Group]) -> Result<LlvmModule<'c>> {
    let part = module.get_context().create_module("piece");
    let wanted: FxHashSet<&Vec<u8>> = groups.iter().flatten().collect();
    let copy = OwnedModule::copy_of(Module::of(module));
    let kernels = kernel_function::kernels(copy.module()).into_iter();
    kernels.filter(|kernel| !wanted.contains(&kernel.name_bytes())).for_each(|kernel| kernel.internalize());
    assert!(copy.link_into(Module::of(&part)), "a module links into an empty one");
    context.target.machine.run_passes(Module::of(&part), "strip-dead-debug-info").map_err(internal)?;
    Ok(part)
}

/// Clang notes the source's name in each kernel, and an offset into the source in some calls.
fn drop_positions(module: Module) {
    for function in module.functions() {
        function.function_attributes().remove_string("sycl-module-id");
        function.instructions().for_each(|instruction| instruction.set_metadata("srcloc", None));
    }
}

/// The names of types and values have numbers that count through the module. Those of functions and variables
/// stay, for messages and for profilers.
fn drop_local_names(context: &Context) -> Result {
    // The stage `builtins` knows a `device_global` that is not defined by the name of its type.
    if context.module.globals().any(|global| global.is_declaration() && global.value_type().is_struct()) {
        return Ok(());
    }
    let names = internal_names(context.module);
    context.run_llvm("strip-nondebug")?;
    names.iter().for_each(|(global, name)| global.set_name_bytes(name));
    Ok(())
}

fn internal_names(module: Module<'_>) -> Vec<(Value<'_>, Vec<u8>)> {
    let globals = module.functions().map(|function| *function).chain(module.globals());
    globals.filter(|global| global.is_internal()).map(|global| (global, global.name_bytes())).collect()
}

/// Has LLVM number names such as `.str.7` afresh.
fn renumber_names(module: Module) {
    let names = internal_names(module);
    names.iter().for_each(|(global, _)| global.set_name(""));
    for (global, name) in &names {
        let mut stem = name.as_slice();
        while let Some(dot) = stem.iter().rposition(|byte| !byte.is_ascii_digit())
            && stem[dot] == b'.'
        {
            stem = &stem[..dot];
        }
        global.set_name_bytes(if stem.is_empty() { b"unnamed" } else { stem });
    }
}

/// Bitcode also holds tables of its context, which the rest of the module has filled. LLVM's only way into a new
/// context that leaves those behind is to print and parse.
fn canonical_bitcode(piece: &LlvmModule) -> Result<Vec<u8>> {
    renumber_names(Module::of(piece));
    Module::of(piece).sort_globals();
    let context = LlvmContext::create();
    Ok(llvm::parse(&context, piece.print_to_string().to_bytes(), c"piece")
        .map_err(internal)?
        .write_bitcode_to_memory()
        .as_slice()
        .to_vec())
}

fn internal(cause: impl ToString) -> Error {
    Error::new(ErrorKind::Internal, cause.to_string())
}
