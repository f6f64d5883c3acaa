//! The fact that a location which a loop updates is none of those that it accesses through other pointers.
//!
//! ```text
//! for (j = 0; j < n; j++) y[i] += a[i * n + j] * x[j];
//! ```
//!
//! Without it, each iteration must store `y[i]`, and no load can move past that store. The test compares the ranges
//! of addresses that the loop covers in the whole launch. LLVM then keeps the location in a register.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::bounds::{self, Bounder, Bounds, Limit};
use super::test::{Test, is_known_at_launch};
use crate::analysis::address;
use crate::analysis::order::Order;
use crate::emit::{annotations, held};
use crate::llvm::{Block, Function, Opcode, Predicate, Value};
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::kernel::Kernel;

/// The most accesses in a loop, which bounds the size of the test.
const MAX_ACCESSES: usize = 24;

/// A loop that stores to a place which it does not change.
struct Updater<'ir> {
    header: Block<'ir>,
    updates: Vec<Value<'ir>>,
    /// All its accesses, by the pointers that they start from.
    accesses: IndexMap<Value<'ir>, Vec<Value<'ir>>>,
}

pub fn may_apply(_: &Kernel, function: Function) -> bool {
    !updaters(function).is_empty()
}

pub fn apply<'ir>(context: &Context<'ir>, function: Function<'ir>, test: &mut Test<'_, 'ir>) -> Result<bool> {
    let weight = |function| {
        let order = Order::of(function);
        let stores = |block: Block| block.instructions().filter(|store| store.is(Opcode::LLVMStore)).count();
        order.blocks().map(|(_, block)| order.depth(block) * stores(block)).sum::<usize>()
    };
    let before = weight(function);
    let separated =
        Vec::from_iter(updaters(function).into_iter().filter_map(|updater| require_apart(&updater, test)));
    separated.iter().for_each(|classes| Value::separate_accesses(classes));
    context.run_llvm_on(function, "loop-mssa(licm),early-cse,instsimplify")?;
    held::in_registers(context, function)?;
    annotations::keep_only_safe(function);
    Ok(!separated.is_empty() && weight(function) < before)
}

/// Of loops that lie within each other, only the outermost that will do.
fn updaters<'ir>(function: Function<'ir>) -> Vec<Updater<'ir>> {
    let (order, mut found, mut covered) = (Order::of(function), Vec::new(), 0);
    for (position, header) in order.blocks() {
        let Some(end) = order.loop_end(position).filter(|_| position >= covered) else { continue };
        let touches_memory = |instruction: &Value| instruction.may_read() || instruction.has_side_effects();
        let all =
            Vec::from_iter(order.loop_blocks(position).flat_map(Block::instructions).filter(touches_memory));
        if all.len() > MAX_ACCESSES || !all.iter().all(|&access| address::is_plain_access(access)) {
            continue;
        }
        let is_update =
            |store: &Value<'ir>| store.is(Opcode::LLVMStore) && !order.defines(position, store.operand(1));
        let updates = Vec::from_iter(all.iter().copied().filter(is_update));
        let mut accesses = IndexMap::<Value, Vec<Value>>::new();
        all.into_iter().for_each(|access| accesses.entry(base_of(access)).or_default().push(access));
        // LLVM knows that private variables overlap nothing else.
        accesses.retain(|base, _| !base.is(Opcode::LLVMAlloca));
        if accesses.len() > 1 && updates.iter().any(|&store| accesses.contains_key(&base_of(store))) {
            found.push(Updater { header, updates, accesses });
            covered = end;
        }
    }
    found
}

fn pointer_of(access: Value) -> Value {
    address::accessed_pointer(access).expect("this is an access")
}

fn base_of(access: Value) -> Value {
    match pointer_of(access).underlying_objects()[..] {
        [object] => object,
        _ => address::base(pointer_of(access)),
    }
}

