//! Bounds the code of masked accesses, gathers and scatters for which the processor has no instruction.
//!
//! The code generator expands each into scalar code for every lane, with a branch if the mask is not constant.
//! Without the branches that is the fastest way to gather or scatter. So the accesses that are expected to run most
//! often lose their masks, and are left to it. The others become hardware gathers where those exist, and otherwise
//! loops. A contiguous load mostly needs no mask at all.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::emit::control::LIKELY;
use crate::emit::lanes;
use crate::llvm::{Builder, Function, MaskedAccess, Opcode, Predicate, Type, Value};
use crate::model::context::Context;
use crate::model::target::VectorIsa;

/// The most lanes that are expanded in one function. A lane that needs a branch counts as [`BRANCHING`].
const MAX_EXPANDED: u32 = 192;
const BRANCHING: u32 = 3;
/// With this many lanes, a loop over the active ones beats a branch for each, which is often mispredicted.
const MANY_LANES: u32 = 8;
const PAGE_BYTES: i64 = 4096;
/// No lanes are expanded in a block that runs this many times less often than the one before it.
const RARE: u64 = 1_000;

pub fn run(function: Function, context: &Context) {
    // A sanitizer would object to a load of more than the kernel asked for.
    let (target, may_overread) = (&context.target, !context.options.sanitize_address);
    let is_expanded =
        |&call: &Value| MaskedAccess::of(call).is_some() && !target.machine.has_instruction_for(call);
    let mut calls: Vec<Value> = function.instructions().filter(is_expanded).collect();
    if calls.is_empty() {
        return;
    }
    let frequencies = function.block_frequencies();
    calls.sort_by_key(|call| Reverse(frequencies[&call.block()]));
    let is_rare = |call: &Value| {
        let own = frequencies[&call.block()];
        call.block().predecessors().any(|before| frequencies.get(&before).is_some_and(|its| its / RARE > own))
    };
    let rare: FxHashSet<Value> = calls.iter().copied().filter(is_rare).collect();
    let mut slots = Slots::default();
    // That choice is for a hot kernel, which is worth more code.
    let avoids_gathers = context.options.choices.avoids_gathers;
    let mut lanes_left = if avoids_gathers { 4 * MAX_EXPANDED } else { MAX_EXPANDED };
    let (mut uses_gathers, mut masked) = (false, Vec::new());
    for call in calls {
        let (access, size) = (operands_of(call), element_size(call));
        let element = access.values.ty().element();
        let has_gather = matches!(target.isa, VectorIsa::Avx2 | VectorIsa::Avx512)
            && !avoids_gathers
            && !access.is_store
            && access.is_scattered()
            && access.mask.ty().lanes() >= 4;
        let is_rare = rare.contains(&call);
        let is_bytes = function.module().layout().bits(element) == u64::from(8 * size);
        let is_run = is_bytes && !access.is_scattered() && !access.mask.is_constant();
        let sheds_mask = is_bytes && !is_run && !access.mask.is_constant();
        let has_branches = !access.mask.is_constant() && !sheds_mask;
        let lanes = access.mask.ty().lanes() * if has_branches { BRANCHING } else { 1 };
        if is_run && !access.is_store && !is_rare && may_overread {
            load_within_page(call, &mut slots);
        } else if is_run && access.mask.ty().lanes() >= MANY_LANES {
            into_loop(call, &mut slots);
        } else if lanes <= lanes_left && !is_rare {
            lanes_left -= lanes;
            masked.extend(sheds_mask.then_some((call, has_gather && matches!(size, 4 | 8))));
        } else if has_gather && matches!(size, 4 | 8) {
            uses_gathers = true;
        } else if has_gather
            && size < 4
            && access.alignment >= size
            && function.module().layout().bits(element) >= 8
        {
            uses_gathers = true;
            gather_words(call);
        } else if is_bytes {
            into_loop(call, &mut slots);
        }
    }
    // A function that has one hardware gather has them wherever it can.
    for (call, _) in masked.into_iter().filter(|&(_, has_gather)| !(has_gather && uses_gathers)) {
        divert_inactive_lanes(call, &mut slots);
    }
    if uses_gathers {
        // Without this tuning flag, LLVM avoids the gather instructions of some processors with AVX2.
        let attributes = function.function_attributes();
        let features = attributes.string("target-features").filter(|features| !features.is_empty());
        attributes.set_string(
            "target-features",
            &features.map_or("+fast-gather".to_owned(), |list| list + ",+fast-gather"),
        );
    }
}

fn operands_of(call: Value) -> MaskedAccess {
    MaskedAccess::of(call).expect("the access is masked")
}

fn element_size(call: Value) -> u32 {
    call.function().module().layout().size(operands_of(call).values.ty().element()) as u32
}

