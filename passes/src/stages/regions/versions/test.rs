//! Builds the work-item function that says whether a launch may run a version. It reads only what is the same for
//! the whole launch.

use rustc_hash::FxHashMap;

use crate::analysis::effects::is_constant_load;
use crate::emit::work_item_function;
use crate::llvm::{Builder, Function, Opcode, Value};
use crate::model::inputs::{self, Input};
use crate::model::kernel::Kernel;
use crate::model::primitive::Id;

/// The most instructions through which a value is followed.
const MAX_DEPTH: u32 = 8;

pub struct Test<'a, 'ir> {
    pub kernel: &'a Kernel<'ir>,
    pub builder: Builder<'ir>,
    holds: Value<'ir>,
    copies: FxHashMap<Value<'ir>, Value<'ir>>,
}

impl<'a, 'ir> Test<'a, 'ir> {
    pub fn new(kernel: &'a Kernel<'ir>, version: Function<'ir>) -> Self {
        let truth = version.module().int(1);
        let function = work_item_function::sibling(version, "suffices", truth);
        let copies = version.parameters().zip(function.parameters()).collect();
        Test {
            kernel,
            builder: Builder::at_end(function.append_block("entry")),
            holds: truth.all_ones(),
            copies,
        }
    }

    pub fn id(&self, id: Id) -> Value<'ir> {
        let known = if let Id::GlobalSize(axis) = id { self.kernel.global_size[axis] } else { None };
        known.map_or(Input::Id(id).of(self.builder.function()), |size| self.builder.module.i64(size))
    }

    /// Computes a value of the version that [`is_known_at_launch`]. The version must not have changed since the first call.
    pub fn recompute(&mut self, value: Value<'ir>) -> Value<'ir> {
        let own =
            work_item_function::recompute(&self.builder, value, &mut self.copies, Value::drop_poison_flags);
        if own.is_instruction() { self.builder.freeze(own) } else { own }
    }

    pub fn require(&mut self, condition: Value<'ir>) {
        self.holds = self.builder.and(condition, self.holds);
    }

    /// `earlier` is a test that must hold too. It is erased.
    pub fn finish(mut self, earlier: Option<Function<'ir>>) -> Function<'ir> {
        let function = self.builder.function();
        let call = earlier.map(|earlier| self.builder.call(earlier, &Vec::from_iter(function.parameters())));
        call.inspect(|&call| self.require(call));
        self.builder.ret(self.holds);
        if let Some((call, earlier)) = call.zip(earlier) {
            call.inline().expect("a test is only arithmetic");
            earlier.erase_function();
        }
        function
    }
}

/// Whether a value follows from the kernel's arguments and the launch's sizes alone, and can be computed anywhere.
pub fn is_known_at_launch(value: Value) -> bool {
    is_known(value, MAX_DEPTH)
}

fn is_known(value: Value, depth: u32) -> bool {
    if value.as_parameter().is_some() {
        let sizes = [Id::GlobalSize, Id::LocalSize, Id::GroupCount, Id::GlobalOffset];
        let is_size = |size: &fn(usize) -> Id| {
            (0..3).any(|axis| value == Input::Id(size(axis)).of(value.parameter_owner()))
        };
        return inputs::argument_index(value).is_some() || sizes.iter().any(is_size);
    }
    if !value.is_instruction() {
        return !value.is_undefined();
    }
    let is_harmless = (value.is_speculatable() && !value.may_read()) || is_constant_load(value);
    depth > 0
        && is_harmless
        && !value.is(Opcode::LLVMFreeze)
        && value.operands().all(|operand| is_known(operand, depth - 1))
}
