//! SPIR-V's instructions and variables, as symbols named `__spirv_*`. DPC++, Julia and readers of SPIR-V write these.
//!
//! The name of an instruction says whether its integers are signed, and the call gives the types, so
//! producers may mangle the parameters as they like.

use crate::llvm::{Builder, Function, Module};
use crate::model::mangling::{self, Scalar};
use crate::model::primitive::Id;
use crate::stages::import::builtin::{
    Atomic, AtomicDialect, Builtin, Decoded, GroupFunction, IsFunction, Operator, Refusal, Scope, Source,
};
use crate::stages::import::images;
use crate::stages::import::query::Query;
use crate::stages::import::spelling::{
    ENQUEUE, PIPES, approximation, conversion, element_bytes, vector_access,
};

pub const PREFIX: &str = "__spirv_";

const PREDICATES: &[(&str, &str)] = &[
    ("FOrdEqual", "isequal"),
    ("FUnordNotEqual", "isnotequal"),
    ("FOrdGreaterThan", "isgreater"),
    ("FOrdGreaterThanEqual", "isgreaterequal"),
    ("FOrdLessThan", "isless"),
    ("FOrdLessThanEqual", "islessequal"),
    ("FOrdNotEqual", "islessgreater"),
    ("LessOrGreater", "islessgreater"),
    ("IsFinite", "isfinite"),
    ("IsInf", "isinf"),
    ("IsNan", "isnan"),
    ("IsNormal", "isnormal"),
    ("Ordered", "isordered"),
    ("Unordered", "isunordered"),
    ("SignBitSet", "signbit"),
];

/// The instructions that map straight to a named function. Each row has the instruction, the function, the
/// number of leading arguments to skip, and whether the integers are unsigned.
const ROUTINES: &[(&str, &str, usize, bool)] = &[
    ("Dot", "dot", 0, false),
    ("FRem", "fmod", 0, false),
    ("BitCount", "popcount", 0, false),
    ("BitReverse", "bit_reverse", 0, false),
    ("ConvertFToBF16INTEL", "__ncpu_to_bfloat16", 0, false),
    ("ConvertBF16ToFINTEL", "__ncpu_from_bfloat16", 0, true),
    ("MemoryBarrier", "__ncpu_fence", 0, false),
    ("ControlBarrierArriveINTEL", "__ncpu_fence", 1, false),
    ("ReadClockKHR", "clock_read_device", 1, false),
    ("GenericCastToPtrExplicit_ToGlobal", "__ncpu_to_global", 0, false),
    ("GenericCastToPtrExplicit_ToLocal", "__ncpu_to_local", 0, false),
    ("GenericCastToPtrExplicit_ToPrivate", "__ncpu_to_private", 0, false),
    ("GenericCastToPtr_ToGlobal", "__ncpu_to_global", 0, false),
    ("GenericCastToPtr_ToLocal", "__ncpu_to_local", 0, false),
    ("GenericCastToPtr_ToPrivate", "__ncpu_to_private", 0, false),
    ("BuiltInSubgroupEqMask", "get_sub_group_eq_mask", 0, false),
    ("BuiltInSubgroupGeMask", "get_sub_group_ge_mask", 0, false),
    ("BuiltInSubgroupGtMask", "get_sub_group_gt_mask", 0, false),
    ("BuiltInSubgroupLeMask", "get_sub_group_le_mask", 0, false),
    ("BuiltInSubgroupLtMask", "get_sub_group_lt_mask", 0, false),
    ("GroupNonUniformElect", "sub_group_elect", 1, false),
    ("GroupNonUniformBallot", "sub_group_ballot", 1, false),
    ("GroupNonUniformInverseBallot", "sub_group_inverse_ballot", 1, true),
    ("GroupNonUniformBallotBitExtract", "sub_group_ballot_bit_extract", 1, true),
    ("GroupNonUniformBallotFindLSB", "sub_group_ballot_find_lsb", 1, true),
    ("GroupNonUniformBallotFindMSB", "sub_group_ballot_find_msb", 1, true),
];