/// Loads all lanes, where they lie in one page with an active lane and so cannot fault.
fn load_within_page<'ir>(call: Value<'ir>, slots: &mut Slots<'ir>) {
    let access = operands_of(call);
    let (ty, lane_by_lane) = (access.values.ty(), call.duplicate());
    let loaded = Builder::detour(call, |builder| {
        let word = builder.module.int(64);
        let within = builder.and(builder.pointer_cast(access.pointer, word), word.int(PAGE_BYTES - 1));
        let last_start = word.int(PAGE_BYTES - builder.module.layout().store_size(ty) as i64);
        let is_safe = builder.both(
            lanes::any(builder, access.mask),
            builder.compare(Predicate::LLVMIntSLE, within, last_start),
        );
        let whole = || {
            let all = builder.load_aligned(ty, access.pointer, 1);
            // LLVM then draws no conclusions from the bytes that lie outside the object.
            all.set_volatile();
            vec![builder.select(access.mask, all, access.values)]
        };
        let masked = || {
            builder.insert(lane_by_lane);
            vec![lane_by_lane]
        };
        builder.choose(is_safe, LIKELY, whole, masked)[0]
    });
    call.replace_and_erase(loaded);
    into_loop(lane_by_lane, slots);
}

/// Points the inactive lanes of a gather or a scatter at a stack slot. A branch for each would often be mispredicted.
fn divert_inactive_lanes<'ir>(call: Value<'ir>, slots: &mut Slots<'ir>) {
    let access = operands_of(call);
    let (builder, mask) = (Builder::before(call), access.mask);
    let element = access.values.ty().element();
    let slot = *slots.entry((element, false)).or_insert_with(|| builder.stack_slot(element));
    slot.set_alignment(slot.alignment().max(access.alignment));
    let spare = builder.splat(builder.pointer_cast(slot, access.pointer.ty().scalar()), mask.ty().lanes());
    let (pointers, all) = (builder.select(mask, access.pointer, spare), mask.ty().all_ones());
    if access.is_store {
        lanes::store(&builder, access.values, pointers, access.alignment, all);
        call.erase();
    } else {
        let loaded = lanes::load(&builder, access.values.ty(), pointers, access.alignment, all);
        call.replace_and_erase(builder.select(mask, loaded, access.values));
    }
}

/// Gathers elements of one or two bytes as the aligned 32-bit words that hold them. Such a word lies in the
/// same page as its element, and no optimization follows that could object to the extra bytes.
fn gather_words(call: Value) {
    let access = operands_of(call);
    let builder = Builder::before(call);
    let (module, count) = (builder.module, access.mask.ty().lanes());
    let words = module.int(32).vector(count);
    let address = builder.pointer_cast(access.pointer, module.int(64).vector(count));
    let aligned = builder.and(address, address.ty().int(-4));
    let pointers = builder.cast(Opcode::LLVMIntToPtr, aligned, access.pointer.ty());
    let byte = builder.and(builder.resize(address, words), words.int(3));
    let loaded = lanes::load(&builder, words, pointers, 4, access.mask);
    let shifted = builder.lshr(loaded, builder.mul(byte, words.int(8)));
    let own = builder.resize(shifted, module.int(8 * element_size(call)).vector(count));
    let own = builder.bitcast(own, access.values.ty());
    call.replace_and_erase(builder.select(access.mask, own, access.values));
}

/// The stack slots of one function. Each is for one type, and for either addresses or values.
type Slots<'ir> = FxHashMap<(Type<'ir>, bool), Value<'ir>>;

fn into_loop<'ir>(call: Value<'ir>, slots: &mut Slots<'ir>) {
    let access = operands_of(call);
    const SLOT_ALIGNMENT: u32 = 16;
    let (ty, element) = (access.values.ty(), access.values.ty().element());
    let loaded = Builder::detour(call, |builder| {
        let mut spill = |vector: Value<'ir>, is_addresses: bool| {
            let slot =
                *slots.entry((vector.ty(), is_addresses)).or_insert_with(|| builder.stack_slot(vector.ty()));
            slot.set_alignment(SLOT_ALIGNMENT);
            builder.store_aligned(vector, slot, SLOT_ALIGNMENT);
            slot
        };
        let values = spill(access.values, false);
        let addresses = access.is_scattered().then(|| spill(access.pointer, true));
        let alignment = access.alignment.min(element_size(call));
        lanes::fold_active(builder, access.mask, builder.module.int(1).poison(), |nothing, lane| {
            let pointer = access.pointer.ty().scalar();
            let theirs = match addresses {
                Some(addresses) => builder.load(pointer, builder.index(pointer, addresses, &[lane])),
                None => builder.index(element, access.pointer, &[lane]),
            };
            let ours = builder.index(element, values, &[lane]);
            let (from, to) = if access.is_store { (ours, theirs) } else { (theirs, ours) };
            builder.store_aligned(builder.load_aligned(element, from, alignment), to, alignment);
            nothing
        });
        (!access.is_store).then(|| builder.load_aligned(ty, values, SLOT_ALIGNMENT))
    });
    match loaded {
        Some(loaded) => call.replace_and_erase(loaded),
        None => call.erase(),
    }
}
