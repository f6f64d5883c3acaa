//! Finishes the calls of [routines](Routine) that have stayed scalar.
//!
//! What they become, a branch or an instruction of x86, would stop LLVM's vectorizers. So in scalar code they stay calls
//! until those have run, and each routine names *variants*: declarations for vectors, which LLVM may call in its place.

use indexmap::IndexSet;

use crate::analysis::order::Order;
use crate::emit::control::SURE;
use crate::emit::{avx512, estimate, packed};
use crate::llvm::{Block, Builder, Function, Module, Opcode, Value};
use crate::model::effort::Effort;
use crate::model::routine::Routine;
use crate::model::target::VectorIsa;
use crate::stages::vectorize;

/// LLVM's attribute for a function's variants.
const VARIANTS: &str = "vector-function-abi-variant";
/// On a variant, the name of its routine.
const VARIANT_OF: &str = "ncpu-variant-of";
/// On a rare call that has its branch.
const GUARDED: &str = "ncpu-guarded";
/// An exported list of the routines and their variants, which keeps LLVM from deleting or specializing them.
const ANCHOR: &str = "ncpu.variants";

pub fn prepare(module: Module) {
    for routine in module.functions().filter(|&function| Routine::of(function).is_some()) {
        // The library has been optimized. And LLVM must not take a rare call out of its branch again.
        Effort::Cleanup.mark(routine);
        if !routine.is_declaration() {
            routine.function_attributes().remove("speculatable");
        }
    }
}

/// Gives variants to the routines that these functions call.
pub fn offer_variants<'ir>(module: Module<'ir>, callers: &[Function<'ir>], isa: VectorIsa) {
    callers.iter().copied().for_each(keep_conditions);
    let calls = callers.iter().flat_map(|caller| caller.instructions());
    let routines = IndexSet::<_>::from_iter(calls.filter_map(unfinished_routine));
    let mut anchored = Vec::new();
    for routine in routines {
        let widths = (1..=(isa.register_bits() / 32).ilog2()).map(|power| 1 << power);
        let (variants, entries): (Vec<_>, Vec<_>) = widths.map(|lanes| add_variant(routine, lanes)).unzip();
        routine.function_attributes().set_string(VARIANTS, &entries.join(","));
        anchored.extend(variants.into_iter().chain([routine]).map(|function| *function));
    }
    if !anchored.is_empty() {
        let list = module.pointer().const_array(&anchored);
        module.add_global(ANCHOR, list.ty(), 0).set_initializer(list);
    }
}

/// Leaves a loop scalar if some iterations skip a call. LLVM would make it in all of them, and for the very arguments
/// that the condition is there to keep out.
fn keep_conditions(function: Function) {
    let order = Order::of(function);
    for (header, first) in order.blocks() {
        let Some(end) = order.loop_end(header) else { continue };
        let mut furthest_target = header;
        let skips_call = order.loop_blocks(header).any(|block| {
            let position = order.position(block);
            let is_skipped = furthest_target > position;
            let targets = block.successors().into_iter().map(|next| order.edge_target(position, next));
            furthest_target = targets.filter(|&target| target <= end).fold(furthest_target, usize::max);
            is_skipped && block.instructions().any(|call| unfinished_routine(call).is_some())
        });
        let ends =
            order.loop_blocks(header).filter(|block| skips_call && block.successors().contains(&first));
        ends.map(Block::terminator).filter(|end| end.is(Opcode::LLVMBr)).for_each(Value::forbid_vectorizing);
    }
}

/// Declares a variant. Returns it with its entry for the routine's list.
fn add_variant(routine: Function, lanes: u32) -> (Function, String) {
    let (name, ty) = (routine.name(), vectorize::vector_type(routine, lanes));
    let variant = routine.module().add_function(&format!("{name}.variant{lanes}"), ty);
    variant.function_attributes().add_pure();
    variant.function_attributes().set_string(VARIANT_OF, &name);
    let parameters = "v".repeat(routine.parameter_count());
    (variant, format!("_ZGV_LLVM_N{lanes}{parameters}_{name}({})", variant.name()))
}

/// Finishes the calls of variants. Gives the functions that have changed or are new.
pub fn withdraw_variants(module: Module, isa: VectorIsa) -> IndexSet<Function> {
    let mut changed = IndexSet::new();
    module.globals().filter(|global| global.name() == ANCHOR).for_each(Value::erase_global);
    for variant in module.functions() {
        let Some(name) = variant.function_attributes().string(VARIANT_OF) else { continue };
        let routine = module.function(&name).expect("the anchor has kept it");
        routine.function_attributes().remove_string(VARIANTS);
        // This needs a new vector form, since LLVM may have specialized an older one for its callers.
        let mut form = None;
        for call in Vec::from_iter(variant.calls()) {
            changed.insert(call.function());
            let lanes = call.ty().lanes();
            replace(call, routine, isa, |builder| {
                let form = *form.get_or_insert_with(|| vectorize::add_vector_form(routine, lanes, isa));
                let all = module.int(1).vector(lanes).all_ones();
                vectorize::call_rarely(builder, form, [(all, call.arguments())])[0]
            });
        }
        changed.extend(form);
        variant.erase_function();
    }
    changed
}

/// Finishes a function's scalar calls. Returns whether it had any.
pub fn finish(function: Function, isa: VectorIsa) -> bool {
    let calls = function.instructions().filter_map(|call| Some((call, unfinished_routine(call)?)));
    let calls = Vec::from_iter(calls);
    for &(call, routine) in &calls {
        replace(call, routine, isa, |builder| {
            let is_common = builder.not(builder.freeze(call.operand(0)));
            let rare = || {
                let guarded = builder.call(routine, &call.arguments());
                guarded.function_attributes().set_string(GUARDED, "");
                vec![guarded]
            };
            builder.choose(is_common, SURE, || vec![call.operand(1)], rare)[0]
        });
    }
    !calls.is_empty()
}

fn unfinished_routine(call: Value) -> Option<Function> {
    let is_unfinished =
        |routine| routine != Routine::Math && call.function_attributes().string(GUARDED).is_none();
    call.callee().filter(|&callee| Routine::of(callee).is_some_and(is_unfinished))
}

/// Replaces a call on scalars or on vectors. `emit_rare` is for a rare call, which differs between the two.
fn replace<'ir>(
    call: Value<'ir>,
    routine: Function<'ir>,
    isa: VectorIsa,
    emit_rare: impl FnOnce(&Builder<'ir>) -> Value<'ir>,
) {
    let value = Builder::detour(call, |builder| match Routine::of(routine) {
        Some(Routine::Estimate) => estimate::reciprocal_root(builder, call.operand(0), isa),
        Some(Routine::Avx512) => avx512::call(builder, routine, &call.arguments()),
        Some(Routine::Packed) => packed::call(builder, routine, &call.arguments()),
        _ => emit_rare(builder),
    });
    call.replace_and_erase(value);
}
