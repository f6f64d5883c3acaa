//! Rewrites each dialect's id and size queries as the canonical [`Id`] calls.
//!
//! A query is a call to an OpenCL C, `__mux_` or `__spirv_` function, or a read of a `__spirv_BuiltIn`
//! variable. A function that reads such a variable gets a copy of it in an alloca. That works however the
//! variable is addressed, and SROA later removes the copy.

use indexmap::IndexSet;

use crate::llvm::{Builder, Function, Module, Predicate, Value};
use crate::model::error::{self, Error, ErrorKind, Result};
use crate::model::mangling;
use crate::model::primitive::Id;

#[derive(Clone, Copy)]
enum Query {
    Single(Id),
    /// A query that takes a dimension. The second field is its result for a dimension beyond z.
    ByDimension(fn(usize) -> Id, u64),
    GlobalLinearId,
    /// These two are of a full group, also in one that is not. [`decode`] gives one of the others for them.
    EnqueuedSize,
    EnqueuedSubGroups,
    /// A query that takes a dimension, and whose results are known.
    Sizes([u32; 3]),
    /// The sub-groups of so many work-items.
    SubGroupsOf(u64),
}

impl Query {
    fn takes_dimension(self) -> bool {
        matches!(self, Query::ByDimension(..) | Query::Sizes(_))
    }

    /// `uneven` is the size of a full group, if others may be smaller.
    fn with_groups(self, uneven: Option<[u32; 3]>) -> Query {
        match (self, uneven) {
            (Query::EnqueuedSize, _) => uneven.map_or(Query::ByDimension(Id::LocalSize, 1), Query::Sizes),
            (Query::EnqueuedSubGroups, None) => Query::Single(Id::SubGroupCount),
            (Query::EnqueuedSubGroups, Some(sizes)) => {
                Query::SubGroupsOf(sizes.map(u64::from).into_iter().fold(1, u64::saturating_mul))
            }
            _ => self,
        }
    }
}

/// Each query with its name in OpenCL C (without `get_`) and in SPIR-V.
const QUERIES: &[(&str, &str, Query)] = &[
    ("global_id", "GlobalInvocationId", Query::ByDimension(Id::GlobalId, 0)),
    ("global_size", "GlobalSize", Query::ByDimension(Id::GlobalSize, 1)),
    ("global_offset", "GlobalOffset", Query::ByDimension(Id::GlobalOffset, 0)),
    ("local_id", "LocalInvocationId", Query::ByDimension(Id::LocalId, 0)),
    ("local_size", "WorkgroupSize", Query::ByDimension(Id::LocalSize, 1)),
    ("enqueued_local_size", "EnqueuedWorkgroupSize", Query::EnqueuedSize),
    ("group_id", "WorkgroupId", Query::ByDimension(Id::GroupId, 0)),
    ("num_groups", "NumWorkgroups", Query::ByDimension(Id::GroupCount, 1)),
    ("work_dim", "WorkDim", Query::Single(Id::WorkDim)),
    ("global_linear_id", "GlobalLinearId", Query::GlobalLinearId),
    ("local_linear_id", "LocalInvocationIndex", Query::Single(Id::LocalLinearId)),
    ("sub_group_size", "SubgroupSize", Query::Single(Id::SubGroupSize)),
    ("max_sub_group_size", "SubgroupMaxSize", Query::Single(Id::MaxSubGroupSize)),
    ("num_sub_groups", "NumSubgroups", Query::Single(Id::SubGroupCount)),
    ("enqueued_num_sub_groups", "NumEnqueuedSubgroups", Query::EnqueuedSubGroups),
    ("sub_group_id", "SubgroupId", Query::Single(Id::SubGroupId)),
    ("sub_group_local_id", "SubgroupLocalInvocationId", Query::Single(Id::SubGroupLocalId)),
];

fn decode(symbol: &str, uneven: Option<[u32; 3]>) -> Option<Query> {
    let name = mangling::identifier(symbol).unwrap_or(symbol);
    if let Some(name) = name.strip_prefix("__spirv_") {
        let name = name.strip_prefix("BuiltIn").unwrap_or(name);
        let (name, suffix) = name.split_once('_').map_or((name, None), |(name, suffix)| (name, Some(suffix)));
        return match (QUERIES.iter().find(|entry| entry.1 == name)?.2.with_groups(uneven), suffix) {
            (query, None) => Some(query),
            (Query::ByDimension(id, _), Some(suffix)) => {
                Some(Query::Single(id(["x", "y", "z"].iter().position(|&axis| axis == suffix)?)))
            }
            _ => None,
        };
    }
    let name = name.strip_prefix("__mux_").unwrap_or(name).strip_prefix("get_")?;
    QUERIES.iter().find(|entry| entry.0 == name).map(|entry| entry.2.with_groups(uneven))
}

pub fn is_query(symbol: &str) -> bool {
    decode(symbol, None).is_some()
}

pub fn run(module: Module, uneven: Option<[u32; 3]>) -> Result {
    let mut errors = Vec::new();
    for function in module.functions().filter(|function| function.is_declaration()) {
        if let Some(query) = decode(&function.name(), uneven) {
            errors.extend(replace_calls(function, query).err());
        }
    }
    for global in module.globals() {
        let name = global.name();
        if name.starts_with("__spirv_BuiltIn") {
            errors.extend(replace_global(module, global, &name, uneven).err());
        }
    }
    error::all_of(errors)
}

