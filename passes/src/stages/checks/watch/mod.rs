//! For `ncpu check`, hands a function's accesses to the hooks of `checker/accesses.c`.
//!
//! A plain load or store becomes a call, which also looks for races. An atomic, a copy or a fill stays, with an address
//! or a size that a hook has approved, and gets the race detector's hooks afterwards. `objects` says what each pointer
//! may reach, and `taint` which bits of each value come from unwritten memory.

mod objects;
mod prepare;
mod taint;

use self::objects::{Objects, is_fill};
pub use self::prepare::prepare;
use self::taint::{Taint, Taints, mask_type};
use super::accesses::{Waits, acts_as_atomic, is_marked_as_copy, mark_as_copy, store_of_update};
use super::sites::Sites;
use crate::analysis::address;
use crate::analysis::order::Order;
use crate::llvm::{AtomicOp, Builder, Function, Module, Opcode, Value};
use crate::model::hooks::effect::{READS, USES_VALUE, WRITES};
use crate::model::hooks::{Hook, QUICK_SIZES};
use crate::model::primitive::{Collective, Primitive, Primitives};
use crate::model::routine::Routine;

/// The bits of an origin, as in `watch.h`.
const FROM_LOAD: u64 = 1 << 20;
const FROM_VARIABLE: u64 = 1 << 21;
const SLOT_ALIGNMENT: u32 = 16;

/// What is done with a value, in the order of `accesses.c`.
#[derive(Clone, Copy)]
enum Use {
    Branch,
    Address,
    Sharing,
}

struct Watcher<'a, 'ir> {
    module: Module<'ir>,
    primitives: &'a Primitives<'ir>,
    sites: &'a mut Sites,
    waits: Waits,
    checker: Value<'ir>,
    /// It has room for the largest value that the function loads or stores, and for its mask.
    slot: Value<'ir>,
    objects: Objects<'ir>,
    taints: Taints<'a, 'ir>,
}

pub fn instrument<'ir>(
    function: Function<'ir>,
    primitives: &Primitives<'ir>,
    sites: &mut Sites,
    waits: Waits,
) {
    function.remove_unreachable_blocks();
    // An object holds its variable's address from the start of the function.
    let marks_life = |call: Value| call.intrinsic().is_some_and(|name| name.starts_with("llvm.lifetime."));
    function
        .instructions()
        .filter(|&call| marks_life(call) || Hook::Pin.is_called_by(call))
        .for_each(Value::erase);
    let is_marker = |call: Value| Hook::Unwritten.is_called_by(call);
    if Routine::of(function).is_none() {
        let (module, order) = (function.module(), Order::of(function));
        let instructions = Vec::from_iter(order.blocks().flat_map(|(_, block)| block.instructions()));
        let checker = Hook::Current.call(&Builder::at_start(function), &[]);
        let objects = Objects::new(function, checker, primitives);
        let largest = instructions
            .iter()
            .filter(|access| access.is_access())
            .map(|&access| size_of_access(access))
            .max();
        let slot = Builder::at_start(function).alloca(module.int(8).array(2 * largest.unwrap_or(0)));
        slot.set_alignment(SLOT_ALIGNMENT);
        let taints =
            Taints::new(function, primitives, |value| value.is(Opcode::LLVMLoad) || is_marker(value));
        let mut watcher = Watcher { module, primitives, sites, waits, checker, slot, objects, taints };
        instructions.into_iter().for_each(|instruction| watcher.visit(instruction));
        watcher.objects.finish();
        watcher.taints.finish();
    }
    for marker in Vec::from_iter(function.instructions().filter(|&call| is_marker(call))) {
        marker.replace_and_erase(marker.ty().zero());
    }
}

fn size_of_access(access: Value) -> u64 {
    access.function().module().layout().store_size(address::accessed_value(access).ty())
}

