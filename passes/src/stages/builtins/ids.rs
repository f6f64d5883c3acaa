//! Rewrites the queries of ids and sizes as [`Id`] calls.
//!
//! A query is a call, or a read of a variable. A function that reads such a variable gets a copy of it in an
//! alloca. That works however the variable is addressed, and SROA later removes the copy.

use indexmap::IndexSet;

use crate::llvm::{Builder, Function, Module, Predicate, Value};
use crate::model::error::{self, Error, ErrorKind, Result};
use crate::model::primitive::Id;
use crate::stages::import::{self, Query};

pub fn run(module: Module, uneven: Option<[u32; 3]>) -> Result {
    let mut errors = Vec::new();
    for function in module.functions().filter(|function| function.is_declaration()) {
        if let Some(query) = import::query(&function.name(), uneven) {
            errors.extend(replace_calls(function, query).err());
        }
    }
    for global in module.globals() {
        let name = global.name();
        if import::is_variable(&name) {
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
        let Some(query) = import::query(name, uneven) else {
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
