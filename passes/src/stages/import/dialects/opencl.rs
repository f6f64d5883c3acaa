//! The built-ins of OpenCL C, which are overloaded, and so mangled.

use crate::llvm::{self, Function};
use crate::model::mangling::{self, Scalar, Signature, Type};
use crate::model::primitive::Id;
use crate::model::scalars::is_scalar_of;
use crate::stages::import::builtin::{
    Atomic, AtomicDialect, Builtin, Decoded, Decoding, GroupFunction, IsFunction, Operator, Refusal,
    Rounding, Scope, Source, Span,
};
use crate::stages::import::images;
use crate::stages::import::query::Query;
use crate::stages::import::spelling::{
    ENQUEUE, PIPES, approximation, conversion, element_bytes, vector_access, without_length,
};

/// A name with one of these prefixes is always a built-in, and never a user's function.
const RESERVED: &[&str] = &["work_group_", "sub_group_", "intel_sub_group_", "intel_work_group_", "amd_"];

#[rustfmt::skip]
const PREDICATES: &[&str] = &[
    "isequal", "isnotequal", "isgreater", "isgreaterequal", "isless", "islessequal", "islessgreater", "isfinite",
    "isinf", "isnan", "isnormal", "isordered", "isunordered", "signbit",
];

#[rustfmt::skip]
const ENQUEUE_FUNCTIONS: &[&str] = &[
    "ndrange_1D", "ndrange_2D", "ndrange_3D", "create_user_event", "get_default_queue",
];

pub fn query(identifier: &str) -> Option<Query> {
    Some(match identifier.strip_prefix("get_")? {
        "global_id" => Query::ByDimension(Id::GlobalId, 0),
        "global_size" => Query::ByDimension(Id::GlobalSize, 1),
        "global_offset" => Query::ByDimension(Id::GlobalOffset, 0),
        "local_id" => Query::ByDimension(Id::LocalId, 0),
        "local_size" => Query::ByDimension(Id::LocalSize, 1),
        "enqueued_local_size" => Query::EnqueuedSize,
        "group_id" => Query::ByDimension(Id::GroupId, 0),
        "num_groups" => Query::ByDimension(Id::GroupCount, 1),
        "work_dim" => Query::Single(Id::WorkDim),
        "global_linear_id" => Query::GlobalLinearId,
        "local_linear_id" => Query::Single(Id::LocalLinearId),
        "sub_group_size" => Query::Single(Id::SubGroupSize),
        "max_sub_group_size" => Query::Single(Id::MaxSubGroupSize),
        "num_sub_groups" => Query::Single(Id::SubGroupCount),
        "enqueued_num_sub_groups" => Query::EnqueuedSubGroups,
        "sub_group_id" => Query::Single(Id::SubGroupId),
        "sub_group_local_id" => Query::Single(Id::SubGroupLocalId),
        _ => return None,
    })
}

pub fn decode(identifier: &str, mangled: &str, function: Function, is_function: IsFunction) -> Decoding {
    let Some(signature) = mangling::read(mangled) else { return Ok(None) };
    if ENQUEUE_FUNCTIONS.contains(&identifier) {
        return Err(ENQUEUE);
    }
    let type_names = || signature.parameters.iter().filter_map(type_name);
    if let Some(refusal) = type_names().find_map(unsupported_type) {
        return Err(refusal);
    }
    if type_names().any(|name| name.starts_with("ocl_image")) {
        return images::opencl(identifier, function);
    }
    let is_reserved = RESERVED.iter().any(|start| identifier.starts_with(start));
    // A user's C++ may overload `min` or `dot` for a class.
    if !is_reserved && type_names().any(|name| !["memory_order", "memory_scope", "ocl_event"].contains(&name))
    {
        return Ok(None);
    }
    let Some(builtin) = builtin(&signature, is_function) else {
        return if is_reserved { Err(Refusal::Unknown) } else { Ok(None) };
    };
    let declared = function.value_type().parameters();
    let named = signature.parameters.iter().filter(|ty| **ty != Type::Scalar(Scalar::Ellipsis));
    if named.clone().count() != declared.len() || !named.zip(declared).all(|(named, ty)| agrees(named, ty)) {
        return Err(Refusal::WrongSignature);
    }
    let is_unsigned = |parameter: &Type| parameter.element().is_some_and(Scalar::is_unsigned);
    let unsigned =
        signature.parameters.iter().rev().fold(0, |bits, ty| bits << 1 | u32::from(is_unsigned(ty)));
    Ok(Some(Decoded { builtin, skipped: 0, unsigned }))
}

