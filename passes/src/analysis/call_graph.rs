//! Walks of the call graph.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::llvm::{Function, Opcode, Value};

pub fn is_indirect_call(instruction: Value) -> bool {
    instruction.is(Opcode::LLVMCall)
        && instruction.callee().is_none()
        && !instruction.called_value().is_assembly()
}

/// Adds to `functions` all their transitive callers.
pub fn add_callers(functions: &mut IndexSet<Function>) {
    let mut next = 0;
    while let Some(&function) = functions.get_index(next) {
        functions.extend(function.calls().map(Value::function));
        next += 1;
    }
}

/// The calls in `function` to functions that have a body.
pub fn calls_in(function: Function) -> impl Iterator<Item = (Value, Function)> {
    function
        .instructions()
        .filter_map(|call| Some((call, call.callee().filter(|callee| !callee.is_declaration())?)))
}

pub struct BottomUp<'ir> {
    /// Callees before callers, except around a cycle.
    pub order: Vec<Function<'ir>>,
    /// At least one function of each cycle.
    pub recursive: FxHashSet<Function<'ir>>,
}

/// Orders the functions that `roots` reach through direct calls.
pub fn bottom_up<'ir>(roots: &[Function<'ir>]) -> BottomUp<'ir> {
    let mut result = BottomUp { order: Vec::new(), recursive: FxHashSet::default() };
    let (mut seen, mut on_path) = (FxHashSet::default(), FxHashSet::default());
    let mut path = Vec::new();
    for &root in roots {
        if seen.insert(root) {
            on_path.insert(root);
            path.push((root, calls_in(root)));
        }
        while let Some((function, calls)) = path.last_mut() {
            match calls.next() {
                Some((_, callee)) if seen.insert(callee) => {
                    on_path.insert(callee);
                    path.push((callee, calls_in(callee)));
                }
                Some((_, callee)) if on_path.contains(&callee) => drop(result.recursive.insert(callee)),
                Some(_) => {}
                None => {
                    on_path.remove(function);
                    result.order.push(*function);
                    path.pop();
                }
            }
        }
    }
    result
}
