//! Inlines math routines. Vector code then saves no registers around a call, and functions of one argument share
//! their first steps. This comes after loops are unrolled, so that a call counts as small there.

use indexmap::IndexMap;

use crate::llvm::{Function, Value};
use crate::model::routine::Routine;

/// A function may grow by this many instructions, or to three times its size if that is more. Past that, the routines
/// that would add most stay calls, since the time to compile follows the size.
const GROWTH: usize = 1_000;
/// A routine of up to this size, such as `exp`, takes little longer than saving the registers around its call would.
/// Such routines may add `SHORT_GROWTH` instructions more.
const SHORT: usize = 32;
const SHORT_GROWTH: usize = 20_000;

pub fn inline(function: Function) {
    let mut calls = IndexMap::<Function, Vec<Value>>::new();
    for call in function.instructions().filter(|&call| Routine::called_by(call) == Some(Routine::Math)) {
        calls.entry(call.callee().expect("it calls a routine")).or_default().push(call);
    }
    // A routine that is not inlined needs one copy too.
    let growth = |routine: &Function, calls: &Vec<Value>| routine.instructions().len() * (calls.len() - 1);
    calls.sort_by_cached_key(growth);
    let mut allowances = [GROWTH.max(2 * function.instructions().len()), SHORT_GROWTH];
    for (routine, calls) in calls {
        let allowed = &mut allowances[usize::from(routine.instructions().len() <= SHORT)];
        let Some(left) = allowed.checked_sub(growth(&routine, &calls)) else { continue };
        *allowed = left;
        calls.into_iter().rev().filter_map(Value::inline).flatten().for_each(drop_if_never_needed);
    }
}

/// That is so for a constant argument, after which the whole function folds.
fn drop_if_never_needed(call: Value) {
    if Routine::called_by(call) == Some(Routine::Rare) && call.operand(0).as_int() == Some(0) {
        call.replace_and_erase(call.operand(1));
    }
}