/// Reads the name of a function or a variable, such as `BuiltInWorkgroupId` or `WorkgroupId_x`.
pub fn query(name: &str, uneven: Option<[u32; 3]>) -> Option<Query> {
    let name = name.strip_prefix("BuiltIn").unwrap_or(name);
    let (name, suffix) = name.split_once('_').map_or((name, None), |(name, suffix)| (name, Some(suffix)));
    let query = match name {
        "GlobalInvocationId" => Query::ByDimension(Id::GlobalId, 0),
        "GlobalSize" => Query::ByDimension(Id::GlobalSize, 1),
        "GlobalOffset" => Query::ByDimension(Id::GlobalOffset, 0),
        "LocalInvocationId" => Query::ByDimension(Id::LocalId, 0),
        "WorkgroupSize" => Query::ByDimension(Id::LocalSize, 1),
        "EnqueuedWorkgroupSize" => Query::EnqueuedSize,
        "WorkgroupId" => Query::ByDimension(Id::GroupId, 0),
        "NumWorkgroups" => Query::ByDimension(Id::GroupCount, 1),
        "WorkDim" => Query::Single(Id::WorkDim),
        "GlobalLinearId" => Query::GlobalLinearId,
        "LocalInvocationIndex" => Query::Single(Id::LocalLinearId),
        "SubgroupSize" => Query::Single(Id::SubGroupSize),
        "SubgroupMaxSize" => Query::Single(Id::MaxSubGroupSize),
        "NumSubgroups" => Query::Single(Id::SubGroupCount),
        "NumEnqueuedSubgroups" => Query::EnqueuedSubGroups,
        "SubgroupId" => Query::Single(Id::SubGroupId),
        "SubgroupLocalInvocationId" => Query::Single(Id::SubGroupLocalId),
        _ => return None,
    };
    match (query.with_groups(uneven), suffix) {
        (query, None) => Some(query),
        (Query::ByDimension(id, _), Some(suffix)) => {
            Some(Query::Single(id(["x", "y", "z"].iter().position(|&axis| axis == suffix)?)))
        }
        _ => None,
    }
}

pub fn is_variable(name: &str) -> bool {
    name.starts_with("__spirv_BuiltIn")
}

/// Gives each instruction that uses a sub-group mask, such as `__spirv_BuiltInSubgroupEqMask`, a private copy of that
/// variable, which is filled by calling the built-in function of the same name.
pub fn replace_mask_variables(module: Module) {
    let mask_type = module.int(32).vector(4);
    for relation in ["Eq", "Ge", "Gt", "Le", "Lt"] {
        let name = format!("__spirv_BuiltInSubgroup{relation}Mask");
        let Some(global) = module.global(&name) else { continue };
        global.remove_dead_constant_users();
        global.expand_constant_users();
        for user in global.users().filter(|user| user.is_instruction()) {
            let builder = Builder::at_start(user.function());
            let copy = builder.alloca(mask_type);
            builder.store(builder.call_named(&format!("_Z{}{name}v", name.len()), mask_type, &[]), copy);
            user.replace_operand(global, builder.pointer_cast(copy, global.ty()));
        }
    }
}

pub fn decode(
    operation: &str,
    mangled: &str,
    function: Function,
    is_function: IsFunction,
) -> Result<Decoded, Refusal> {
    if let Some(refusal) = unsupported(operation) {
        return Err(refusal);
    }
    // The result's type may follow, as in `vloadn_Rfloat4`.
    let (name, result) = operation.split_once("_R").unwrap_or((operation, ""));
    if name.contains("Image") {
        return images::spirv(name, function);
    }
    let decoded = if let Some(name) = name.strip_prefix("ocl_") {
        extended(name, is_function)
    } else if let Some(name) = name.strip_prefix("Atomic") {
        atomic(name)
    } else {
        core(name).or_else(|| convert(name, result)).or_else(|| collective(name, mangled))
    };
    decoded.ok_or(Refusal::Unknown)
}

fn unsupported(name: &str) -> Option<Refusal> {
    const FEATURES: [(&[&str], Refusal); 3] = [
        (&["Pipe"], PIPES),
        (&["Enqueue", "NDRange", "GetKernel", "UserEvent", "GetDefaultQueue"], ENQUEUE),
        (&["CooperativeMatrix", "JointMatrix"], Refusal::Unsupported("joint matrices")),
    ];
    FEATURES
        .into_iter()
        .find(|(words, _)| words.iter().any(|word| name.contains(word)))
        .map(|(_, refusal)| refusal)
}

fn core(name: &str) -> Option<Decoded> {
    if let Some((_, routine)) = PREDICATES.iter().find(|(known, _)| *known == name) {
        return Some(Builtin::Predicate((*routine).to_owned()).into());
    }
    if let Some(&(_, routine, skipped, is_unsigned)) = ROUTINES.iter().find(|(known, ..)| *known == name) {
        return Some(Decoded { skipped, ..Builtin::function(routine).with_sign(is_unsigned) });
    }
    match name {
        "Any" | "All" => Some(Builtin::TestElements { all: name == "All", by_sign: false }.into()),
        "ControlBarrier" | "ControlBarrierWaitINTEL" => Some(Builtin::ControlBarrier.into()),
        _ => None,
    }
}

