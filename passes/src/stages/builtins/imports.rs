//! Checks the symbols that a module leaves undefined, which the linker will bind to host code.
//!
//! That works for a C function that takes numbers and pointers. But SPIR passes every struct in memory, where
//! the hosts pass small ones in registers, and its `long double` is a `double`. Such a call would link and
//! then give garbage, so it is refused.

use super::intrinsics;
use crate::llvm::{Builder, Function, Module, Type, Value};
use crate::model::context::Context;
use crate::model::error::{self, Error, ErrorKind, Result};
use crate::model::target::VectorIsa;
use crate::model::{address_space, kernel_function};
use crate::stages::import;

/// The largest struct that the hosts pass in registers whatever its members are.
const MAX_REGISTER_STRUCT: u64 = 16;
/// AArch64 also passes up to this many floating-point numbers of one type in registers.
const MAX_HOMOGENEOUS: u64 = 4;

pub fn run(context: &Context) -> Result {
    let module = context.module;
    let refuse = |import: Value, obstacle: String| {
        let cause = format!("'{}' is not defined in the device code, and {obstacle}", import.name());
        let user = std::iter::successors(Some(import), |value| value.users().next())
            .take(8)
            .find(|user| user.is_instruction());
        user.into_iter().fold(Error::new(ErrorKind::Unsupported, cause), Error::at).also_at([import])
    };
    let is_imported = |global: &Value| {
        global.remove_dead_constant_users();
        global.is_declaration() && global.is_used()
    };
    let functions = module.functions().filter(|function| is_imported(function));
    let mut errors: Vec<Error> = functions
        .filter_map(|function| Some(refuse(*function, obstacle_to_call(context, function)?)))
        .collect();
    let globals = module.globals().filter(is_imported);
    errors.extend(globals.filter_map(|global| Some(refuse(global, obstacle_to_sharing(global)?.into()))));
    error::all_of(errors)?;
    spare_signgam(module);
    Ok(())
}

fn obstacle_to_sharing(global: Value) -> Option<&'static str> {
    if import::is_dynamic_shared_memory(global) {
        Some(
            "dynamic shared memory cannot reach a constant, a variadic function or one whose address is taken",
        )
    } else if address_space::is_local(global) {
        Some("local memory cannot come from the linker")
    } else {
        let is_device_global = global.value_type().struct_name().contains("::experimental::device_global");
        is_device_global.then_some("the host's object of that name is not the one that kernels use")
    }
}

fn obstacle_to_call<'ir>(context: &Context<'ir>, function: Function<'ir>) -> Option<String> {
    let (name, signature) = (function.name(), function.value_type());
    if name.starts_with("llvm.") {
        return (!intrinsics::is_available(function, &context.target))
            .then(|| "is no intrinsic of this CPU".into());
    }
    if name.contains("__esimd_") {
        return Some("belongs to ESIMD, which only Intel's GPUs run".into());
    }
    // Clang mangles address spaces like this only for a CPU triple, for which it also passes vectors
    // differently.
    if ["CLglobal", "CLlocal", "CLconstant", "CLprivate", "CLgeneric"]
        .iter()
        .any(|space| name.contains(space))
    {
        return Some(
            "as a built-in it is known only in OpenCL C that was compiled with --target=spir64".into(),
        );
    }
    if is_sycl_function(function) {
        return Some(
            "its host version has no work-item; mark its definition SYCL_EXTERNAL, and link its device code"
                .into(),
        );
    }
    let mut values = signature.parameters().into_iter().chain([signature.return_type()]);
    if takes_long_double(function) && values.clone().all(|ty| ty.is_scalar()) {
        return Some("the host's takes a `long double`, which device code lacks".into());
    }
    let in_memory = |owner: Value<'ir>, count: usize| {
        (0..count).find_map(|index| {
            let attributes = owner.parameter_attributes(index);
            let argument = attributes.type_of("byval").filter(|&ty| !is_passed_in_memory(context, ty));
            argument.or(attributes.type_of("sret").filter(|&ty| !is_returned_in_memory(context, ty)))
        })
    };
    let ty = values
        .find(|&ty| !is_passed_alike(context, ty))
        .or_else(|| in_memory(*function, function.parameter_count()))
        .or_else(|| function.calls().find_map(|call| in_memory(call, call.arguments().len())))?;
    let kind = if ty.is_vector() { "vector" } else { "struct" };
    let bytes = context.module.layout().size(ty);
    Some(format!(
        "the host passes its {kind} of {bytes} bytes in another way; link its device code, or pass a pointer"
    ))
}

