//! Adds the hooks for the accesses, atomics and fences of one function.

use super::sites::Sites;
use crate::analysis::address;
use crate::llvm::{AtomicOp, Builder, Function, Opcode, Ordering, Value};
use crate::model::address_space::{self, CONSTANT_SPACE, GLOBAL_SPACE};
use crate::model::hooks::effect::*;
use crate::model::hooks::{Hook, QUICK_SIZES};
use crate::model::kernel_function;
use crate::model::primitive::Primitives;

/// LLVM divides the copy of a struct into loads of its members and of its padding, and passes this kind of metadata on to
/// them. With an empty node it means nothing else.
const COPY_MARK: &str = "llvm.access.group";

pub fn mark_copies(function: Function) {
    let copies = function.instructions().filter(|call| call.intrinsic() == Some("llvm.memcpy"));
    copies.for_each(mark_as_copy);
}

pub fn mark_as_copy(instruction: Value) {
    instruction.set_metadata(COPY_MARK, Some(instruction.function().module().node(&[])));
}

pub fn is_marked_as_copy(instruction: Value) -> bool {
    instruction.metadata(COPY_MARK) == Some(instruction.function().module().node(&[]))
}

/// Whether a kernel [waits](crate::analysis::synchronization). In one that does, ncpu lets accesses that state no order
/// acquire and release.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Waits {
    #[default]
    Never,
    /// The atomics of OpenCL 1.2 do so.
    Perhaps,
    /// Volatile accesses do too. Without a loop that polls, they more likely count on work-items running in lockstep.
    InLoop,
}

pub struct Instrumenter<'a, 'ir> {
    pub function: Function<'ir>,
    pub primitives: &'a Primitives<'ir>,
    pub sites: &'a mut Sites,
    pub checks_races: bool,
    pub checks_bounds: bool,
    /// A fence orders nothing without an atomic.
    pub checks_fences: bool,
    pub waits: Waits,
}

/// The bytes that an instruction reads or writes through one pointer.
#[derive(Clone, Copy)]
struct Extent<'ir> {
    instruction: Value<'ir>,
    pointer: Value<'ir>,
    size: Value<'ir>,
}