fn answer<'ir>(builder: &Builder<'ir>, query: Query, dimension: Option<Value<'ir>>) -> Value<'ir> {
    match (query, dimension) {
        (Query::Single(id), _) => id.read(builder),
        (Query::GlobalLinearId, _) => {
            let position = |dimension| {
                builder.sub(Id::GlobalId(dimension).read(builder), Id::GlobalOffset(dimension).read(builder))
            };
            [1, 0].into_iter().fold(position(2), |outer, dimension| {
                builder.add(builder.mul(outer, Id::GlobalSize(dimension).read(builder)), position(dimension))
            })
        }
        (Query::SubGroupsOf(items), _) => {
            let size = Id::MaxSubGroupSize.read(builder);
            builder.udiv(builder.add(size, builder.module.i64(items - 1)), size)
        }
        (Query::EnqueuedSize | Query::EnqueuedSubGroups, _) => unreachable!("decoding has replaced it"),
        (Query::Sizes(sizes), dimension) => {
            let dimension = dimension.expect("the signature was checked");
            (0..).zip(sizes).fold(builder.module.i64(1), |other, (index, size)| {
                let is_this = builder.compare(Predicate::LLVMIntEQ, dimension, dimension.ty().int(index));
                builder.select(is_this, builder.module.i64(size.into()), other)
            })
        }
        (Query::ByDimension(id, beyond), dimension) => {
            let dimension = dimension.expect("the signature was checked");
            (0..3).fold(builder.module.i64(beyond), |other, index| {
                let is_this =
                    builder.compare(Predicate::LLVMIntEQ, dimension, dimension.ty().int(index as i64));
                match is_this.as_int() {
                    Some(0) => other,
                    Some(_) => id(index).read(builder),
                    None => builder.select(is_this, id(index).read(builder), other),
                }
            })
        }
    }
}

fn replace_calls(function: Function, query: Query) -> std::result::Result<(), Error> {
    let argument_count = usize::from(query.takes_dimension());
    for call in function.calls() {
        let arguments = call.arguments();
        let fits = call.ty().is_int()
            && arguments.len() == argument_count
            && arguments.iter().all(|argument| argument.ty().is_int());
        if !fits {
            let cause =
                format!("the built-in '{}' has the wrong signature {}", function.name(), call.called_type());
            return Err(Error::new(ErrorKind::Invalid, cause).at(call));
        }
        let builder = Builder::before(call);
        call.replace_and_erase(
            builder.resize(answer(&builder, query, arguments.first().copied()), call.ty()),
        );
    }
    if function.is_address_taken() {
        let cause = format!("taking the address of the built-in '{}'", function.name());
        return Err(Error::new(ErrorKind::Unsupported, cause).at(*function));
    }
    function.erase_function();
    Ok(())
}

fn replace_global<'ir>(
    module: Module<'ir>,
    global: Value<'ir>,
    name: &str,
    uneven: Option<[u32; 3]>,
) -> std::result::Result<(), Error> {
    global.remove_dead_constant_users();
    global.expand_constant_users();
    let users: Vec<Value> = global.users().collect();
    let refuse = |kind, cause: String| {
        let error = Error::new(kind, cause);
        let place = users.iter().copied().find(|user| user.is_instruction());
        Err(place.into_iter().fold(error, Error::at).also_at([global]))
    };
    if !users.is_empty() {
        let Some(query) = decode(name, uneven) else {
            return refuse(ErrorKind::Unsupported, format!("the unknown built-in variable '{name}'"));
        };
        let ty = global.value_type();
        let members = if query.takes_dimension() { ty.members() } else { vec![ty] };
        if !(1..=4).contains(&members.len()) || !members.iter().all(|member| member.is_int()) {
            return refuse(ErrorKind::Invalid, format!("the built-in '{name}' has the wrong type {ty}"));
        }
        if !users.iter().all(|user| user.is_instruction()) {
            return refuse(
                ErrorKind::Unsupported,
                format!("the address of the built-in '{name}' in a constant"),
            );
        }

        let functions: IndexSet<Function> = users.iter().map(|user| user.function()).collect();
        let copy_in = |&function: &Function<'ir>| {
            let builder = Builder::at_start(function);
            // A vector of three elements may be loaded as one of four, so the copy is padded.
            let copy = builder.alloca(members[0].array(members.len().next_power_of_two() as u64));
            copy.set_alignment(32);
            for (index, &member) in members.iter().enumerate() {
                let value = builder.resize(answer(&builder, query, Some(module.i32(index as u32))), member);
                builder.store(value, builder.index(member, copy, &[module.i32(index as u32)]));
            }
            builder.pointer_cast(copy, global.ty())
        };
        let copies: Vec<Value> = functions.iter().map(copy_in).collect();
        for user in &users {
            let index = functions.get_index_of(&user.function()).expect("collected above");
            user.replace_operand(global, copies[index]);
        }
    }
    global.erase_global();
    Ok(())
}
