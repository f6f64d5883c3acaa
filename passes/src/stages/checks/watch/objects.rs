//! Gives each pointer of a function the *object* that it may reach, as `checker/objects.c` describes one.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::address::{self, Uses};
use crate::analysis::allocas;
use crate::analysis::index::Index;
use crate::llvm::{Builder, Function, Opcode, Value};
use crate::model::address_space::{self, CONSTANT_SPACE};
use crate::model::hooks::Hook;
use crate::model::kernel_function;
use crate::model::primitive::{Primitive, Primitives};

/// These are those of `watch.h`.
const OBJECT_WORDS: u64 = 8;
const GLOBAL: u64 = 0;
const PRIVATE: u64 = 2;
const READ_ONLY: u64 = 1;

/// An object whose size the compiler knows.
struct Variable {
    size: u64,
    name: String,
    /// Work-items cannot race for one that is `PRIVATE`, so constants count as that too.
    space: u64,
    flags: u64,
    /// Whether the checker keeps track of which of its bits have been written.
    is_tracked: bool,
}

pub struct Objects<'ir> {
    checker: Value<'ir>,
    /// The private variables that only this function's own instructions can write.
    tracked: FxHashSet<Value<'ir>>,
    by_base: FxHashMap<Value<'ir>, Value<'ir>>,
    /// Phis of pointers, each with that of their objects, which has no operands yet.
    unfinished: Vec<(Value<'ir>, Value<'ir>)>,
}

impl<'ir> Objects<'ir> {
    /// Comes before any hook uses an address. `checker` is computed at the start of the function.
    pub fn new(function: Function<'ir>, checker: Value<'ir>, primitives: &Primitives<'ir>) -> Self {
        let is_followed = |&(user, pointer): &(Value<'ir>, Value<'ir>)| match user.opcode() {
            Some(Opcode::LLVMLoad | Opcode::LLVMICmp) => true,
            Some(Opcode::LLVMStore) => user.operand(0) != pointer,
            _ => {
                address::is_copy(user)
                    || is_fill(user)
                    || primitives.called_by(user) == Some(Primitive::AddressSpace)
            }
        };
        let stays_here = |&alloca: &Value<'ir>| Uses::of(alloca).consumers.iter().all(is_followed);
        let tracked = allocas::of(function).into_iter().filter(stays_here).collect();
        Self { checker, tracked, by_base: FxHashMap::default(), unfinished: Vec::new() }
    }

    /// Whether an access of `size` bytes is sure to be right, and changes nothing that the checker keeps.
    pub fn needs_no_check(&self, pointer: Value<'ir>, size: u64, writes: bool) -> bool {
        let base = address::base(pointer);
        let Some(variable) = self.variable(base) else { return false };
        let place = Index::exact(pointer);
        let is_inside = u64::try_from(place.constant).is_ok_and(|offset| offset + size <= variable.size);
        let is_allowed = !writes || variable.flags & READ_ONLY == 0;
        variable.space == PRIVATE
            && !variable.is_tracked
            && is_allowed
            && is_inside
            && place.base() == Some(base)
    }

    /// Null where only the address can tell.
    pub fn of(&mut self, pointer: Value<'ir>) -> Value<'ir> {
        let base = address::base(pointer);
        if let Some(&object) = self.by_base.get(&base) {
            return object;
        }
        let (function, checker) = (self.checker.function(), self.checker);
        let module = function.module();
        let builder = Builder::after(if base.is_instruction() { base } else { checker });
        let address = || builder.pointer_cast(base, module.pointer());
        let object = if let Some(Variable { size, name, space, flags, is_tracked }) = self.variable(base) {
            let words = OBJECT_WORDS + if is_tracked { size.div_ceil(8) } else { 0 };
            let object = builder.stack_slot(module.int(64).array(words));
            let [size, space, flags, is_tracked] =
                [size, space, flags, is_tracked.into()].map(|word| module.i64(word));
            let name = module.add_string(name.as_bytes());
            Hook::Declare.call(&builder, &[object, address(), size, name, space, flags, is_tracked]);
            object
        } else if base.is(Opcode::LLVMPHI) {
            let object = Builder::before(base).phi(module.pointer());
            self.unfinished.push((base, object));
            object
        } else if base.is(Opcode::LLVMSelect) {
            builder.select(base.operand(0), self.of(base.operand(1)), self.of(base.operand(2)))
        } else if let Some(index) = base.parameter_index().filter(|_| kernel_function::is_kernel(function)) {
            Hook::Argument.call(&builder, &[checker, module.i64(index as u64)])
        } else if base.is(Opcode::LLVMAlloca) || (base.is_constant() && base.as_global().is_none()) {
            module.pointer().zero()
        } else {
            Hook::Find.call(&builder, &[checker, builder.freeze(address())])
        };
        self.by_base.insert(base, object);
        object
    }

    /// Comes once no pointer will be replaced any more.
    pub fn finish(mut self) {
        while let Some((pointers, objects)) = self.unfinished.pop() {
            for (pointer, block) in Vec::from_iter(pointers.incoming()) {
                objects.add_incoming(self.of(pointer), block);
            }
        }
    }

    fn variable(&self, base: Value<'ir>) -> Option<Variable> {
        let layout = self.checker.function().module().layout();
        let private = |size, name: &str, is_tracked| Variable {
            size,
            name: name.into(),
            space: PRIVATE,
            flags: 0,
            is_tracked,
        };
        if base.is(Opcode::LLVMAlloca) {
            let name =
                if base.allocated_type().is_array() { "a private array" } else { "a private variable" };
            return Some(private(allocas::size(base)?, name, self.tracked.contains(&base)));
        }
        if let Some(index) = base.parameter_index() {
            let ty = base.parameter_owner().parameter_attributes(index).type_of("byval")?;
            let is_argument = kernel_function::is_kernel(base.parameter_owner());
            let name = if is_argument { &format!("argument {index}") } else { "a private variable" };
            return Some(private(layout.size(ty), name, false));
        }
        let global = base
            .as_global()
            .filter(|&global| !address_space::is_local(global) && !global.is_declaration())?;
        let is_constant = global.is_constant_global() || global.ty().address_space() == CONSTANT_SPACE;
        Some(Variable {
            size: layout.size(global.value_type()),
            name: format!("variable '{}'", ncpu_names::of_variable(&global.name_bytes())),
            space: if is_constant { PRIVATE } else { GLOBAL },
            flags: if is_constant { READ_ONLY } else { 0 },
            is_tracked: false,
        })
    }
}

pub fn is_fill(call: Value) -> bool {
    matches!(call.intrinsic(), Some("llvm.memset" | "llvm.memset.inline"))
}
