//! Finds where work-items may synchronize through atomics or volatile memory.
//!
//! Between two barriers, one work-item can see another's progress only through an *observer*: an atomic or
//! volatile read whose result is used, or a call that may contain one. An observer has two consequences.
//!
//! - After it, memory may change without a data race, so work-items that load from one address may get
//!   different values.
//! - It may be part of a *wait* (a spin-wait), in which a work-item reads repeatedly until another has acted.
//!   The other must then be able to run first, which rules out vectorizing, and running the work-items in any
//!   order but the documented one. A wait that gives up after some tries still counts.
//!
//! Counters and histograms are not waits: their results, if used at all, do not end a loop, and they do not
//! poll the same address twice.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::address::{self, Uses};
use super::order::Order;
use super::{call_graph, effects};
use crate::llvm::{AtomicOp, Block, Function, Module, Opcode, Value};
use crate::model::address_space;
use crate::model::primitive::{Primitives, Scope};

/// The observers of one function. Any change to the function invalidates it.
pub struct Synchronization<'ir> {
    function: Function<'ir>,
    observers: Vec<Value<'ir>>,
}

impl<'ir> Synchronization<'ir> {
    pub fn of(function: Function<'ir>, primitives: &Primitives<'ir>) -> Synchronization<'ir> {
        let mut search = Search { primitives, observing: FxHashMap::default() };
        let observers =
            function.instructions().filter(|&instruction| search.is_observer(instruction)).collect();
        Synchronization { function, observers }
    }

    pub fn is_possible(&self) -> bool {
        !self.observers.is_empty()
    }

    /// The instructions that may read memory after an observer, with no group barrier in between. Their
    /// results may differ between work-items even if their addresses do not.
    pub fn unsettled_reads(&self, primitives: &Primitives<'ir>) -> FxHashSet<Value<'ir>> {
        let (mut reads, mut seen) = (FxHashSet::default(), FxHashSet::default());
        let mut pending = self.observers.clone();
        while let Some(instruction) = pending.pop() {
            if !seen.insert(instruction) || primitives.collective(instruction, Scope::Group).is_some() {
                continue;
            }
            if instruction.may_read() && !is_immutable_load(instruction) {
                reads.insert(instruction);
            }
            match instruction.next() {
                Some(next) => pending.push(next),
                None => pending.extend(instruction.block().successors().into_iter().filter_map(Block::first)),
            }
        }
        reads
    }

    /// Finds an observer that may be part of a wait. The function must be optimized, and have no unreachable
    /// blocks.
    pub fn wait(&self) -> Option<Value<'ir>> {
        let first = *self.observers.first()?;
        let order = Order::of(self.function);
        if !order.is_reducible() {
            return Some(first);
        }
        let mut polled = FxHashSet::default();
        let mut counted = FxHashMap::default();
        self.observers.iter().copied().find(|&observer| {
            // A call may take a lock that only a later call releases.
            let Some(pointer) = read_pointer(observer) else { return true };
            let loops = || order.loops[order.position(observer.block())].iter().copied();
            let may_end_loop = !loops()
                .all(|header| *counted.entry(header).or_insert_with(|| is_counted(&order, header)))
                && decides_anything(observer);
            let mut is_repeated =
                || !polled.insert(pointer) || loops().any(|header| may_recur(&order, header, pointer));
            may_end_loop || (is_poll(observer, pointer) && is_repeated())
        })
    }

    /// The observers that may poll in a loop until another work-item has acted.
    pub fn repeated_polls(&self) -> Vec<Value<'ir>> {
        if self.observers.is_empty() {
            return Vec::new();
        }
        let (order, mut counted) = (Order::of(self.function), FxHashMap::default());
        let is_irreducible = !order.is_reducible();
        let mut may_spin = |position: usize| {
            let mut loops = order.loops[position].iter();
            is_irreducible
                || !loops.all(|&header| *counted.entry(header).or_insert_with(|| is_counted(&order, header)))
        };
        let spinning: FxHashSet<Block> =
            order.blocks().filter(|&(position, _)| may_spin(position)).map(|(_, block)| block).collect();
        let polls = |observer| read_pointer(observer).is_none_or(|at| is_poll(observer, at));
        self.observers
            .iter()
            .copied()
            .filter(|&read| spinning.contains(&read.block()) && polls(read))
            .collect()
    }

    /// Whether an observer may read one address again and again, in a loop that stores nothing. A wait that
    /// gives up after some tries does so.
    pub fn has_idle_poll(&self) -> bool {
        let order = Order::of(self.function);
        self.observers.iter().any(|&observer| {
            let innermost = order.loops[order.position(observer.block())].last();
            innermost.zip(read_pointer(observer)).is_some_and(|(&header, pointer)| {
                let mut body = order.loop_blocks(header).flat_map(Block::instructions);
                may_recur(&order, header, pointer) && !body.any(|inner| inner.is(Opcode::LLVMStore))
            })
        })
    }
}