impl<'ir> Instrumenter<'_, 'ir> {
    pub fn run(mut self) {
        let instructions = self.function.instructions();
        let checker = Hook::Current.call(&Builder::at_start(self.function), &[]);
        let mut order = None;
        for instruction in instructions {
            if Hook::Order.is_called_by(instruction) {
                order = Some(instruction.operand(0));
                instruction.erase();
            } else if let Some(pointer) = address::accessed_pointer(instruction) {
                self.access(checker, instruction, pointer, order.take_if(|_| is_atomic(instruction)));
            } else if instruction.is(Opcode::LLVMFence) && self.checks_fences {
                let scope = if instruction.is_within_thread() { STAYS_IN_GROUP } else { 0 };
                let effects = self.function.module().i64(effects_of(instruction.ordering()) | scope);
                Hook::Fence.call(&Builder::before(instruction), &[checker, effects]);
            } else if instruction.is(Opcode::LLVMCall) {
                self.call(checker, instruction);
            }
        }
        if !checker.is_used() {
            checker.erase();
        }
    }

    fn access(
        &mut self,
        checker: Value<'ir>,
        access: Value<'ir>,
        pointer: Value<'ir>,
        order: Option<Value<'ir>>,
    ) {
        let module = self.function.module();
        let bytes = module.layout().store_size(address::accessed_value(access).ty());
        let extent = Extent { instruction: access, pointer, size: module.i64(bytes) };
        if bytes == 0 || !self.needs_race_check(checker, extent) {
            return;
        }
        if acts_as_atomic(access, self.waits) {
            return self.atomic(checker, extent, order);
        }
        let (builder, quick) =
            (Builder::before(access), Some(bytes).filter(|bytes| QUICK_SIZES.contains(bytes)));
        let (start, site) = (builder.pointer_cast(pointer, module.int(64)), self.sites.of(access));
        if access.is(Opcode::LLVMLoad) {
            match (quick, may_be_unwritten(access)) {
                (Some(_), false) => _ = Hook::Read(quick).call(&builder, &[checker, start, site]),
                (_, is_unused) => {
                    self.read(checker, extent, if is_unused { READS } else { READS | USES_VALUE })
                }
            }
        } else if let Some([low, high]) = quick.and_then(|_| words_of(&builder, access.operand(0))) {
            Hook::Write(quick).call(&builder, &[checker, start, site, low, high]);
        } else {
            let copy = builder.stack_slot(access.operand(0).ty());
            builder.store(access.operand(0), copy);
            self.write(checker, extent, copy, module.i64(0));
        }
    }

    fn call(&mut self, checker: Value<'ir>, call: Value<'ir>) {
        let (module, builder) = (self.function.module(), Builder::before(call));
        let extent = |index: usize| {
            let size = builder.resize(call.operand(2), module.int(64));
            Extent { instruction: call, pointer: call.operand(index), size }
        };
        match call.intrinsic() {
            _ if address::is_copy(call) && call.is_atomic_or_volatile() && self.waits == Waits::InLoop => {
                for (side, effects) in [(0, WRITES | RELEASES), (1, READS | ACQUIRES)] {
                    let extent = extent(side);
                    if self.needs_race_check(checker, extent) {
                        self.volatile_words(checker, extent, side, effects);
                    }
                }
            }
            _ if address::is_copy(call) => {
                if self.needs_race_check(checker, extent(1)) {
                    let effects = if may_hold_padding(call.operand(0)) { READS } else { READS | USES_VALUE };
                    self.read(checker, extent(1), effects);
                }
                if self.needs_race_check(checker, extent(0)) {
                    self.write(
                        checker,
                        extent(0),
                        builder.pointer_cast(call.operand(1), module.pointer()),
                        module.i64(0),
                    );
                }
            }
            Some("llvm.memset" | "llvm.memset.inline") => {
                if self.needs_race_check(checker, extent(0)) {
                    self.write(
                        checker,
                        extent(0),
                        module.pointer().zero(),
                        builder.resize(call.operand(1), module.int(64)),
                    );
                }
            }
            _ if !self.checks_races || !call.may_write() || self.primitives.called_by(call).is_some() => {}
            _ if call.callee().is_some_and(|callee| !callee.is_declaration())
                || Hook::is_any_called_by(call) => {}
            _ => {
                for pointer in call
                    .arguments()
                    .into_iter()
                    .filter(|&argument| argument.ty().is_pointer() && may_be_local(argument))
                {
                    Hook::Escape.call(&builder, &[checker, builder.pointer_cast(pointer, module.pointer())]);
                }
            }
        }
    }

    /// Treats each word on one side of a volatile copy as an atomic, since any may be the flag of a wait.
    fn volatile_words(&mut self, checker: Value<'ir>, extent: Extent<'ir>, side: usize, effects: u64) {
        let Extent { instruction: copy, pointer, size } = extent;
        let unit = copy.parameter_attributes(side).number("align").unwrap_or(1).min(4);
        let (module, site) = (self.function.module(), self.sites.of(copy));
        Builder::detour(copy.next().expect("a call ends no block"), |builder| {
            let tell = |offset| {
                let start = builder.add(builder.pointer_cast(pointer, size.ty()), offset);
                Hook::Atomic.call(builder, &[checker, start, module.i64(unit), site, module.i64(effects)]);
            };
            builder
                .when(builder.is_not_zero(size), || builder.repeat((module.i64(0), size), unit as u32, tell));
        });
    }

    /// Adds a check of the bounds if the `regions` stage may be unable to, and says whether one for races must follow.
    fn needs_race_check(
        &mut self,
        checker: Value<'ir>,
        Extent { instruction, pointer, size }: Extent<'ir>,
    ) -> bool {
        let is_traced = kernel_function::is_kernel(self.function)
            && pointer.underlying_objects().into_iter().all(address_space::is_local);
        if self.checks_bounds && may_be_local(pointer) && !is_traced {
            let builder = Builder::before(instruction);
            let plain = builder.pointer_cast(pointer, builder.module.pointer());
            Hook::Bounds.call(&builder, &[checker, plain, size, self.sites.of(instruction)]);
        }
        self.checks_races && !is_unshared(pointer)
    }

    fn read(
        &mut self,
        checker: Value<'ir>,
        Extent { instruction, pointer, size }: Extent<'ir>,
        effects: u64,
    ) {
        let builder = Builder::before(instruction);
        let start = builder.pointer_cast(pointer, size.ty());
        Hook::Read(None)
            .call(&builder, &[checker, start, size, self.sites.of(instruction), builder.module.i64(effects)]);
    }

    /// The new bytes are at `source`, or if that is null they are all `fill`.
    fn write(
        &mut self,
        checker: Value<'ir>,
        Extent { instruction, pointer, size }: Extent<'ir>,
        source: Value<'ir>,
        fill: Value<'ir>,
    ) {
        let builder = Builder::before(instruction);
        let start = builder.pointer_cast(pointer, size.ty());
        Hook::Write(None).call(&builder, &[checker, start, size, self.sites.of(instruction), source, fill]);
    }

    /// `order` is the operand of the atomic's [`Hook::Order`], if it has one.
    fn atomic(
        &mut self,
        checker: Value<'ir>,
        Extent { instruction: atomic, pointer, size }: Extent<'ir>,
        order: Option<Value<'ir>>,
    ) {
        let builder = Builder::after(atomic);
        let bits = |effects| builder.module.i64(effects);
        let is_exchange = atomic.is(Opcode::LLVMAtomicCmpXchg);
        let ordering = if is_exchange { atomic.success_ordering() } else { atomic.ordering() };
        let order = match order {
            Some(order) if order != bits(HAS_NO_ORDER) => order,
            None if ordering != Ordering::LLVMAtomicOrderingNotAtomic => bits(effects_of(ordering)),
            // A lock expects a constant. A loop that expects what it last saw only updates a number.
            _ if self.waits == Waits::Never || (is_exchange && !atomic.operand(1).is_constant()) => bits(0),
            // Whoever ignores what it read cannot know whom it follows.
            _ if !atomic.is_used() => bits(RELEASES),
            _ => bits(ACQUIRES | RELEASES),
        };
        let kind = match atomic.opcode() {
            Some(Opcode::LLVMLoad) => bits(READS | USES_VALUE),
            Some(Opcode::LLVMStore) => bits(WRITES),
            _ if is_exchange => builder.select(
                builder.member(atomic, 1),
                bits(READS | USES_VALUE | WRITES),
                bits(READS | USES_VALUE),
            ),
            _ if atomic.atomic_op() == AtomicOp::LLVMAtomicRMWBinOpXchg => bits(READS | WRITES),
            _ => bits(READS | USES_VALUE | WRITES),
        };
        let start = builder.pointer_cast(pointer, size.ty());
        Hook::Atomic.call(&builder, &[checker, start, size, self.sites.of(atomic), builder.or(kind, order)]);
    }
}

