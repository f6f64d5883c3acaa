//! Emits the dispatch loop for one work-group, which runs the region after whichever cut its work-items have
//! reached, until all have returned. The `split` module of the regions stage explains tags, turns and phases.

use super::exchange::{GROUP_LANES, Members, Turn};
use super::frame::{Frame, Place};
use crate::emit::abort;
use crate::llvm::{Block, Predicate, Value};
use crate::model::body::Body;
use crate::model::primitive::Id;
use crate::model::region::{Array, CUT_MASK, FINISHED, Kept, Progress, Region, Split};

pub struct Group<'a, 'ir> {
    pub frame: &'a Frame<'a, 'ir>,
    pub split: &'a Split<'ir, Body<'ir>>,
    /// Emits the loops that run a region for all work-items, or only for those with the given tag.
    pub sweep: &'a mut dyn FnMut(&Body<'ir>, Option<Value<'ir>>),
}

impl<'ir> Group<'_, 'ir> {
    pub fn run(&mut self) {
        let builder = self.frame.builder;
        let Some(progress) = self.split.progress else {
            return (self.sweep)(&self.split.regions[0].body, None);
        };
        let done = builder.new_block("group.done");
        let mut starts: Vec<Block> = self.split.regions.iter().map(|_| builder.new_block("region")).collect();
        starts.reverse();
        match progress {
            Progress::Together(next) => self.together(next, &starts, done),
            Progress::Apart(tags) => self.apart(tags, &starts, done),
        }
        builder.move_to(done);
    }

    fn members(&self) -> Members<'_, 'ir> {
        let frame = self.frame;
        Members {
            builder: frame.builder,
            memory: frame.group_storage,
            capacity: frame.group_capacity,
            count: frame.group_items,
            lanes: GROUP_LANES,
        }
    }

    fn buffers(&self) -> [Value<'ir>; 2] {
        self.frame.kept.expect("a kernel with barriers has buffers")
    }

    fn region(&mut self, region: &Region<'ir, Body<'ir>>, turn: Option<Turn<'ir>>) {
        if let Some(exchange) = &region.exchange {
            self.members().exchange_in_group(exchange, turn, self.buffers()[0]);
        }
        (self.sweep)(&region.body, turn.map(|(_, turn)| turn));
    }

    /// Dispatches a group whose work-items always reach the same cut. `next` holds that cut's number.
    fn together(&mut self, next: Kept<'ir>, starts: &[Block<'ir>], done: Block<'ir>) {
        let builder = self.frame.builder;
        let [before, after] = self.buffers();
        builder.jump(starts[0]);
        for (region, &start) in self.split.regions.iter().zip(starts) {
            builder.move_to(start);
            region.kept.iter().for_each(|kept| kept.store(builder, before, kept.load(builder, after)));
            // Masks hide from LLVM that the region overwrites these. It would carry their old values through
            // every loop of the kernel.
            for kept in region.successors.iter().flat_map(|&cut| &self.split.regions[cut].kept) {
                kept.store(builder, after, kept.ty.poison());
            }
            next.store(builder, after, builder.module.i64(FINISHED));
            self.region(region, None);
            let mut cases =
                region.successors.iter().map(|&cut| (builder.module.i64(cut as u64), starts[cut]));
            let last = if region.may_finish { None } else { cases.next_back() };
            builder.switch(next.load(builder, after), last.map_or(done, |(_, start)| start), cases);
        }
    }

    /// Dispatches a group whose work-items may reach different cuts. It always resumes those with the lowest
    /// tag, who are in the earliest phase.
    fn apart(&mut self, tags: Array, starts: &[Block<'ir>], done: Block<'ir>) {
        let builder = self.frame.builder;
        let module = builder.module;
        let [before, after] = self.buffers();
        let phase_slot = builder.stack_slot(module.int(64));
        let choose = builder.new_block("turn");
        builder.jump(starts[0]);
        builder.move_to(starts[0]);
        builder.store(module.i64(0), phase_slot);
        self.region(&self.split.regions[0], None);
        builder.jump(choose);

        builder.move_to(choose);
        let turn = self.members().least_tag(tags);
        let phase = builder.and(turn, module.i64(!CUT_MASK));
        builder.when(
            builder.compare(Predicate::LLVMIntNE, phase, builder.load(module.int(64), phase_slot)),
            || {
                builder.store(phase, phase_slot);
                builder.copy_memory(before, 8, after, 8, module.i64(self.split.kept_bytes));
            },
        );
        let cases = (1..starts.len()).map(|cut| (module.i64(cut as u64), starts[cut]));
        builder.switch(builder.and(turn, module.i64(CUT_MASK)), done, cases);
        for (region, &start) in self.split.regions.iter().zip(starts).skip(1) {
            builder.move_to(start);
            if self.frame.checker.reports() {
                self.require_everyone((tags, turn), region);
                self.frame.checker.pass_barrier(builder);
            }
            self.region(region, Some((tags, turn)));
            builder.jump(choose);
        }
    }

    fn require_everyone(&self, turn: Turn<'ir>, region: &Region<'ir, Body<'ir>>) {
        let (frame, builder) = (self.frame, self.frame.builder);
        let absent = self.members().first_absent(turn);
        builder.when(builder.compare(Predicate::LLVMIntNE, absent, absent.ty().all_ones()), || {
            if frame.checker.watches() {
                return frame.checker.report_absent(builder, absent, region.position.as_deref());
            }
            let [width, height, _] = frame.local_size;
            let row = builder.udiv(absent, width);
            let place = Place::at(
                frame,
                [builder.urem(absent, width), builder.urem(row, height), builder.udiv(row, height)],
                1,
            );
            let ids = [0, 1, 2].map(|dimension| frame.id(Id::GlobalId(dimension), place));
            let cause = "work-item (%lu, %lu, %lu) does not reach a barrier that others of its group wait at";
            abort::with_message(
                builder,
                abort::Subject::Kernel(&frame.kernel.name),
                region.position.as_deref(),
                cause,
                &ids,
            );
        });
    }
}
