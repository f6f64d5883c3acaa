//! Emits structured control flow. The [`Builder`] must be at the end of a block that has no terminator yet.

use crate::analysis::allocas;
use crate::llvm::{Block, Builder, Function, Opcode, Predicate, Type, Value};

/// Branch weights for a fast path, as odds to 1. They guide LLVM's block placement and register allocation.
pub const LIKELY: Option<u32> = Some(20);
pub const ALMOST_SURE: Option<u32> = Some(100);
/// For a path whose speed does not matter. The optimize stage makes its code small.
pub const SURE: Option<u32> = Some(5_000);

impl<'ir> Builder<'ir> {
    pub fn function(&self) -> Function<'ir> {
        self.block().function()
    }

    pub fn new_block(&self, name: &str) -> Block<'ir> {
        let block = self.function().append_block(name);
        block.move_after(self.block());
        block
    }

    /// An `alloca` at the start of the function, for `mem2reg` to promote.
    pub fn stack_slot(&self, ty: Type<'ir>) -> Value<'ir> {
        Builder::at_start(self.function()).alloca(ty)
    }

    /// Splits the block before `instruction`, and lets `emit` insert code with control flow there.
    pub fn detour<T>(instruction: Value<'ir>, emit: impl FnOnce(&Builder<'ir>) -> T) -> T {
        let before = instruction.block();
        let after = instruction.split_block_before();
        before.terminator().erase();
        let builder = Builder::at_end(before);
        // Outside the entry block, an alloca would no longer be static.
        if before == before.function().entry() {
            for alloca in after.instructions().filter(|&value| allocas::has_constant_size(value)) {
                alloca.detach();
                builder.insert(alloca);
            }
        }
        builder.set_location(instruction.location());
        let result = emit(&builder);
        builder.jump(after);
        result
    }

    pub fn when(&self, condition: Value<'ir>, body: impl FnOnce()) {
        self.either(condition, None, body, || {});
    }

    /// Like [`Builder::choose`], for bodies that yield no values.
    pub fn either(&self, condition: Value<'ir>, odds: Option<u32>, yes: impl FnOnce(), no: impl FnOnce()) {
        self.choose(condition, odds, without_values(yes), without_values(no));
    }

    /// Emits an if-else, and merges the values of its two bodies with phis. `odds` are those in favor of
    /// `yes`.
    pub fn choose(
        &self,
        condition: Value<'ir>,
        odds: Option<u32>,
        yes: impl FnOnce() -> Vec<Value<'ir>>,
        no: impl FnOnce() -> Vec<Value<'ir>>,
    ) -> Vec<Value<'ir>> {
        if let Some(known) = condition.as_int() {
            return if known != 0 { yes() } else { no() };
        }
        let [done, no_block, yes_block] = ["merge", "else", "then"].map(|name| self.new_block(name));
        let branch = self.branch(condition, yes_block, no_block);
        branch.set_metadata("prof", odds.map(|odds| self.module.branch_odds(odds)));
        self.move_to(yes_block);
        let (yes_values, yes_end) = (yes(), self.jump(done).block());
        self.move_to(no_block);
        let (no_values, no_end) = (no(), self.jump(done).block());
        self.move_to(done);
        let merge = |(yes, no): (Value<'ir>, Value<'ir>)| {
            let phi = self.phi(yes.ty());
            phi.add_incoming(yes, yes_end);
            phi.add_incoming(no, no_end);
            phi
        };
        yes_values.into_iter().zip(no_values).map(merge).collect()
    }

    /// Emits a loop that runs `body` for `first`, `first + step`, ... below `end`, with `carried` as the
    /// initial loop-carried values. `end` must be above `first`, because the loop always runs at least once.
    pub fn fold(
        &self,
        (first, end): (Value<'ir>, Value<'ir>),
        step: u32,
        carried: &[Value<'ir>],
        body: impl FnOnce(Value<'ir>, &[Value<'ir>]) -> Vec<Value<'ir>>,
    ) -> Vec<Value<'ir>> {
        let header = self.new_block("loop");
        let before = self.jump(header).block();
        self.move_to(header);
        let start = |&value: &Value<'ir>| {
            let phi = self.phi(value.ty());
            phi.add_incoming(value, before);
            phi
        };
        let counter = start(&first);
        let phis: Vec<Value> = carried.iter().map(start).collect();
        let results = body(counter, &phis);

        let step = first.ty().int(step.into());
        // Compare the remaining distance, because the incremented counter could overflow.
        let goes_on = self.compare(Predicate::LLVMIntUGT, self.sub(end, counter), step);
        counter.add_incoming(self.add(counter, step), self.block());
        phis.iter().zip(&results).for_each(|(phi, &result)| phi.add_incoming(result, self.block()));
        let done = self.new_block("done");
        self.branch(goes_on, header, done).forbid_unrolling();
        self.move_to(done);
        results
    }

    /// Like [`Builder::fold`], with no loop-carried values.
    pub fn repeat(&self, range: (Value<'ir>, Value<'ir>), step: u32, body: impl FnOnce(Value<'ir>)) {
        self.fold(range, step, &[], |counter, _| {
            body(counter);
            Vec::new()
        });
    }

    /// Runs `body` for each pair from two ranges, each with its step. The first varies fastest. This is one
    /// loop and not two, since LLVM's time grows quickly with the depth of a nest.
    pub fn repeat_pairs(
        &self,
        [((first_y, end_y), step_y), ((first_z, end_z), step_z)]: [((Value<'ir>, Value<'ir>), u32); 2],
        body: impl FnOnce(Value<'ir>, Value<'ir>),
    ) {
        let header = self.new_block("loop");
        let before = self.jump(header).block();
        self.move_to(header);
        let [y, z] = [first_y, first_z].map(|start| {
            let phi = self.phi(start.ty());
            phi.add_incoming(start, before);
            phi
        });
        body(y, z);

        let [step_y, step_z] = [step_y, step_z].map(|step| y.ty().int(step.into()));
        let has_more = |at, end, step| self.compare(Predicate::LLVMIntUGT, self.sub(end, at), step);
        let (more_y, more_z) = (has_more(y, end_y, step_y), has_more(z, end_z, step_z));
        y.add_incoming(self.select(more_y, self.add(y, step_y), first_y), self.block());
        z.add_incoming(self.select(more_y, z, self.add(z, step_z)), self.block());
        let done = self.new_block("done");
        self.branch(self.or(more_y, more_z), header, done).forbid_unrolling();
        self.move_to(done);
    }

    /// `first && second`, which is false when `first` is, even if `second` is poison.
    pub fn both(&self, first: Value<'ir>, second: Value<'ir>) -> Value<'ir> {
        match (first.as_int(), second.as_int()) {
            (Some(-1), _) => second,
            (_, Some(-1)) => first,
            _ => self.select(first, second, first.ty().zero()),
        }
    }

    pub fn min(&self, first: Value<'ir>, second: Value<'ir>) -> Value<'ir> {
        self.intrinsic("llvm.umin", first.ty(), &[first, second])
    }

    /// Rounds `value` up to a multiple of `multiple`, which must be a power of two.
    pub fn round_up(&self, value: Value<'ir>, multiple: u64) -> Value<'ir> {
        let ty = value.ty();
        self.and(self.add(value, ty.int(multiple as i64 - 1)), ty.int(-(multiple as i64)))
    }

    pub fn align_up(&self, pointer: Value<'ir>, alignment: u64) -> Value<'ir> {
        let address = self.pointer_cast(pointer, self.module.int(64));
        self.offset(pointer, self.sub(self.round_up(address, alignment), address))
    }
}

fn without_values<'ir>(body: impl FnOnce()) -> impl FnOnce() -> Vec<Value<'ir>> {
    || {
        body();
        Vec::new()
    }
}

/// Leaves `function` with at most one `ret`.
pub fn merge_returns(function: Function) {
    let returns: Vec<Value> =
        function.blocks().map(Block::terminator).filter(|last| last.is(Opcode::LLVMRet)).collect();
    if returns.len() > 1 {
        let exit = function.append_block("exit");
        Builder::at_end(exit).ret_void();
        for old in returns {
            Builder::before(old).jump(exit);
            old.erase();
        }
    }
}
