//! Cuts a module into *pieces*, which can be lowered apart and in any order.
//!
//! A piece is a module with one kernel and all that it reaches. Kernels that share state are in one piece; see
//! `sharing`. The crate `ncpu-compile` caches a piece's object by its bytes, so those should not depend on the
//! rest of the module. Whatever does is removed or put in a fixed order. Where that falls short, the cost is
//! only a miss.

mod interface;
mod sharing;
pub mod worker;

use std::borrow::Borrow;

use inkwell::context::Context as LlvmContext;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module as LlvmModule;
use ncpu_protocol::Options;
use rustc_hash::FxHashSet;

use crate::llvm::{Module, OwnedModule, Value};
use crate::model::context::Context;
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::kernel_function;
use crate::stages::retarget::isolate;

/// Named metadata that tells of all sources of the module, and has no bearing on the code.
const PROVENANCE: [&str; 5] = ["!llvm.ident ", "!llvm.commandline ", "!opencl.", "!spirv.", "!sycl"];

/// The fields in which debug information lists all that a source's headers declare.
const DECLARATION_LISTS: [&str; 3] = ["enums: !", "retainedTypes: !", "imports: !"];

/// The names of the kernels of one piece.
type Group = Vec<Vec<u8>>;

struct Piece {
    kernels: Group,
    bitcode: Vec<u8>,
}

fn split<'c>(llvm: &'c LlvmContext, module: LlvmModule<'c>, options: &Options) -> Result<Vec<Piece>> {
    let has_debug_information = module.get_global_metadata_size("llvm.dbg.cu") > 0;
    if has_debug_information && !options.optimizes() {
        // To copy each kernel's many helpers, with their types, takes longer than to compile them once.
        let kernels = Vec::from_iter(
            kernel_function::kernels(Module::of(&module)).iter().map(|kernel| kernel.name_bytes()),
        );
        let bitcode = module.write_bitcode_to_memory().as_slice().to_vec();
        return Ok(Vec::from_iter((!kernels.is_empty()).then_some(Piece { kernels, bitcode })));
    }
    let whole = &if has_debug_information { without_unused_declarations(llvm, &module)? } else { module };
    let context = &Context::new(Module::of(whole), Options::default())?;
    isolate::run(context)?;
    drop_positions(context.module);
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

/// With SYCL's headers those lists are many times the size of a kernel, and every piece would hold them. The
/// types that a piece uses stay, and a debugger finds the others in the host code.
fn without_unused_declarations<'c>(llvm: &'c LlvmContext, module: &LlvmModule) -> Result<LlvmModule<'c>> {
    let shorten = |line: &str| {
        let is_unit = line.split_once(" = ")?.1.starts_with("distinct !DICompileUnit(");
        // The compiler's name and options, which are free text, come before this field.
        let (start, fields) = line.strip_suffix(')').filter(|_| is_unit)?.rsplit_once(", emissionKind: ")?;
        let kept =
            fields.split(", ").filter(|field| !DECLARATION_LISTS.iter().any(|list| field.starts_with(list)));
        Some(format!("{start}, emissionKind: {})", Vec::from_iter(kept).join(", ")))
    };
    let text = module.to_string();
    parse_lines(
        llvm,
        &Vec::from_iter(text.lines().map(|line| shorten(line).unwrap_or_else(|| line.to_owned()))),
    )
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

/// Goes by way of text into a new context, because bitcode also holds tables of its context. The text has one
/// line for each variable and each named metadata, and LLVM's C API can neither move the one nor erase the other.
fn canonical_bitcode(piece: &LlvmModule) -> Result<Vec<u8>> {
    renumber_names(Module::of(piece));
    let text = piece.to_string();
    let mut lines: Vec<&str> =
        text.lines().filter(|line| !PROVENANCE.iter().any(|start| line.starts_with(start))).collect();
    for variables in lines.chunk_by_mut(|one, next| one.starts_with('@') && next.starts_with('@')) {
        variables.sort_unstable();
    }
    Ok(parse_lines(&LlvmContext::create(), &lines)?.write_bitcode_to_memory().as_slice().to_vec())
}

fn parse_lines<'c>(llvm: &'c LlvmContext, lines: &[impl Borrow<str>]) -> Result<LlvmModule<'c>> {
    let text = MemoryBuffer::create_from_memory_range_copy(lines.join("\n").as_bytes(), "piece");
    Ok(llvm.create_module_from_ir(text).map_err(internal)?)
}

fn internal(cause: impl ToString) -> Error {
    Error::new(ErrorKind::Internal, cause.to_string())
}
