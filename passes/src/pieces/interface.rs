//! Describes a linked program to a host that must know its kernels before any has been lowered.

use inkwell::module::Module as LlvmModule;
use ncpu_abi::ArgumentKind;
use ncpu_abi::image::Image;
use ncpu_protocol::{Handle, Interface, KernelInterface, Options, Parameter, Variable};

use super::sharing;
use crate::llvm::{Function, Linkage, Module, Operand, OwnedModule, Value};
use crate::model::address_space::GLOBAL_SPACE;
use crate::model::context::Context;
use crate::model::error::{self, Error, ErrorKind, Result};
use crate::model::{kernel, kernel_function};
use crate::stages::regions::describe_parameters;
use crate::stages::retarget::isolate;
use crate::stages::{builtins, import};

/// SPIR-V's decoration `HostAccessINTEL`, by its provisional number and its final one.
const HOST_ACCESS: [i64; 2] = [6147, 6188];

const DROP_DEAD_CODE: &str =
    "cgscc(inline,function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)),globaldce";

/// Checks the program, gives what came from SPIR-V the form that the stages know, and describes it.
pub fn open(whole: &LlvmModule, optimizes: bool, is_in_host_library: fn(&[u8]) -> bool) -> Result<Interface> {
    let module = Module::of(whole);
    module.globals().for_each(name_device_global);
    drop_fallback_assert(module);
    // Stored program binaries hold `inline` functions in this form, which needs a second definition elsewhere.
    let inline =
        module.definitions().filter(|function| function.linkage() == Linkage::LLVMAvailableExternallyLinkage);
    inline.for_each(|function| function.internalize());
    let is_from_spirv = whole.get_global_metadata_size("spirv.MemoryModel") > 0;
    // OpenCL C cannot refer to the host, but SYCL's device code calls the C library by name.
    let is_importable = |name: &[u8]| is_from_spirv && is_in_host_library(name);
    if let Err(errors) = refuse_undefined(module, is_importable) {
        if !optimizes {
            return Err(errors);
        }
        // Other drivers judge only what their optimizer leaves, and programs count on that.
        let copy = OwnedModule::copy_of(module);
        let context = Context::new(copy.module(), Options::default())?;
        isolate::run(&context)?;
        context.run_llvm(DROP_DEAD_CODE)?;
        refuse_undefined(copy.module(), is_importable)?;
    }

    let variable = |global| {
        let name = isolate::device_global_name(global)?.into();
        let user = kernels_reaching(global).map(|kernel| kernel.name_bytes()).min().unwrap_or_default();
        Some(Variable { name, user })
    };
    let stored = module
        .globals()
        .filter(|global| !global.is_declaration() && global.ty().address_space() == GLOBAL_SPACE);
    Ok(Interface {
        kernels: kernel_function::kernels(module).into_iter().map(describe_kernel).collect(),
        variables: module.globals().filter_map(variable).collect(),
        storage_bytes: stored
            .map(|global| module.layout().size(global.value_type()))
            .fold(0, u64::saturating_add),
        prints: module
            .functions()
            .any(|function| function.is_declaration() && function.name().contains("printf")),
    })
}