/// Adds to the test that each updated class of accesses overlaps no other. Returns those classes, and last the rest as
/// one. `None`, with nothing added, if an address has no bounds.
fn require_apart<'ir>(updater: &Updater<'ir>, test: &mut Test<'_, 'ir>) -> Option<Vec<Vec<Value<'ir>>>> {
    let guards = guards_of(updater.header);
    let accesses = Vec::from_iter(updater.accesses.values().flatten().copied());
    let values = accesses.iter().copied().map(pointer_of).chain(guards.iter().map(|&(value, _)| value));
    let mut addresses = updater.header.function().evolutions(&Vec::from_iter(values));
    let guarded = addresses.split_off(accesses.len());
    if !addresses.iter().all(bounds::exist) {
        return None;
    }
    let limits =
        guarded.iter().zip(guards).map(|(evolution, (_, limit))| (evolution.identity, limit)).collect();
    let mut bounder = Bounder { test, limits, known: FxHashMap::default() };
    let mut ranges = IndexMap::<Value, Bounds>::new();
    for (&access, address) in accesses.iter().zip(&addresses) {
        let Bounds { least, greatest } = bounder.of(address);
        let builder = &bounder.test.builder;
        let size = builder.module.layout().store_size(address::accessed_value(access).ty());
        let greatest = builder.add(greatest, builder.module.i64(size.saturating_sub(1)));
        let widen = |range: &mut Bounds<'ir>| {
            range.least = bounder.extreme("llvm.smin", range.least, least);
            range.greatest = bounder.extreme("llvm.smax", range.greatest, greatest);
        };
        ranges.entry(base_of(access)).and_modify(widen).or_insert(Bounds { least, greatest });
    }
    let updated = IndexSet::<Value>::from_iter(updater.updates.iter().map(|&store| base_of(store)));
    let (mut classes, mut rest) = (Vec::new(), Vec::new());
    for (position, (base, own)) in ranges.iter().enumerate() {
        for (_, other) in ranges
            .iter()
            .take(position)
            .filter(|&(other, _)| updated.contains(base) || updated.contains(other))
        {
            let precedes = |one: &Bounds<'ir>, other: &Bounds<'ir>| {
                test.builder.compare(Predicate::LLVMIntSLT, one.greatest, other.least)
            };
            test.require(test.builder.or(precedes(own, other), precedes(other, own)));
        }
        match updated.contains(base) {
            true => classes.push(updater.accesses[base].clone()),
            false => rest.extend(&updater.accesses[base]),
        }
    }
    classes.push(rest);
    Some(classes)
}

/// The bounds checks that a work-item has passed when it comes to a loop. Without them, the ranges of a launch that is
/// rounded up would run past their buffers, and perhaps into the next.
fn guards_of<'ir>(header: Block<'ir>) -> Vec<(Value<'ir>, Limit<'ir>)> {
    let order = Order::of(header.function());
    // The one block from which `block` is entered, other than by going round a loop that it heads.
    let entered_from = |&block: &Block<'ir>| {
        let before = block.predecessors().filter(|&from| order.position(from) < order.position(block));
        <[Block; 1]>::try_from(Vec::from_iter(before)).ok().map(|[from]| from)
    };
    let path = Vec::from_iter(std::iter::successors(Some(header), entered_from));
    let taken = |edge: &[Block<'ir>]| {
        let condition = edge[1].condition().filter(|_| edge[1].terminator().is(Opcode::LLVMBr))?;
        Some((condition, edge[1].successors()[0] == edge[0]))
    };
    let (mut pending, mut guards) = (Vec::from_iter(path.windows(2).filter_map(taken)), Vec::new());
    let mut seen = IndexSet::new();
    while let Some((condition, is_true)) = pending.pop() {
        use Predicate::*;
        let both = |other| [0, other].map(|index| (condition.operand(index), is_true));
        match condition.opcode().filter(|_| seen.insert(condition)) {
            Some(Opcode::LLVMAnd) if is_true => pending.extend(both(1)),
            Some(Opcode::LLVMOr) if !is_true => pending.extend(both(1)),
            Some(Opcode::LLVMSelect) if is_true && condition.operand(2).as_int() == Some(0) => {
                pending.extend(both(1))
            }
            Some(Opcode::LLVMSelect) if !is_true && condition.operand(1).as_int() == Some(-1) => {
                pending.extend(both(2))
            }
            Some(Opcode::LLVMICmp) if condition.operand(0).ty().is_int() => {
                let (smaller, is_signed) = match (condition.predicate(), is_true) {
                    (LLVMIntSLT, true) | (LLVMIntSGE, false) => (0, true),
                    (LLVMIntULT, true) | (LLVMIntUGE, false) => (0, false),
                    (LLVMIntSGT, true) | (LLVMIntSLE, false) => (1, true),
                    (LLVMIntUGT, true) | (LLVMIntULE, false) => (1, false),
                    _ => continue,
                };
                let (value, end) = (condition.operand(smaller), condition.operand(1 - smaller));
                // Any other value may belong to an earlier iteration of a loop.
                let is_settled = value.is_instruction() && order.depth(value.block()) == 0
                    || value.as_parameter().is_some();
                guards.extend(
                    (is_settled && is_known_at_launch(end)).then_some((value, Limit { end, is_signed })),
                );
            }
            _ => {}
        }
    }
    guards
}
