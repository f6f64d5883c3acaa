//! Replaces calls to built-in functions with their implementations. Those that need a work-item's context become
//! *primitives*, the `ncpu.*` calls that later stages lower.
//!
//! `opt -load-pass-plugin libncpu.so -passes=ncpu-builtins`
//!
//! 1. `import::decode` reads the name of each declaration in use, once, and gives a dialect-free `Builtin`.
//!    Then `opaque_types` makes pointers of images and the like, and `handles` has kernels take those by value.
//! 2. `lower` replaces each call with straight-line code: instructions, intrinsics, `ncpu.*`
//!    primitives, and calls to the routines of `library` and to a few of glibc's math functions.
//! 3. `library` links the routines that were called.
//! 4. `ids` rewrites the queries of ids and sizes.
//! 5. `imports` checks what is left for the linker.
//! 6. `subnormals` and `division` give arithmetic the behavior that OpenCL and SYCL specify.

mod division;
mod handles;
pub mod ids;
mod imports;
mod intrinsics;
mod library;
mod lower;
mod one_group;
mod opaque_types;
mod subnormals;

use self::library::Library;
use crate::llvm::{Function, Module, Value};
use crate::model::context::Context;
use crate::model::error::{Error, ErrorKind, Result, all_of};
use crate::model::{kernel_function, mangling};
use crate::stages::import;
use crate::stages::import::builtin::{Decoded, Decoding, Refusal};

pub fn run(context: &Context) -> Result {
    let module = context.module;
    all_of(
        [replace_calls(context), ids::run(module, context.options.uneven_groups)]
            .into_iter()
            .filter_map(Result::err)
            .flatten()
            .collect(),
    )?;
    imports::run(context)?;
    one_group::mark_kernels(module);
    subnormals::run(context);
    for function in module.definitions() {
        context.target.stamp(function);
        division::guard_all(function);
    }
    Ok(())
}

/// The functions and variables that a module declares, and that are no built-ins of OpenCL C or SPIR-V.
pub fn foreign_declarations(module: Module<'_>) -> Vec<Value<'_>> {
    let library = Library::new(module);
    let is_builtin = |global: &Value| {
        let name = global.name();
        let decoding = global.as_function().map(|function| decode(&name, function, &library));
        let is_reserved = ["_Z", "__"].iter().any(|start| name.starts_with(start)) || name == "printf";
        name.starts_with("llvm.")
            || name.starts_with("__spirv_")
            || import::query(&name, None).is_some()
            || (is_reserved && decoding.is_some_and(|decoding| !matches!(decoding, Ok(None))))
    };
    let globals = module.functions().map(|function| *function).chain(module.globals());
    globals.filter(|global| global.is_declaration() && !is_builtin(global)).collect()
}

fn replace_calls(context: &Context) -> Result {
    let module = context.module;
    let library = Library::new(module);
    let mut errors = Vec::new();
    let mut builtins = Vec::new();
    for declaration in module.functions().filter(|function| function.is_declaration() && function.is_used()) {
        let name = declaration.name();
        if import::query(&name, None).is_some() {
            continue;
        }
        log::trace!("decoding {name}");
        match decode(&name, declaration, &library).and_then(|found| check_uses(found, declaration)) {
            Ok(Some(decoded)) => builtins.push((declaration, name, decoded)),
            Ok(None) => {}
            Err(refusal) => {
                let place = declaration.users().find(|user| user.is_instruction()).unwrap_or(*declaration);
                errors.push(error_for(refusal, &name, declaration).at(place).also_at([*declaration]));
            }
        }
    }
    let kernels = kernel_function::kernels(module);
    let handles = Vec::from_iter(kernels.iter().map(|&kernel| handles::of_parameters(kernel)));
    // An error holds no handle, so it does not matter that a function may be replaced.
    let retyped = opaque_types::replace_with_pointers(module);
    let current = |function| retyped.get(&function).copied().unwrap_or(function);
    kernels.into_iter().zip(&handles).for_each(|(kernel, own)| handles::take_by_value(current(kernel), own));
    builtins.iter_mut().for_each(|(declaration, ..)| *declaration = current(*declaration));
    // Free the declarations' names first, since a lowering may call the host's function of the same name,
    // such as `__muldc3`.
    for (declaration, ..) in &builtins {
        declaration.set_name("");
    }
    for (declaration, name, decoded) in &builtins {
        let failure =
            |call| lower::call(call, decoded, &library, context).err().map(|refusal| (call, refusal));
        let failures: Vec<_> = declaration.calls().filter_map(failure).collect();
        match failures.first() {
            Some(&(call, refusal)) => {
                let alike = failures.iter().filter(|(_, other)| *other == refusal).map(|&(call, _)| call);
                errors.push(error_for(refusal, name, *declaration).at(call).also_at(alike));
            }
            None => declaration.erase_function(),
        }
    }
    all_of(errors)?;
    library.link(&context.target)
}

fn decode(name: &str, declaration: Function, library: &Library) -> Decoding {
    import::decode(name, declaration, &|name| lower::is_math(name) || library.has(name))
}

fn check_uses(decoded: Option<Decoded>, declaration: Function) -> Decoding {
    if decoded.is_none() {
        Ok(None)
    } else if declaration.is_address_taken() {
        Err(Refusal::Unsupported("a pointer to a built-in"))
    } else if declaration.calls().any(|call| call.called_type() != declaration.value_type()) {
        Err(Refusal::WrongSignature)
    } else {
        Ok(decoded)
    }
}

fn error_for(refusal: Refusal, name: &str, declaration: Function) -> Error {
    let shown = mangling::identifier(name).map_or(format!("'{name}'"), |short| format!("'{short}' ({name})"));
    match refusal {
        Refusal::Unknown => Error::new(ErrorKind::Unsupported, format!("the unknown built-in {shown}")),
        Refusal::WrongSignature => {
            let mut cause =
                format!("the built-in {shown} has no overload of type {}", declaration.value_type());
            if import::has_c_convention(declaration.module()) {
                cause += "; compile OpenCL C with --target=spir64";
            }
            Error::new(ErrorKind::Invalid, cause)
        }
        Refusal::Unsupported(feature) => Error::new(ErrorKind::Unsupported, format!("{feature}: {shown}")),
        Refusal::NeedsConstant(argument) => {
            Error::new(ErrorKind::Invalid, format!("the {argument} of {shown} must be a valid constant"))
        }
    }
}