fn kernels_reaching(value: Value<'_>) -> impl Iterator<Item = Function<'_>> {
    let users = sharing::reaching(vec![value]).into_iter().filter_map(Value::as_function);
    users.filter(|&function| kernel_function::is_kernel(function))
}

/// A built-in that ncpu lacks is no fault of the program, and refuses only the kernels that reach it.
fn refuse_undefined(module: Module, is_importable: impl Fn(&[u8]) -> bool) -> Result {
    let undefined = builtins::foreign_declarations(module)
        .into_iter()
        .filter(|global| !is_importable(&global.name_bytes()));
    let errors = undefined.filter_map(|global| {
        let cause = format!("'{}' is used, but is not defined", ncpu_names::readable(&global.name_bytes()));
        Some(
            Error::new(ErrorKind::Invalid, cause)
                .at(*kernels_reaching(global).min_by_key(|kernel| kernel.name())?),
        )
    });
    error::all_of(errors.collect())
}

/// SPIR-V has a decoration for what DPC++'s bitcode says with an attribute.
fn name_device_global(global: Value) {
    for decoration in global.attachment("spirv.Decorations").unwrap_or_default() {
        if let Operand::Node(words) = decoration
            && words.first().and_then(Operand::as_int).is_some_and(|number| HOST_ACCESS.contains(&number))
            && let Some(name) = words.iter().find_map(Operand::as_text)
        {
            global.set_global_attribute(c"sycl-unique-id", name);
        }
    }
}

/// DPC++ links in a version that only sets a flag and returns. Ours reports the failure.
fn drop_fallback_assert(module: Module) {
    const NAME: &str = "__devicelib_assert_fail";
    if let Some(fallback) = module.function(NAME).filter(|function| !function.is_declaration()) {
        fallback.set_name("");
        let builtin = module.add_function(NAME, fallback.value_type());
        builtin.set_convention(fallback.convention());
        fallback.replace_uses_with(*builtin);
    }
}

fn describe_kernel(kernel: Function) -> KernelInterface {
    // Sizes that are left out are 1.
    let sizes = |kind| {
        let sizes = kernel.metadata_integers(kind).filter(|sizes| !sizes.is_empty())?;
        Some([0, 1, 2].map(|axis| sizes.get(axis).map_or(1, |&size| size as u64)))
    };
    KernelInterface {
        name: kernel.name_bytes(),
        required_group_size: sizes("reqd_work_group_size"),
        hinted_group_size: sizes("work_group_size_hint"),
        allows_uneven_groups: kernel
            .function_attributes()
            .string("uniform-work-group-size")
            .is_none_or(|is_uniform| is_uniform == "false"),
        required_sub_group_size: sizes("intel_reqd_sub_group_size").map(|[size, ..]| size),
        hinted_type: hinted_type(kernel).unwrap_or_default(),
        parameters: parameters(kernel),
    }
}

/// The argument of `vec_type_hint`, as OpenCL C spells it.
fn hinted_type(kernel: Function) -> Option<String> {
    let [Operand::Constant(example), is_signed] = &kernel.attachment("vec_type_hint")?[..] else {
        return None;
    };
    let (ty, scalar) = (example.ty(), example.ty().scalar());
    let names =
        if scalar.is_int() { ["char", "short", "int", "long"] } else { ["", "half", "float", "double"] };
    let bytes = scalar.is_sized().then(|| kernel.module().layout().size(scalar))?;
    let name = names.get(bytes.checked_ilog2()? as usize)?;
    let sign = if scalar.is_int() && is_signed.as_int() == Some(0) { "u" } else { "" };
    let lanes = if ty.is_vector() { ty.lanes().to_string() } else { String::new() };
    Some(format!("{sign}{name}{lanes}"))
}

fn parameters(kernel: Function) -> Vec<Parameter> {
    let texts = ["kernel_arg_type", "kernel_arg_type_qual", "kernel_arg_name"]
        .map(|kind| kernel.attachment(kind).unwrap_or_default());
    let describe = |(index, parameter): (usize, &kernel::Parameter)| {
        let ty = kernel.parameter(index).ty();
        let [type_name, qualifiers, name] = texts
            .each_ref()
            .map(|list| list.get(index).and_then(Operand::as_text).unwrap_or_default().to_owned());
        let handle = import::handle_of_parameter(kernel, index);
        let (kind, size) = match handle {
            Some(Handle::Image(_)) => (ArgumentKind::Value, size_of::<Image>()),
            Some(Handle::Sampler) => (ArgumentKind::Value, size_of::<u32>()),
            None => (parameter.argument.kind, parameter.argument.size as usize),
        };
        Parameter {
            kind,
            size,
            handle,
            address_space: if ty.is_pointer() { ty.address_space() } else { 0 },
            type_name,
            qualifiers,
            name,
        }
    };
    describe_parameters(kernel).iter().enumerate().map(describe).collect()
}