/// The functions that contain an observer, and all their transitive callers.
pub fn observing_functions<'ir>(
    module: Module<'ir>,
    primitives: &Primitives<'ir>,
) -> IndexSet<Function<'ir>> {
    let observes =
        |function: &Function| function.instructions().any(|inner| observes_directly(inner, primitives));
    let mut functions = module.definitions().filter(observes).collect();
    call_graph::add_callers(&mut functions);
    functions
}

struct Search<'a, 'ir> {
    primitives: &'a Primitives<'ir>,
    /// A cache of whether each function contains or calls an observer.
    observing: FxHashMap<Function<'ir>, bool>,
}

impl<'ir> Search<'_, 'ir> {
    fn is_observer(&mut self, instruction: Value<'ir>) -> bool {
        match instruction.callee().filter(|callee| !callee.is_declaration()) {
            Some(helper) => self.reaches_observer(helper),
            None => observes_directly(instruction, self.primitives),
        }
    }

    fn reaches_observer(&mut self, helper: Function<'ir>) -> bool {
        let (mut pending, mut seen) = (vec![helper], FxHashSet::from_iter([helper]));
        while let Some(function) = pending.pop() {
            let known = self.observing.get(&function).copied();
            if known.unwrap_or_else(|| {
                function.instructions().any(|inner| observes_directly(inner, self.primitives))
            }) {
                self.observing.insert(helper, true);
                return true;
            }
            let callees = known.is_none().then(|| call_graph::calls_in(function)).into_iter().flatten();
            pending.extend(callees.map(|(_, callee)| callee).filter(|&callee| seen.insert(callee)));
        }
        self.observing.extend(seen.into_iter().map(|function| (function, false)));
        false
    }
}

/// The pointer of an access, or the source of a copy. A volatile struct is read by copying it.
fn read_pointer(instruction: Value) -> Option<Value> {
    address::accessed_pointer(instruction)
        .or_else(|| address::is_copy(instruction).then(|| instruction.operand(1)))
}

fn observes_directly(instruction: Value, primitives: &Primitives) -> bool {
    if let Some(pointer) = read_pointer(instruction) {
        let has_result = instruction.is_used() || address::is_copy(instruction);
        return instruction.is_atomic_or_volatile() && has_result && !is_private(pointer);
    }
    // An unknown external function may contain an observer. Those of the C library never wait for a
    // work-item.
    let is_unknown = |callee: Function| {
        let has = |name| [instruction, *callee].iter().any(|owner| owner.function_attributes().has(name));
        callee.is_declaration() && !callee.has_library_name() && !has("nosync") && !has("noreturn")
    };
    primitives.is_foreign_effect(instruction) && instruction.callee().is_none_or(is_unknown)
}

fn is_private(pointer: Value) -> bool {
    pointer.underlying_objects().iter().all(|base| base.is(Opcode::LLVMAlloca))
}

fn is_immutable_load(read: Value) -> bool {
    effects::is_constant_load(read)
        || (read.is(Opcode::LLVMLoad)
            && read.operand(0).ty().address_space() == address_space::CONSTANT_SPACE)
}

/// Whether an observer may be polling for what another work-item wrote. Two cases are taken not to be: an
/// atomic addition of anything but a constant 0, which draws a number from a counter, and a volatile load
/// from an address that the work-item also stores to, which is using that memory for its own computation.
fn is_poll(observer: Value, pointer: Value) -> bool {
    use AtomicOp::*;
    match observer.opcode() {
        Some(Opcode::LLVMAtomicRMW) => {
            let adds = matches!(
                observer.atomic_op(),
                LLVMAtomicRMWBinOpAdd
                    | LLVMAtomicRMWBinOpSub
                    | LLVMAtomicRMWBinOpFAdd
                    | LLVMAtomicRMWBinOpFSub
            );
            !adds || observer.operand(1).is_zero()
        }
        Some(Opcode::LLVMLoad)
            if observer.is_volatile() && pointer.is_instruction() && !may_be_variable(pointer) =>
        {
            !pointer.users().any(|user| user.is(Opcode::LLVMStore) && user.operand(1) == pointer)
        }
        _ => true,
    }
}

