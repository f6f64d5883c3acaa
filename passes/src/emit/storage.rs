//! Lays out *storage*, the memory in which each work-item has its own copy of spilled values and private
//! variables, and moves allocas into it.
//!
//! Storage is a structure of arrays, each with an element for every work-item. An alloca that is only loaded
//! and stored is *interleaved*: it is divided into equal *units*, and each unit is one such array.
//! Neighboring work-items that use the same index then access adjacent bytes, which vectorizes without
//! gathers. Any other alloca is kept whole, as one element of one array.

use ncpu_abi::SCRATCH_ALIGN;

use crate::analysis::address::{self, Uses};
use crate::analysis::allocas;
use crate::llvm::{Builder, Function, Opcode, Type, Value};
use crate::model::inputs::Input;
use crate::model::primitive::Id;
use crate::model::region::Array;

pub struct Storage<'ir> {
    memory: Input,
    capacity: Input,
    slot: Input,
    pub bytes_per_item: u64,
    /// The moved allocas that have debug information, each with the stack slot in which a debugger finds its
    /// new address.
    described: Vec<(Value<'ir>, Whole)>,
}

/// An alloca that is not interleaved, and so is one element of an array.
#[derive(Clone, Copy)]
struct Whole {
    array: Array,
    size: u64,
    alignment: u64,
}