pub fn is_atomic(access: Value) -> bool {
    access.is(Opcode::LLVMAtomicCmpXchg) || access.ordering() != Ordering::LLVMAtomicOrderingNotAtomic
}

/// In a kernel that polls, any volatile word may be a flag.
pub fn acts_as_atomic(access: Value, waits: Waits) -> bool {
    let bytes = access.function().module().layout().store_size(address::accessed_value(access).ty());
    let is_word = bytes <= access.alignment().into() && QUICK_SIZES.contains(&bytes);
    is_atomic(access) || (access.is_volatile() && waits == Waits::InLoop && is_word)
}

fn effects_of(ordering: Ordering) -> u64 {
    match ordering {
        Ordering::LLVMAtomicOrderingAcquire => ACQUIRES,
        Ordering::LLVMAtomicOrderingRelease => RELEASES,
        Ordering::LLVMAtomicOrderingAcquireRelease | Ordering::LLVMAtomicOrderingSequentiallyConsistent => {
            ACQUIRES | RELEASES
        }
        _ => 0,
    }
}

/// Whether a pointer leads only to private or constant memory.
fn is_unshared(pointer: Value) -> bool {
    let is_unshared = |object: Value| {
        let is_by_value = |index| object.parameter_owner().parameter_attributes(index).has("byval");
        object.is(Opcode::LLVMAlloca)
            || object.ty().address_space() == CONSTANT_SPACE
            || object.as_global().is_some_and(Value::is_constant_global)
            || object.parameter_index().is_some_and(is_by_value)
    };
    pointer.underlying_objects().into_iter().all(is_unshared)
}