fn type_name(parameter: &Type) -> Option<&str> {
    let Type::Named(path) = parameter.innermost() else { return None };
    path.first().map(String::as_str)
}

fn unsupported_type(name: &str) -> Option<Refusal> {
    match name.strip_prefix("ocl_")? {
        "pipe" | "reserveid" => Some(PIPES),
        "queue" | "clkevent" => Some(ENQUEUE),
        _ => None,
    }
}

/// Whether a parameter's LLVM type matches the type in the function's mangled name.
fn agrees(named: &Type, ty: llvm::Type) -> bool {
    match named {
        Type::Scalar(Scalar::Bool) => ty.is_int(),
        Type::Scalar(scalar) => is_scalar_of(*scalar, ty),
        Type::Vector(length, scalar) => {
            ty.is_vector() && ty.lanes() == *length && is_scalar_of(*scalar, ty.element())
        }
        Type::Pointer(_) => ty.is_pointer(),
        _ => true,
    }
}

fn builtin(signature: &Signature, is_function: IsFunction) -> Option<Builtin> {
    let name = signature.name.as_str();
    let in_group = |collective| Builtin::GroupFunction(Some(Scope::Group), collective);
    let (unrounded, rounding) = Rounding::split(name);
    Some(match name {
        "select" => Builtin::Select,
        "any" | "all" => Builtin::TestElements { all: name == "all", by_sign: true },
        "shuffle" | "shuffle2" => Builtin::Permute,
        "printf" => Builtin::Printf,
        "async_work_group_copy" | "async_work_group_strided_copy" => in_group(GroupFunction::AsyncCopy {
            element_bytes: element_bytes(signature.parameters.first()?)?,
        }),
        "wait_group_events" => in_group(GroupFunction::Barrier),
        "to_global" | "to_local" | "to_private" => Builtin::Function(format!("__ncpu_{name}")),
        _ if name == "prefetch" || name.starts_with("intel_sub_group_block_prefetch") => Builtin::Nothing,
        _ if name.starts_with("intel_convert_bfloat16") => Builtin::function("__ncpu_to_bfloat16"),
        _ if name.starts_with("intel_convert_as_bfloat16") => Builtin::function("__ncpu_from_bfloat16"),
        _ if PREDICATES.contains(&name) => Builtin::Predicate(name.to_owned()),
        _ => name
            .strip_prefix("convert_")
            .and_then(conversion)
            .or_else(|| vector_access(without_length(unrounded), rounding))
            .or_else(|| approximation(name))
            .or_else(|| atomic(name))
            .or_else(|| collective(name))
            .or_else(|| is_function(name).then(|| Builtin::function(name)))?,
    })
}