/// The extended instruction set of OpenCL.
fn extended(name: &str, is_function: IsFunction) -> Option<Decoded> {
    let function = |name| is_function(name).then(|| Builtin::function(name));
    if let Some(name) = name.strip_prefix("u_") {
        return Some(function(name)?.with_sign(true));
    }
    let builtin = match name {
        "s_upsample" => return Some(Decoded { unsigned: 0b10, ..Builtin::function("upsample").into() }),
        "nan" => return Some(Builtin::function(name).with_sign(true)),
        "fclamp" => Builtin::function("clamp"),
        "fmax_common" => Builtin::function("max"),
        "fmin_common" => Builtin::function("min"),
        "select" => Builtin::Select,
        "shuffle" | "shuffle2" => Builtin::Permute,
        "printf" => Builtin::Printf,
        "prefetch" => Builtin::Nothing,
        _ => {
            let unrounded = name.strip_suffix("_r").unwrap_or(name);
            vector_access(unrounded.strip_suffix('n').unwrap_or(unrounded), None)
                .or_else(|| approximation(name))
                .or_else(|| function(name.strip_prefix("s_").unwrap_or(name)))?
        }
    };
    Some(builtin.into())
}

fn convert(name: &str, result: &str) -> Option<Decoded> {
    let (from_unsigned, to_unsigned) = match name {
        "FConvert" | "SConvert" | "ConvertFToS" | "ConvertSToF" => (false, false),
        "ConvertFToU" | "SatConvertSToU" => (false, true),
        "ConvertUToF" | "SatConvertUToS" => (true, false),
        "UConvert" => (true, true),
        _ => return None,
    };
    let Builtin::Convert { to, saturates, rounding } = conversion(result)? else { return None };
    let to = if to.is_float() { to } else { Scalar::integer(to.bits()?, to_unsigned)? };
    let saturates = saturates || name.starts_with("Sat");
    Some(Builtin::Convert { to, saturates, rounding }.with_sign(from_unsigned))
}

/// Reads a name such as `UMin`, `FAddEXT` or `BitwiseOrKHR`: the operator, and whether it is unsigned.
fn operator(name: &str) -> Option<(Operator, bool)> {
    let name = name.trim_end_matches("EXT").trim_end_matches("KHR");
    let bare =
        ["I", "F", "S", "U", "Bitwise", "Logical"].into_iter().find_map(|kind| name.strip_prefix(kind));
    Some((Operator::named(bare.unwrap_or(name))?, name.starts_with('U')))
}

fn atomic(name: &str) -> Option<Decoded> {
    let (atomic, is_unsigned) = match name {
        "Load" => (Atomic::Load, false),
        "Store" => (Atomic::Store, false),
        "Exchange" => (Atomic::Exchange, false),
        "CompareExchange" | "CompareExchangeWeak" => (Atomic::CompareExchange, false),
        "ISub" => (Atomic::Subtract, false),
        "IIncrement" => (Atomic::Increment, false),
        "IDecrement" => (Atomic::Decrement, false),
        "FlagTestAndSet" => (Atomic::TestAndSet, false),
        "FlagClear" => (Atomic::Clear, false),
        _ => operator(name).map(|(operator, is_unsigned)| (Atomic::Update(operator), is_unsigned))?,
    };
    Some(Builtin::Atomic(atomic, AtomicDialect::Spirv).with_sign(is_unsigned))
}

fn collective(name: &str, mangled: &str) -> Option<Decoded> {
    let (scope, name) = match name.strip_prefix("Subgroup") {
        Some(name) => (Some(Scope::SubGroup), name.strip_suffix("INTEL")?),
        None => (None, name.strip_prefix("Group")?.trim_start_matches("NonUniform")),
    };
    let collective = match name {
        "All" | "Any" => GroupFunction::vote(name == "All"),
        "AllEqual" => GroupFunction::AllEqual,
        "Broadcast" => GroupFunction::Broadcast,
        "BroadcastFirst" => GroupFunction::BroadcastFirst,
        "Shuffle" => GroupFunction::Shuffle(Source::Index),
        "ShuffleXor" => GroupFunction::Shuffle(Source::Xor),
        "ShuffleUp" => GroupFunction::Shuffle(Source::Up),
        "ShuffleDown" => GroupFunction::Shuffle(Source::Down),
        "RotateKHR" => GroupFunction::Shuffle(Source::Rotate),
        "BallotBitCount" => GroupFunction::BallotBitCount,
        "BlockRead" => GroupFunction::BlockRead,
        "BlockWrite" => GroupFunction::BlockWrite,
        "BlockPrefetch" => return Some(Builtin::Nothing.into()),
        "AsyncCopy" => GroupFunction::AsyncCopy {
            element_bytes: element_bytes(mangling::read(mangled)?.parameters.get(1)?)?,
        },
        "WaitEvents" => GroupFunction::Barrier,
        _ => {
            let (operator, is_unsigned) = operator(name)?;
            let combine =
                GroupFunction::Combine { span: None, operator, is_logical: name.starts_with("Logical") };
            return Some(Builtin::GroupFunction(scope, combine).with_sign(is_unsigned));
        }
    };
    Some(Builtin::GroupFunction(scope, collective).into())
}
