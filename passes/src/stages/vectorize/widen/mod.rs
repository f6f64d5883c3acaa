//! Emits the vector code that a [`Plan`] describes. It makes no decisions of its own.
//!
//! To *widen* a value is to give it a lane for each work-item. A *column* is one vector of work-items within
//! a row of the tile.
//!
//! | File | Emits |
//! |---|---|
//! | `linearize` | control flow, block by block |
//! | `instruction` | each instruction, through one of the files below |
//! | `operations`, `routines`, `each_lane`, `atomics`, `memory`, `partner`, `transpose`, `pitch`, `prefetch` | one kind of treatment each |
//! | `widener`, `values`, `wide` | the vector or scalar form of a value, where it is needed |
//! | `guess` | the tests of guessed strides |

mod atomic_run;
mod atomics;
mod division;
mod each_lane;
mod guess;
mod instruction;
mod linearize;
mod memory;
mod operations;
mod partner;
mod pitch;
mod prefetch;
pub mod routines;
mod transpose;
mod values;
mod wide;
mod widener;

use self::linearize::Linearizer;
use self::values::Values;
use self::widener::Widener;
use super::plan::treatment::Plan;
use crate::emit::atomics::finish_atomics;
use crate::emit::work_item_function;
use crate::llvm::{Builder, Function};
use crate::model::body::Variant;
use crate::model::kernel::Kernel;

/// Adds a function that runs the region `source` for a tile.
pub fn emit<'ir>(kernel: &Kernel<'ir>, source: Function<'ir>, plan: &Plan<'ir>) -> Variant<'ir> {
    let (shapes, form) = (&plan.shapes, plan.form);
    let function = work_item_function::sibling(source, &form.to_string(), source.module().void());
    let builder = Builder::at_end(function.append_block("entry"));
    let mut values = Values::default();
    for (parameter, rows) in guess::parameter_rows(&builder, source, shapes, form.tile) {
        values.define(parameter, rows.into_iter().map(values::scalar).collect());
    }
    Linearizer::emit(Widener { builder, plan, shapes, values, masks: Vec::new() });
    finish_atomics(function, kernel);
    Variant { form, function, test: guess::assumption_test(source, shapes, form.tile) }
}