impl<'ir> Watcher<'_, 'ir> {
    fn visit(&mut self, instruction: Value<'ir>) {
        if let Some(pointer) = address::accessed_pointer(instruction) {
            return self.access(instruction, pointer);
        }
        if address::is_copy(instruction) || is_fill(instruction) {
            return self.copy_or_fill(instruction);
        }
        if Hook::Pixel.is_called_by(instruction) {
            instruction.set_operand(0, self.checker);
            return instruction.set_operand(1, self.sites.of(instruction));
        }
        if Hook::Unwritten.is_called_by(instruction) {
            let origin = self.module.i64(self.sites.number_of(instruction) | FROM_VARIABLE);
            return self.taints.set(instruction, Taint { mask: instruction.ty().all_ones(), origin });
        }
        if let Some(Primitive::Collective(_, collective)) = self.primitives.called_by(instruction) {
            // The report of a divergent barrier looks for its line among the sites.
            self.sites.number_of(instruction);
            // The others take the values of only some work-items.
            if matches!(collective, Collective::Reduce(_)) {
                self.require_written(instruction, instruction.operand(0), Use::Sharing);
            }
        } else if instruction.is(Opcode::LLVMSwitch)
            || (instruction.is(Opcode::LLVMBr) && instruction.operand_count() > 1)
        {
            self.require_written(instruction, instruction.operand(0), Use::Branch);
        }
        self.taints.follow(instruction);
    }

    fn require_written(&mut self, user: Value<'ir>, value: Value<'ir>, how: Use) {
        if let Some(taint) = self.taints.of(value) {
            let builder = Builder::before(user);
            let arguments = [
                self.checker,
                taint.origin_if_any(&builder),
                self.sites.of(user),
                self.module.i64(how as u64),
            ];
            Hook::Use.call(&builder, &arguments);
        }
    }

    /// The pointer's object and its address, as hooks take them. An index out of bounds may have made it poison.
    fn target(&mut self, user: Value<'ir>, pointer: Value<'ir>) -> [Value<'ir>; 2] {
        self.require_written(user, pointer, Use::Address);
        let steps = std::iter::successors(Some(pointer), |&pointer| address::derived_from(pointer));
        steps.filter(|step| step.is(Opcode::LLVMGetElementPtr)).for_each(Value::drop_poison_flags);
        let (object, builder) = (self.objects.of(pointer), Builder::before(user));
        [object, builder.freeze(builder.pointer_cast(pointer, self.module.pointer()))]
    }

    fn access(&mut self, access: Value<'ir>, pointer: Value<'ir>) {
        let size = size_of_access(access);
        if size == 0 || self.objects.needs_no_check(pointer, size, !access.is(Opcode::LLVMLoad)) {
            return;
        }
        let [object, address] = self.target(access, pointer);
        let (builder, module, site) = (Builder::before(access), self.module, self.sites.number_of(access));
        let common = [self.checker, object, address, self.slot, module.i64(site)];
        let call = |hook: Hook, own: &[Value<'ir>]| {
            hook.call(&builder, &[&common, own, &[module.i64(size)]].concat())
        };
        let (quick, mask_place) =
            (Some(size).filter(|size| QUICK_SIZES.contains(size)), builder.offset_by(self.slot, size));
        if acts_as_atomic(access, self.waits) {
            let allowed = call(Hook::Guard, &[module.i64(effects_of_atomic(access))]);
            address::set_accessed_pointer(access, builder.pointer_cast(allowed, pointer.ty()));
            if !access.is(Opcode::LLVMLoad) {
                self.require_written(access, address::accessed_value(access), Use::Sharing);
            }
        } else if access.is(Opcode::LLVMLoad) {
            // The change of a bit-field or of a vector's element only copies the rest.
            if let Some(store) = store_of_update(access).filter(|store| !store.operand(0).is(Opcode::LLVMAnd))
            {
                mark_as_copy(store);
            }
            call(Hook::Load(quick), &[module.i64(prepare::may_be_speculated(access).into())]);
            let value = builder.load_aligned(access.ty(), self.slot, SLOT_ALIGNMENT);
            if let Some(ty) = mask_type(module, access.ty()) {
                let mask = builder.load_aligned(ty, mask_place, 1);
                self.taints.set(value, Taint { mask, origin: module.i64(site | FROM_LOAD) });
            }
            access.replace_and_erase(value);
        } else {
            let (value, taint) = (access.operand(0), self.taints.of(access.operand(0)));
            builder.store_aligned(builder.freeze(value), self.slot, SLOT_ALIGNMENT);
            let origin = taint.map_or(module.i64(0), |taint| {
                builder.store_aligned(taint.mask, mask_place, 1);
                taint.origin_if_any(&builder)
            });
            call(Hook::Store(quick), &[origin, module.i64(part_size(access))]);
            access.erase();
        }
    }

    fn copy_or_fill(&mut self, call: Value<'ir>) {
        let is_safe = |side: usize| {
            let size = call.operand(2).as_unsigned();
            size.is_some_and(|size| self.objects.needs_no_check(call.operand(side), size, side == 0))
        };
        if is_safe(0) && (is_fill(call) || is_safe(1)) {
            return;
        }
        self.require_written(call, call.operand(2), Use::Address);
        let (builder, word) = (Builder::before(call), self.module.int(64));
        let target = self.target(call, call.operand(0));
        let (hook, source) = match is_fill(call) {
            true => {
                let mask = self.taints.of(call.operand(1)).map(|taint| builder.resize(taint.mask, word));
                (Hook::Fill, vec![mask.unwrap_or(word.zero())])
            }
            false => (Hook::Copy, self.target(call, call.operand(1)).into()),
        };
        let last = [self.sites.of(call), builder.resize(call.operand(2), word)];
        let size = hook.call(&builder, &[&[self.checker][..], &target, &source, &last].concat());
        call.set_operand(2, builder.resize(size, call.operand(2).ty()));
        // It may now be empty, at an address that is not valid.
        call.drop_undefined_behavior();
    }
}

fn effects_of_atomic(atomic: Value) -> u64 {
    match atomic.opcode() {
        Some(Opcode::LLVMLoad) => READS | USES_VALUE,
        Some(Opcode::LLVMStore) => WRITES,
        Some(Opcode::LLVMAtomicRMW) if atomic.atomic_op() == AtomicOp::LLVMAtomicRMWBinOpXchg => {
            READS | WRITES
        }
        _ => READS | USES_VALUE | WRITES,
    }
}

/// A store in global memory uses its value if each part of so many bytes is tainted. 0 means never.
fn part_size(store: Value) -> u64 {
    let (value, layout) = (store.operand(0), store.function().module().layout());
    match value.ty() {
        _ if is_marked_as_copy(store) => 0,
        // An optimizer copies a small struct as one number, with its padding.
        _ if value.is(Opcode::LLVMLoad) => 1,
        ty => layout.store_size(ty.scalar()),
    }
}