/// Whether this may be a fixed place in a program's variable, whose address the stage `variables` loads from a table.
fn may_be_variable(pointer: Value) -> bool {
    let Some(base) = super::index::Index::exact(pointer).base() else { return false };
    base.is(Opcode::LLVMLoad) && {
        let table = address::base(base.operand(0));
        table.is(Opcode::LLVMIntToPtr) && !table.operand(0).is(Opcode::LLVMLoad)
    }
}

/// Whether an observer's result may affect a branch, directly or through memory.
fn decides_anything(observer: Value) -> bool {
    if address::is_copy(observer) {
        return true;
    }
    let (mut pending, mut seen) = (Vec::from_iter(observer.users()), FxHashSet::default());
    while let Some(value) = pending.pop() {
        match value.opcode() {
            _ if !seen.insert(value) => {}
            Some(Opcode::LLVMBr | Opcode::LLVMSwitch) => return true,
            Some(Opcode::LLVMCall) if value.may_write() => return true,
            Some(Opcode::LLVMStore) => {
                let uses = value
                    .operand(1)
                    .underlying_objects()
                    .into_iter()
                    .filter(|base| !base.is_constant() || base.as_global_value().is_some())
                    .flat_map(|base| Uses::of(base).consumers);
                pending.extend(
                    uses.map(|(user, _)| user).filter(|user| user.is_instruction() && user.may_read()),
                );
            }
            _ => pending.extend(value.users()),
        }
    }
    false
}

/// The backward slice of `roots` within the loop at `header`: the loop's instructions that they are computed
/// from.
fn sources<'ir>(
    order: &Order<'ir>,
    header: usize,
    roots: impl Iterator<Item = Value<'ir>>,
) -> FxHashSet<Value<'ir>> {
    let (mut pending, mut found) = (Vec::from_iter(roots), FxHashSet::default());
    while let Some(value) = pending.pop() {
        if order.defines(header, value) && found.insert(value) {
            pending.extend(value.operands());
        }
    }
    found
}

/// Whether `pointer` may have the same value in two iterations of the loop at `header`. It is taken to keep
/// advancing if it is computed from a phi of the header, with no selection, no wrapping operation such as a
/// mask or a remainder, and no dependence on an observed value.
fn may_recur(order: &Order, header: usize, pointer: Value) -> bool {
    use Opcode::*;
    let is_carried = |value: &Value| value.is(LLVMPHI) && order.position(value.block()) == header;
    let may_stall = |value: &Value| {
        let is_irregular =
            matches!(value.opcode(), Some(LLVMPHI | LLVMSelect | LLVMAnd | LLVMXor | LLVMURem | LLVMSRem));
        (is_irregular && !is_carried(value)) || effects::runs_for_each_item(*value)
    };
    let sources = sources(order, header, [pointer].into_iter());
    !sources.iter().any(is_carried) || sources.iter().any(may_stall)
}

/// Whether a loop is a counted one: it exits only through tests that run in every iteration, and that no
/// observer's result can affect.
fn is_counted(order: &Order, header: usize) -> bool {
    let blocks: Vec<Block> = order.loop_blocks(header).collect();
    let leaves = |block: &&Block| {
        let goes_on_outside =
            |to: Block| !order.is_in_loop(to, header) && !to.terminator().is(Opcode::LLVMUnreachable);
        block.successors().into_iter().any(goes_on_outside)
    };
    let exits: Vec<Block> = blocks.iter().filter(leaves).copied().collect();
    let is_latch = |block: Block| block.successors().contains(&blocks[0]);
    let is_always_run =
        |&exit: &Block| exit == blocks[0] || blocks.iter().all(|&block| is_latch(block) == (block == exit));

    let written: FxHashSet<Value> = blocks
        .iter()
        .flat_map(|block| block.instructions())
        .filter(|&write| write.is(Opcode::LLVMStore) || address::is_copy(write))
        .flat_map(|write| write.operand(write.is(Opcode::LLVMStore).into()).underlying_objects())
        .collect();
    let may_be_observed = |value: &Value| match value.opcode() {
        // A phi outside the header depends on a branch, which an observer may control.
        Some(Opcode::LLVMPHI) => value.block() != blocks[0],
        _ if effects::runs_for_each_item(*value) => true,
        Some(Opcode::LLVMLoad) => value
            .operand(0)
            .underlying_objects()
            .iter()
            .any(|base| base.is(Opcode::LLVMAlloca) || written.contains(base)),
        _ => value.may_read(),
    };
    let tested = sources(order, header, exits.iter().filter_map(|exit| exit.condition()));
    exits.iter().all(is_always_run)
        && tested.iter().any(|value| value.is(Opcode::LLVMPHI))
        && !tested.iter().any(may_be_observed)
}
