//! The fact that a *grid-stride loop* runs only once.
//!
//! ```text
//! for (i = get_global_id(0); i < n; i += get_global_size(0))
//! ```
//!
//! Such a loop lets a launch have fewer work-items than elements, but many have as many, as do all that DPC++ wraps in
//! one to round their range up. With the loop, neighbouring work-items may leave at different times, which needs
//! masks and rules out tiles of several rows.
//!
//! If `n` is at most the global size, the first test of `i + size < n` is false. A copy of the kernel gets `false`
//! in its place, and is kept if constant propagation then shows that the loop never comes to a second test.

use rustc_hash::FxHashMap;

use super::test::{Test, is_known_at_launch};
use crate::analysis::index::Index;
use crate::analysis::order::Order;
use crate::llvm::{Block, Builder, Function, Opcode, Predicate, Value};
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::inputs::Input;
use crate::model::kernel::{Kernel, Traversal};
use crate::model::primitive::Id;

/// The test requires that no id or size is greater, so that the sum of two fits in 32 bits with a sign.
const SMALL: u64 = (1 << 30) - 1;
const MARKER: &str = "ncpu.repeats";

/// A comparison that in the loop's first iteration is `global id + global size < bound`.
struct LoopTest<'ir> {
    comparison: Value<'ir>,
    header: Block<'ir>,
    dimension: usize,
    bound: Value<'ir>,
    is_signed: bool,
}

pub fn may_apply(kernel: &Kernel, function: Function) -> bool {
    kernel.traversal == Traversal::Rows && !loop_tests(kernel, function).is_empty()
}

pub fn apply<'ir>(context: &Context<'ir>, function: Function<'ir>, test: &mut Test<'_, 'ir>) -> Result<bool> {
    let tests = loop_tests(test.kernel, function);
    tests.iter().for_each(|own| require_single_pass(own, test));
    let (order, truth) = (Order::of(function), context.module.int(1));
    let mut markers = FxHashMap::default();
    for &LoopTest { header, .. } in &tests {
        markers.entry(header).or_insert_with(|| {
            let is_again = Builder::before(header.first_non_phi()).phi(truth);
            for from in header.predecessors() {
                is_again.add_incoming(truth.int(order.is_in_loop(from, order.position(header)).into()), from);
            }
            Builder::after(is_again).call_named(MARKER, context.module.void(), &[is_again])
        });
    }
    tests.iter().for_each(|test| test.comparison.replace_and_erase(truth.zero()));
    context.run_llvm_on(function, "sccp")?;

    let marker = context.module.function(MARKER).expect("it was just declared");
    let runs_once = marker.calls().all(|call| call.operand(0).is_zero());
    marker.calls().for_each(Value::erase);
    marker.erase_function();
    Ok(runs_once)
}

fn loop_tests<'ir>(kernel: &Kernel, function: Function<'ir>) -> Vec<LoopTest<'ir>> {
    let order = Order::of(function);
    if !order.has_loops() {
        return Vec::new();
    }
    let find = |comparison| {
        use Predicate::*;
        let (sum, bound, is_signed) = match Value::predicate(comparison) {
            predicate @ (LLVMIntULT | LLVMIntSLT) => (0, 1, predicate == LLVMIntSLT),
            predicate @ (LLVMIntUGT | LLVMIntSGT) => (1, 0, predicate == LLVMIntSGT),
            _ => return None,
        };
        let (sum, bound) = (comparison.operand(sum), comparison.operand(bound));
        // In the first iteration a counter that starts at an id is as small as the test requires.
        let small = |value| Index::within(value, &|_| Some(SMALL));
        let sum = small(sum)?;
        let (counters, steps): (Vec<_>, Vec<_>) =
            sum.summands()?.into_iter().partition(|term| term.is(Opcode::LLVMPHI));
        let [counter] = counters[..] else { return None };
        let is_size = |&axis: &usize| match kernel.global_size[axis] {
            Some(size) if steps.is_empty() => sum.constant as u64 == size,
            _ => sum.constant == 0 && steps == [Input::Id(Id::GlobalSize(axis)).of(function)],
        };
        let dimension = (0..3).find(is_size)?;
        let header = counter.block();
        let position = Some(order.position(header)).filter(|&position| order.loop_end(position).is_some())?;
        let mut starts = counter.incoming().filter(|&(_, from)| !order.is_in_loop(from, position));
        let id = Input::Id(Id::GlobalId(dimension)).of(function);
        let offset = Input::Id(Id::GlobalOffset(dimension)).of(function);
        // CUDA's counter starts at the id less the offset.
        let is_position = |start: Value| {
            let wide = if start.is(Opcode::LLVMTrunc) { start.operand(0) } else { start };
            wide.is(Opcode::LLVMSub) && wide.operands().eq([id, offset])
        };
        let is_id = |start| {
            is_position(start)
                || small(start).is_some_and(|index| index.constant == 0 && index.base() == Some(id))
        };
        (starts.all(|(start, _)| is_id(start)) && is_known_at_launch(bound)).then_some(LoopTest {
            comparison,
            header,
            dimension,
            bound,
            is_signed,
        })
    };
    let instructions = order.blocks().flat_map(|(_, block)| block.instructions());
    instructions.filter(|instruction| instruction.is(Opcode::LLVMICmp)).filter_map(find).collect()
}

fn require_single_pass<'ir>(own: &LoopTest<'ir>, test: &mut Test<'_, 'ir>) {
    let [size, offset] = [Id::GlobalSize, Id::GlobalOffset].map(|id| test.id(id(own.dimension)));
    let bound = test.recompute(own.bound);
    let builder = &test.builder;
    let is_small =
        builder.compare(Predicate::LLVMIntULE, builder.or(size, offset), builder.module.i64(SMALL / 2));
    let at_most = if own.is_signed { Predicate::LLVMIntSLE } else { Predicate::LLVMIntULE };
    test.require(builder.and(is_small, builder.compare(at_most, bound, builder.resize(size, bound.ty()))));
}