fn atomic(name: &str) -> Option<Builtin> {
    use AtomicDialect::{C11, Legacy};
    let name = name.strip_prefix("atomic_").or_else(|| name.strip_prefix("atom_"))?;
    let update = |name| match name {
        "sub" => Some(Atomic::Subtract),
        _ => Operator::named(name).map(Atomic::Update),
    };
    let (atomic, dialect) = match name.strip_suffix("_explicit").unwrap_or(name) {
        "xchg" => (Atomic::Exchange, Legacy),
        "cmpxchg" => (Atomic::CompareExchange, Legacy),
        "inc" => (Atomic::Increment, Legacy),
        "dec" => (Atomic::Decrement, Legacy),
        "init" => (Atomic::Initialize, C11),
        "load" => (Atomic::Load, C11),
        "store" => (Atomic::Store, C11),
        "exchange" => (Atomic::Exchange, C11),
        "compare_exchange_strong" | "compare_exchange_weak" => (Atomic::CompareExchange, C11),
        "flag_test_and_set" => (Atomic::TestAndSet, C11),
        "flag_clear" => (Atomic::Clear, C11),
        name => match name.strip_prefix("fetch_") {
            Some(operator) => (update(operator)?, C11),
            None => (update(name)?, Legacy),
        },
    };
    Some(Builtin::Atomic(atomic, dialect))
}

fn collective(name: &str) -> Option<Builtin> {
    let (scope, name) = match name.strip_prefix("work_group_") {
        Some(name) => (Scope::Group, name),
        None => (Scope::SubGroup, name.strip_prefix("intel_").unwrap_or(name).strip_prefix("sub_group_")?),
    };
    let collective = match name.strip_prefix("non_uniform_").unwrap_or(name) {
        "all" => GroupFunction::vote(true),
        "any" => GroupFunction::vote(false),
        "all_equal" => GroupFunction::AllEqual,
        "broadcast" => GroupFunction::Broadcast,
        "broadcast_first" => GroupFunction::BroadcastFirst,
        "shuffle" => GroupFunction::Shuffle(Source::Index),
        "shuffle_xor" => GroupFunction::Shuffle(Source::Xor),
        "shuffle_up" => GroupFunction::Shuffle(Source::Up),
        "shuffle_down" => GroupFunction::Shuffle(Source::Down),
        "rotate" | "clustered_rotate" => GroupFunction::Shuffle(Source::Rotate),
        name if name.starts_with("block_read") => GroupFunction::BlockRead,
        name if name.starts_with("block_write") => GroupFunction::BlockWrite,
        name => combination(name)?,
    };
    Some(Builtin::GroupFunction(Some(scope), collective))
}

/// Reads a name such as `scan_inclusive_logical_or`.
pub fn combination(name: &str) -> Option<GroupFunction> {
    const SPANS: [(&str, Span); 4] = [
        ("reduce_", Span::All),
        ("scan_inclusive_", Span::Inclusive),
        ("scan_exclusive_", Span::Exclusive),
        ("clustered_reduce_", Span::Cluster),
    ];
    let (span, name) = SPANS.into_iter().find_map(|(start, span)| Some((span, name.strip_prefix(start)?)))?;
    let logical = name.strip_prefix("logical_");
    let operator = Operator::named(logical.unwrap_or(name))?;
    Some(GroupFunction::Combine { span: Some(span), operator, is_logical: logical.is_some() })
}

/// The built-ins that Clang calls by a plain name.
pub fn decode_unmangled(name: &str) -> Decoding {
    #[rustfmt::skip]
    const PIPE_FUNCTIONS: &[&str] = &[
        "read_pipe_", "write_pipe_", "reserve_read_pipe", "reserve_write_pipe", "commit_read_pipe",
        "commit_write_pipe", "get_pipe_",
    ];
    if name == "printf" {
        return Ok(Some(Builtin::Printf.into()));
    }
    let Some(name) = name.strip_prefix("__") else { return Ok(None) };
    let unscoped =
        name.strip_prefix("work_group_").or_else(|| name.strip_prefix("sub_group_")).unwrap_or(name);
    match name {
        "to_global" | "to_local" | "to_private" => {
            Ok(Some(Builtin::Function(format!("__ncpu_{name}")).into()))
        }
        "translate_sampler_initializer" => Ok(Some(Builtin::Sampler.into())),
        _ if PIPE_FUNCTIONS.iter().any(|start| unscoped.starts_with(start)) => Err(PIPES),
        _ if name.starts_with("enqueue_kernel_") || name.starts_with("get_kernel_") => Err(ENQUEUE),
        _ => Ok(None),
    }
}
