//! Refuses inline assembly for other devices, which would fail in `llc` and take the whole module with it.
//!
//! This comes after simplification, so assembly under a condition that is always false is no fault.

use indexmap::IndexMap;

use crate::llvm::{Function, Opcode, Value};
use crate::model::context::Context;
use crate::model::error::{self, Error, ErrorKind, Result};

pub fn check(context: &Context) -> Result {
    let mut calls_by_text: IndexMap<Value, Vec<Value>> = IndexMap::new();
    for call in context.module.definitions().flat_map(Function::instructions) {
        if call.is(Opcode::LLVMCall) && call.called_value().is_assembly() {
            calls_by_text.entry(call.called_value()).or_default().push(call);
        }
    }
    let refuse = |calls: Vec<Value>| {
        Error::new(ErrorKind::Unsupported, "inline assembly that is not valid on this CPU")
            .at(calls[0])
            .also_at(calls)
    };
    let is_foreign = |calls: &Vec<Value>| !context.target.machine.assembles(calls[0]);
    error::all_of(calls_by_text.into_values().filter(is_foreign).map(refuse).collect())
}