impl<'ir> Storage<'ir> {
    /// Storage that lives as long as the work-group, for what crosses its barriers.
    pub fn of_group() -> Storage<'ir> {
        let slot = Input::Id(Id::LocalLinearId);
        Storage {
            memory: Input::GroupStorage,
            capacity: Input::GroupCapacity,
            slot,
            bytes_per_item: 0,
            described: Vec::new(),
        }
    }

    /// Storage that lives while one tile or sub-group runs one region.
    pub fn of_tile() -> Storage<'ir> {
        Storage {
            memory: Input::TileStorage,
            capacity: Input::TileCapacity,
            slot: Input::TileSlot,
            bytes_per_item: 0,
            described: Vec::new(),
        }
    }

    pub fn reserve(&mut self, size: u64, alignment: u64) -> Array {
        let start = self.bytes_per_item.next_multiple_of(alignment);
        self.bytes_per_item = start + size;
        Array(start)
    }

    pub fn reserve_for(&mut self, function: Function<'ir>, ty: Type<'ir>) -> Array {
        let layout = function.module().layout();
        self.reserve(layout.size(ty), u64::from(layout.alignment(ty)).min(SCRATCH_ALIGN))
    }

    fn start(&self, builder: &Builder<'ir>, array: Array) -> Value<'ir> {
        let function = builder.function();
        array.start(builder, self.memory.of(function), self.capacity.of(function))
    }

    /// The address of the current work-item's element of an array.
    fn element(&self, builder: &Builder<'ir>, array: Array, size: u64) -> Value<'ir> {
        let before = builder.mul(self.slot.of(builder.function()), builder.module.i64(size));
        builder.offset(self.start(builder, array), before)
    }

    pub fn load(&self, builder: &Builder<'ir>, array: Array, ty: Type<'ir>) -> Value<'ir> {
        let (size, alignment) = size_and_alignment(builder, ty);
        builder.load_aligned(ty, self.element(builder, array, size), alignment)
    }

    pub fn store(&self, builder: &Builder<'ir>, array: Array, value: Value<'ir>) {
        let (size, alignment) = size_and_alignment(builder, value.ty());
        builder.store_aligned(value, self.element(builder, array, size), alignment);
    }

    /// Moves an alloca into this storage. It must be in the entry block and have a constant size.
    pub fn adopt(&mut self, alloca: Value<'ir>, may_interleave: bool) {
        let size = allocas::size(alloca).expect("only variables of constant size are moved");
        let uses = Uses::of(alloca);
        let builder = Builder::at_start(alloca.function());
        let place = match interleaving_unit(alloca, &uses).filter(|_| may_interleave) {
            Some(unit) => {
                let array = self.reserve(size.next_multiple_of(unit), unit);
                let start = self.start(&builder, array);
                for (consumer, _) in uses.consumers.into_iter().collect::<indexmap::IndexSet<_>>() {
                    if consumer.is(Opcode::LLVMCall) {
                        expand_bulk_operation(consumer, unit);
                    }
                }
                for (access, _) in Uses::of(alloca).consumers {
                    self.interleave(access, start, unit);
                }
                start
            }
            None => {
                let alignment = u64::from(alloca.alignment());
                let slack = if alignment > SCRATCH_ALIGN { alignment } else { 0 };
                let size = size.next_multiple_of(alignment) + slack;
                let whole =
                    Whole { array: self.reserve(size, alignment.min(SCRATCH_ALIGN)), size, alignment };
                let address = self.address(&builder, whole);
                if !may_interleave && alloca.is_declared() {
                    let slot = builder.stack_slot(address.ty());
                    alloca.declare_through(slot);
                    builder.store(address, slot);
                    self.described.push((slot, whole));
                }
                address
            }
        };
        alloca.replace_and_erase(builder.pointer_cast(place, alloca.ty()));
    }

    fn address(&self, builder: &Builder<'ir>, whole: Whole) -> Value<'ir> {
        let element = self.element(builder, whole.array, whole.size);
        if whole.alignment > SCRATCH_ALIGN { builder.align_up(element, whole.alignment) } else { element }
    }

    /// Refills the debugger's stack slots and repeats their debug declarations. Each region needs this at its
    /// start, since it has a stack frame of its own.
    pub fn describe_again(&self, builder: &Builder<'ir>) {
        for &(slot, whole) in &self.described {
            slot.repeat_declarations(builder.store(self.address(builder, whole), slot));
        }
    }

    /// Redirects one access to the interleaved layout. The kernel's address arithmetic is left as it is, as
    /// if the variable were contiguous at `start`, and the offset that it yields is remapped here.
    fn interleave(&self, access: Value<'ir>, start: Value<'ir>, unit: u64) {
        let Some(pointer) = address::accessed_pointer(access) else { return };
        let builder = Builder::before(access);
        let (module, function) = (builder.module, builder.function());
        let address = |pointer| builder.pointer_cast(pointer, module.int(64));
        let offset = builder.sub(address(pointer), address(start));
        let size = module.layout().store_size(address::accessed_value(access).ty());
        let within = if size == unit { module.i64(0) } else { builder.and(offset, module.i64(unit - 1)) };
        let row = builder.mul(builder.sub(offset, within), self.capacity.of(function));
        let own = builder.add(builder.mul(self.slot.of(function), module.i64(unit)), within);
        address::set_accessed_pointer(access, builder.offset(builder.offset(start, row), own));
        access.set_alignment(size as u32);
    }
}

fn size_and_alignment(builder: &Builder, ty: Type) -> (u64, u32) {
    let layout = builder.module.layout();
    (layout.size(ty), layout.alignment(ty).min(SCRATCH_ALIGN as u32))
}

pub fn can_be_interleaved(alloca: Value) -> bool {
    interleaving_unit(alloca, &Uses::of(alloca)).is_some()
}

/// The unit by which an alloca can be interleaved, which is the size of its largest load or store. `None` if
/// its address escapes, or if an access might straddle two units.
pub fn interleaving_unit(alloca: Value, uses: &Uses) -> Option<u64> {
    let layout = alloca.function().module().layout();
    let is_own = |&pointer: &Value| {
        address::derived_from(pointer).is_some() || pointer.underlying_objects() == [alloca]
    };
    if uses.escapes() || !uses.pointers.iter().all(is_own) {
        return None;
    }
    let mut unit = 0;
    for &(access, _) in uses.consumers.iter().filter(|(user, _)| address::accessed_pointer(*user).is_some()) {
        let size = layout.store_size(address::accessed_value(access).ty());
        if !size.is_power_of_two() || size > access.alignment().min(alloca.alignment()).min(64).into() {
            return None;
        }
        unit = unit.max(size);
    }
    let is_whole_units = |&(call, pointer): &(Value, Value)| {
        let side = usize::from(call.operand(0) != pointer);
        let is_within_alloca =
            || [0, 1].iter().all(|&side| call.operand(side).underlying_objects().contains(&alloca));
        call.intrinsic() != Some("llvm.memmove")
            && !call.is_atomic_or_volatile()
            && !is_within_alloca()
            && call
                .operand(2)
                .as_int()
                .is_some_and(|length| length > 0 && (length as u64).is_multiple_of(unit))
            && call.parameter_attributes(side).number("align").is_some_and(|alignment| alignment >= unit)
    };
    (unit > 0 && uses.consumers.iter().filter(|(user, _)| user.is(Opcode::LLVMCall)).all(is_whole_units))
        .then_some(unit)
}

/// Replaces a `memset` or `memcpy` with a loop that stores one unit at a time.
fn expand_bulk_operation(call: Value, unit: u64) {
    Builder::detour(call, |builder| {
        let module = builder.module;
        let ty = if unit <= 8 { module.int(unit as u32 * 8) } else { module.int(64).vector(unit as u32 / 8) };
        let alignment = |side| call.parameter_attributes(side).number("align").unwrap_or(1).min(unit) as u32;
        builder.repeat(
            (module.i64(0), builder.resize(call.operand(2), module.int(64))),
            unit as u32,
            |offset| {
                let source = call.operand(1);
                let value = if source.ty().is_pointer() {
                    builder.load_aligned(ty, builder.offset(source, offset), alignment(1))
                } else {
                    builder.bitcast(builder.splat(source, unit as u32), ty)
                };
                builder.store_aligned(value, builder.offset(call.operand(0), offset), alignment(0));
            },
        );
    });
    call.erase();
}