/// Whether SYCL kernels expect device code for this function. One of C may be meant for the host's C library, and so
/// may `operator delete` and those that end the process.
fn is_sycl_function(function: Function) -> bool {
    let is_sycl =
        |kernel: &Function| kernel.name().starts_with("_ZTS") || kernel.name().contains("__sycl_kernel_");
    function.name().starts_with("_Z")
        && !function.has_library_name()
        && !function.function_attributes().has("noreturn")
        && kernel_function::kernels(function.module()).iter().any(is_sycl)
}

/// Whether this has the name of a `<math.h>` function that takes or returns a `long double`.
fn takes_long_double(function: Function) -> bool {
    let (name, double) = (function.name(), function.module().double());
    let signature = function.value_type();
    let has_double = signature.return_type() == double || signature.parameters().contains(&double);
    let is_known =
        |stem| function.has_library_name() || ["lrint", "llrint", "lround", "llround"].contains(&stem);
    let is_long_form = name.strip_suffix('l').is_some_and(is_known);
    has_double && (is_long_form || name.starts_with("nexttoward"))
}

/// Whether the host's C ABI passes a value of this type in the same registers as LLVM would.
fn is_passed_alike(context: &Context, ty: Type) -> bool {
    let layout = context.module.layout();
    if ty.is_vector() {
        return (64..=context.target.isa.register_bits().into()).contains(&(8 * layout.size(ty)));
    }
    if !ty.is_struct() && !ty.is_array() {
        return true;
    }
    if layout.size(ty) > MAX_REGISTER_STRUCT {
        return context.target.isa == VectorIsa::Neon && is_homogeneous(context, ty);
    }
    match (ty.members().as_slice(), context.target.isa) {
        (&[only], _) => is_passed_alike(context, only),
        (&[first, second], VectorIsa::Neon) => {
            first == second && (first.is_float() || layout.size(first) == 8)
        }
        // On x86-64, each member must fall in its own eight-byte half, which is passed in one register.
        (&[first, second], _) => {
            ![first, second].iter().any(|member| member.is_struct() || member.is_array())
                && layout.size(first).max(layout.alignment(second).into()) == 8
        }
        _ => false,
    }
}

/// Whether the host passes a struct as `byval` does, by copying it among the stack arguments. AArch64 never
/// does: it passes a pointer to a copy.
fn is_passed_in_memory(context: &Context, ty: Type) -> bool {
    context.target.isa != VectorIsa::Neon && is_returned_in_memory(context, ty)
}

fn is_returned_in_memory(context: &Context, ty: Type) -> bool {
    let is_large = context.module.layout().size(ty) > MAX_REGISTER_STRUCT;
    match context.target.isa {
        VectorIsa::Neon => is_large && !is_homogeneous(context, ty),
        _ => is_large || is_misaligned(context, ty, 0),
    }
}

/// Whether a value at this offset in a struct has a misaligned member. x86-64 passes such a struct in memory.
fn is_misaligned(context: &Context, ty: Type, offset: u64) -> bool {
    let layout = context.module.layout();
    if !ty.is_struct() && !ty.is_array() {
        return !offset.is_multiple_of(layout.alignment(ty).into());
    }
    (0..).zip(ty.members()).any(|(index, member)| {
        let within = if ty.is_struct() {
            layout.field_offset(ty, index)
        } else {
            u64::from(index) * layout.size(member)
        };
        is_misaligned(context, member, offset + within)
    })
}

fn is_homogeneous(context: &Context, ty: Type) -> bool {
    let layout = context.module.layout();
    fn leaves(ty: Type) -> Vec<Type> {
        if ty.is_struct() || ty.is_array() {
            ty.members().into_iter().flat_map(leaves).collect()
        } else {
            vec![ty]
        }
    }
    layout.size(ty) <= MAX_HOMOGENEOUS * 16 && {
        let leaves = leaves(ty);
        leaves.len() as u64 <= MAX_HOMOGENEOUS
            && leaves.iter().all(|&leaf| leaf == leaves[0] && (leaf.is_float() || leaf.is_vector()))
    }
}

/// Redirects `lgamma` to `lgamma_r`, because `lgamma` would write the sign of its result to the host's global
/// `signgam`.
fn spare_signgam(module: Module) {
    let names = ["lgammaf32", "lgammaf64", "lgammaf32x"];
    for function in names
        .into_iter()
        .filter_map(|name| module.function(name))
        .filter(|function| function.is_declaration())
    {
        let reentrant = format!("{}_r", function.name());
        let builder = Builder::at_end(function.append_block("entry"));
        let arguments: Vec<Value> = function.parameters().chain([builder.alloca(module.int(32))]).collect();
        let call = builder.call_named(&reentrant, function.value_type().return_type(), &arguments);
        call.function_attributes().add("nosync");
        builder.ret(call);
        // If the wrapper were inlined, its write to memory would show, and LLVM could no longer move it as a
        // pure call.
        function.function_attributes().add("noinline");
        function.internalize();
        function.give_up_name();
    }
}
