//! Marks the kernels that reach a barrier over all work-groups, such as that of SYCL's root group.
//!
//! One thread runs a group to its end, so such a barrier is possible only in a launch of one group.

use indexmap::IndexSet;

use crate::analysis::call_graph;
use crate::llvm::{Function, Module};
use crate::model::kernel_function::ONE_GROUP_ATTRIBUTE;

/// Passes the attribute from the functions that hold such a barrier to all their callers.
pub fn mark_kernels(module: Module) {
    let is_marked =
        |function: &Function| function.function_attributes().string(ONE_GROUP_ATTRIBUTE).is_some();
    let mut functions: IndexSet<Function> = module.definitions().filter(is_marked).collect();
    call_graph::add_callers(&mut functions);
    functions.iter().for_each(|function| function.function_attributes().set_string(ONE_GROUP_ATTRIBUTE, ""));
}