fn may_be_local(pointer: Value) -> bool {
    let is_global = |object: Value| object.ty().address_space() == GLOBAL_SPACE;
    !is_unshared(pointer) && !is_global(pointer) && !pointer.underlying_objects().into_iter().all(is_global)
}

/// The bits of a value of up to 16 bytes, unless it is an aggregate or has padding.
fn words_of<'ir>(builder: &Builder<'ir>, value: Value<'ir>) -> Option<[Value<'ir>; 2]> {
    let (module, ty) = (builder.module, value.ty());
    let bits = 8 * module.layout().store_size(ty);
    let is_number = ty.scalar().is_int() || ty.scalar().is_float();
    let number = match ty.is_pointer() {
        true => builder.pointer_cast(value, module.int(64)),
        false if is_number && module.layout().bits(ty) == bits => {
            builder.bitcast(builder.freeze(value), module.int(bits as u32))
        }
        false => return None,
    };
    let high = if bits > 64 { builder.lshr(number, number.ty().int(64)) } else { module.i64(0) };
    Some([number, high].map(|word| builder.resize(word, module.int(64))))
}

/// When LLVM divides a private struct into its members, the bytes that are left over go to arrays or unnamed structs.
fn may_hold_padding(pointer: Value) -> bool {
    let object = address::base(pointer);
    let ty = object.is(Opcode::LLVMAlloca).then(|| object.allocated_type());
    ty.is_some_and(|ty| {
        ty.is_array() && ty.element() == ty.int_of(8) || ty.is_struct() && ty.struct_name().is_empty()
    })
}

/// Whether a load may read what nothing has written, in a kernel that has no fault.
fn may_be_unwritten(load: Value) -> bool {
    let is_only_copied = || load.users().all(|user| user.is(Opcode::LLVMStore) && user.operand(0) == load);
    !load.is_used() || store_of_update(load).is_some() || (is_marked_as_copy(load) && is_only_copied())
}

/// The store of a load that serves only to change part of what it reads, as Clang does to assign to an element of a vector or
/// to a bit-field. The rest need not have been written.
pub fn store_of_update(load: Value) -> Option<Value> {
    let mut value = load;
    loop {
        let [user] = value.users().collect::<Vec<_>>()[..] else { return None };
        let keeps_part = match user.opcode() {
            Some(Opcode::LLVMStore) => {
                return (user.operand(1) == load.operand(0) && value != load).then_some(user);
            }
            Some(Opcode::LLVMInsertElement | Opcode::LLVMShuffleVector) => true,
            Some(Opcode::LLVMAnd) => value == load && user.operand(1).is_constant(),
            Some(Opcode::LLVMOr) => value != load,
            _ => false,
        };
        if !keeps_part {
            return None;
        }
        value = user;
    }
}
