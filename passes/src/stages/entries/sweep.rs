//! Emits a *sweep*: the loop nest that runs one region for all work-items of a group. For a kernel that
//! cannot tell how its work-items are grouped, one sweep covers a whole box of groups.

use super::exchange::Members;
use super::frame::{Frame, Place};
use crate::emit::control::LIKELY;
use crate::llvm::{Function, Predicate, Value};
use crate::model::body::{Body, Code, Variant};
use crate::model::kernel::Traversal;
use crate::model::region::{Progress, Split};

/// The half-open range `first..end` of work-items in each dimension. Never empty.
type Bounds<'ir> = [(Value<'ir>, Value<'ir>); 3];

pub struct Sweep<'a, 'ir> {
    pub frame: &'a Frame<'a, 'ir>,
    /// The tag of the work-items that this sweep resumes, if the group's work-items have tags.
    pub turn: Option<Value<'ir>>,
}

impl<'ir> Sweep<'_, 'ir> {
    pub fn run(&self, body: &Body<'ir>) {
        let (frame, builder) = (self.frame, self.frame.builder);
        let [zero, one] = [0, 1].map(|number| builder.module.i64(number));
        let bounds: Bounds = match frame.kernel.traversal {
            Traversal::Rows => [0, 1, 2].map(|dimension| {
                let items =
                    |groups: [Value<'ir>; 3]| builder.mul(groups[dimension], frame.local_size[dimension]);
                (items(frame.first_group), items(frame.end_group))
            }),
            Traversal::Groups => frame.local_size.map(|size| (zero, size)),
            Traversal::SubGroups => [(zero, frame.group_items), (zero, one), (zero, one)],
        };
        match &body.code {
            Code::Vector(variants) => self.tiles(variants, bounds),
            Code::Scalar(split) if split.progress.is_some() => self.sub_groups(split),
            Code::Scalar(split) => builder.repeat_nested(bounds.map(|range| (range, 1)), |position| {
                frame.call(split.regions[0].body, Place::at(frame, position, 1), self.turn);
            }),
        }
    }

    /// Emits loops that cover a box with the first variant's tiles. A tile that the variant cannot take,
    /// because it crosses the edge of the box or fails the variant's test, is covered by the remaining
    /// variants.
    fn tiles(&self, variants: &[Variant<'ir>], [xs, ys, zs]: Bounds<'ir>) {
        let (frame, builder) = (self.frame, self.frame.builder);
        let (variant, rest) = variants.split_first().expect("the last variant takes any tile");
        let tile = variant.form.tile;
        let [width, rows] = [tile.width(), tile.rows].map(|size| builder.module.i64(size.into()));
        let step = |[x, y, z]: [Value<'ir>; 3]| {
            let [columns_left, rows_left] = [builder.sub(xs.1, x), builder.sub(ys.1, y)];
            let place = Place {
                remaining: columns_left,
                starts_sub_group: true,
                fills_sub_group: !variant.form.is_partial,
                ..Place::at(frame, [x, y, z], tile.items())
            };
            let call = || _ = frame.call(variant.function, place, self.turn);
            if rest.is_empty() {
                return call();
            }
            let has = |left, needed| builder.compare(Predicate::LLVMIntUGE, left, needed);
            let mut fits = builder.module.int(1).all_ones();
            if tile.rows > 1 {
                fits = has(rows_left, rows);
            }
            if !variant.form.is_partial {
                fits = builder.and(has(columns_left, width), fits);
            }
            if let Some(test) = variant.test {
                fits = builder.and(frame.call(test, place, self.turn), fits);
            }
            builder.either(fits, LIKELY, call, || {
                let up_to = |first, left, size| (first, builder.add(first, builder.min(left, size)));
                let plane = (z, builder.add(z, builder.module.i64(1)));
                self.tiles(rest, [up_to(x, columns_left, width), up_to(y, rows_left, rows), plane]);
            });
        };
        builder.repeat_nested([(xs, tile.width()), (ys, tile.rows), (zs, 1)], step);
    }

    /// Runs a scalar region that was split again at its sub-group collectives. Each sub-group runs to the end
    /// of the region before the next starts, always resuming the work-items at the lowest-numbered cut.
    fn sub_groups(&self, split: &Split<'ir, Function<'ir>>) {
        let (frame, builder) = (self.frame, self.frame.builder);
        let module = builder.module;
        let size = frame.kernel.requirements.sub_group_size;
        let Some(Progress::Apart(tags)) = split.progress else {
            unreachable!("a sub-group's work-items have tags")
        };
        builder.repeat((module.i64(0), frame.group_items), size, |first| {
            let count = builder.min(builder.sub(frame.group_items, first), module.i64(size.into()));
            let members = Members {
                builder,
                memory: frame.tile_storage,
                capacity: module.i64(size.into()),
                count,
                lanes: size,
            };
            let run = |function: Function<'ir>, turn: Value<'ir>| {
                builder.repeat((module.i64(0), count), 1, |lane| {
                    let own =
                        Place::at(frame, [builder.add(first, lane), module.i64(0), module.i64(0)], size);
                    frame.call(
                        function,
                        Place { tile_slot: lane, sub_group_turn: Some(turn), ..own },
                        self.turn,
                    );
                });
            };
            run(split.regions[0].body, module.i64(0));
            let [done, choose] = ["sub_group.done", "sub_group.turn"].map(|name| builder.new_block(name));
            builder.jump(choose);
            builder.move_to(choose);
            let turn = members.least_tag(tags);
            let starts: Vec<_> = (1..split.regions.len())
                .map(|cut| (module.i64(cut as u64), builder.new_block("step")))
                .collect();
            builder.switch(turn, done, starts.iter().copied());
            for (region, (turn, start)) in split.regions[1..].iter().zip(starts) {
                builder.move_to(start);
                if let Some(exchange) = &region.exchange {
                    members.exchange_in_sub_group(exchange, (tags, turn));
                }
                run(region.body, turn);
                builder.jump(choose);
            }
            builder.move_to(done);
        });
    }
}
