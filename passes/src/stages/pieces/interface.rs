//! Describes a linked program to a host that must know its kernels before any has been lowered.
//!
//! The description is a list of records. Each is a list of fields, in which numbers are decimal:
//!
//! | First field | Others |
//! |---|---|
//! | `kernel` | name; required group size; hinted group size; required sub-group size; hinted vector type |
//! | `parameter`, of the last kernel | kind and size as in the descriptor; address space; type; qualifiers; name |
//! | `variable`, a `device_global` | name; a kernel that uses it |
//! | `storage` | the bytes of all variables in global memory |
//! | `prints` | |
//!
//! A field that does not apply is empty.

use inkwell::module::Module as LlvmModule;

use super::sharing;
use crate::llvm::{Function, Linkage, Module, Operand, Value};
use crate::model::address_space::GLOBAL_SPACE;
use crate::model::error::{self, Error, ErrorKind, Result};
use crate::model::kernel::Parameter;
use crate::model::kernel_function;
use crate::stages::regions::describe_parameters;
use crate::stages::retarget::isolate;

/// SPIR-V's decoration `HostAccessINTEL`, by its provisional number and its final one.
const HOST_ACCESS: [i64; 2] = [6147, 6188];

type Record = Vec<Vec<u8>>;

/// Checks the program, gives what came from SPIR-V the form that the stages know, and describes it.
pub fn open(whole: &LlvmModule) -> Result<Vec<Record>> {
    let module = Module::of(whole);
    if whole.get_global_metadata_size("spirv.MemoryModel") == 0 {
        refuse_undefined(module)?;
    }
    module.globals().for_each(name_device_global);
    drop_fallback_assert(module);
    // In C99 an `inline` function needs a second definition wherever it is not inlined. Few kernels have one.
    let inline =
        module.definitions().filter(|function| function.linkage() == Linkage::LLVMAvailableExternallyLinkage);
    inline.for_each(|function| function.internalize());

    let mut records = Vec::new();
    for kernel in kernel_function::kernels(module) {
        records.push(describe_kernel(kernel));
        records.extend(parameter_records(kernel));
    }
    for global in module.globals() {
        let Some(name) = isolate::device_global_name(global) else { continue };
        let user = kernels_reaching(global).next().map(|kernel| kernel.name_bytes());
        records.push(vec!["variable".into(), name.into(), user.unwrap_or_default()]);
    }
    let stored = module
        .globals()
        .filter(|global| !global.is_declaration() && global.ty().address_space() == GLOBAL_SPACE);
    let bytes = stored.map(|global| module.layout().size(global.value_type())).fold(0, u64::saturating_add);
    records.push(vec!["storage".into(), bytes.to_string().into()]);
    if module.functions().any(|function| function.is_declaration() && function.name().contains("printf")) {
        records.push(vec!["prints".into()]);
    }
    Ok(records)
}

fn kernels_reaching(value: Value<'_>) -> impl Iterator<Item = Function<'_>> {
    let users = sharing::reaching(vec![value]).into_iter().filter_map(Value::as_function);
    users.filter(|&function| kernel_function::is_kernel(function))
}

/// OpenCL C cannot refer to the host, so what is no built-in must be defined. The stage `builtins` judges the
/// names that could be built-ins.
fn refuse_undefined(module: Module) -> Result {
    let may_be_builtin =
        |name: &str| name == "printf" || ["_Z", "__", "llvm."].iter().any(|start| name.starts_with(start));
    let undefined = (module.functions().map(|function| *function).chain(module.globals()))
        .filter(|global| global.is_declaration() && !may_be_builtin(&global.name()));
    let errors = undefined.filter_map(|global| {
        let cause = format!("'{}' is used, but is not defined", global.name());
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

fn describe_kernel(kernel: Function) -> Record {
    let numbers = |kind| {
        let numbers = kernel.metadata_integers(kind).unwrap_or_default();
        Vec::from_iter(numbers.iter().map(i64::to_string)).join(",").into_bytes()
    };
    vec![
        "kernel".into(),
        kernel.name_bytes(),
        numbers("reqd_work_group_size"),
        numbers("work_group_size_hint"),
        numbers("intel_reqd_sub_group_size"),
        hinted_type(kernel).unwrap_or_default().into(),
    ]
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

fn parameter_records(kernel: Function) -> Vec<Record> {
    let texts = ["kernel_arg_type", "kernel_arg_type_qual", "kernel_arg_name"]
        .map(|kind| kernel.attachment(kind).unwrap_or_default());
    let record = |(index, parameter): (usize, &Parameter)| {
        let ty = kernel.parameter(index).ty();
        let space = if ty.is_pointer() { ty.address_space() } else { 0 };
        let numbers = [parameter.argument.kind, parameter.argument.size, space];
        let texts = texts.iter().map(|list| list.get(index).and_then(Operand::as_text).unwrap_or_default());
        (["parameter".into()].into_iter())
            .chain(numbers.map(|number| number.to_string().into()))
            .chain(texts.map(Vec::from))
            .collect()
    };
    describe_parameters(kernel).iter().enumerate().map(record).collect()
}
