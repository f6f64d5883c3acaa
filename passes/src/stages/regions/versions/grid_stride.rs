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
use crate::analysis::order::Order;
use crate::llvm::{Block, Builder, Function, Opcode, Predicate, Value};
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::inputs::Input;
use crate::model::kernel::{Kernel, Traversal};
use crate::model::primitive::Id;

/// Ids and sizes below this are the same in all types of 32 bits or more, and so are their sums.
const SMALL: u64 = 1 << 29;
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
    kernel.traversal == Traversal::Rows && !loop_tests(function).is_empty()
}

pub fn apply<'ir>(context: &Context<'ir>, function: Function<'ir>, test: &mut Test<'ir>) -> Result<bool> {
    let tests = loop_tests(function);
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

fn loop_tests(function: Function) -> Vec<LoopTest> {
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
        let sum = Some(without_resizing(sum)).filter(|sum| sum.is(Opcode::LLVMAdd))?;
        let terms = [0, 1].map(|index| without_resizing(sum.operand(index)));
        let (counter, step) =
            if terms[0].is(Opcode::LLVMPHI) { (terms[0], terms[1]) } else { (terms[1], terms[0]) };
        let dimension = (0..3).find(|&axis| step == Input::Id(Id::GlobalSize(axis)).of(function))?;
        let header = counter.is(Opcode::LLVMPHI).then(|| counter.block())?;
        let position = Some(order.position(header)).filter(|&position| order.loop_end(position).is_some())?;
        let mut starts = counter.incoming().filter(|&(_, from)| !order.is_in_loop(from, position));
        let id = Input::Id(Id::GlobalId(dimension)).of(function);
        (starts.all(|(start, _)| without_resizing(start) == id) && is_known_at_launch(bound))
            .then_some(LoopTest { comparison, header, dimension, bound, is_signed })
    };
    let instructions = order.blocks().flat_map(|(_, block)| block.instructions());
    instructions.filter(|instruction| instruction.is(Opcode::LLVMICmp)).filter_map(find).collect()
}

/// Strips the operations that leave a number below 2^31 as it is.
fn without_resizing(mut value: Value) -> Value {
    loop {
        let has_constant = |value: Value, constant| value.operand(1).as_int() == Some(constant);
        let inner = match value.opcode().filter(|_| value.ty().is_int() && value.ty().int_bits() >= 32) {
            Some(Opcode::LLVMTrunc | Opcode::LLVMSExt | Opcode::LLVMZExt) => value.operand(0),
            Some(Opcode::LLVMAnd) if has_constant(value, u32::MAX.into()) => value.operand(0),
            Some(Opcode::LLVMAShr) if has_constant(value, 32) => match value.operand(0) {
                shifted if shifted.is(Opcode::LLVMShl) && has_constant(shifted, 32) => shifted.operand(0),
                _ => return value,
            },
            _ => return value,
        };
        if inner.ty().int_bits() < 32 {
            return value;
        }
        value = inner;
    }
}

fn require_single_pass<'ir>(own: &LoopTest<'ir>, test: &mut Test<'ir>) {
    let [size, offset] = [Id::GlobalSize, Id::GlobalOffset].map(|id| test.id(id(own.dimension)));
    let bound = test.recompute(own.bound);
    let builder = &test.builder;
    let is_small =
        builder.compare(Predicate::LLVMIntULT, builder.or(size, offset), builder.module.i64(SMALL));
    let at_most = if own.is_signed { Predicate::LLVMIntSLE } else { Predicate::LLVMIntULE };
    test.require(builder.and(is_small, builder.compare(at_most, bound, builder.resize(size, bound.ty()))));
}
