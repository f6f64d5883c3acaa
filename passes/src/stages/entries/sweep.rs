//! Emits a *sweep*: the loop nest that runs one region for all work-items of a group. For a kernel that
//! cannot tell how its work-items are grouped, one sweep covers a whole box of groups.

use super::exchange::Members;
use super::frame::{Frame, Place};
use crate::emit::control::LIKELY;
use crate::emit::lanes;
use crate::llvm::{Builder, Function, Predicate, Value};
use crate::model::body::{Body, Code, Variant};
use crate::model::kernel::Traversal;
use crate::model::primitive::Id;
use crate::model::region::{Progress, Split};
use crate::model::target::VectorIsa;

/// The work-items to run along one dimension: the half-open range `first..end`, which is never empty.
#[derive(Clone, Copy)]
pub struct Span<'ir> {
    first: Value<'ir>,
    end: Value<'ir>,
    /// The most work-items that it can hold. No loop is emitted for a span that one step covers.
    most: u64,
}

impl<'ir> Span<'ir> {
    pub fn new(first: Value<'ir>, end: Value<'ir>) -> Span<'ir> {
        Span { first, end, most: end.as_unsigned().unwrap_or(u64::MAX) }
    }
}

/// Joins the second and third spans into one of as many steps. That needs a simpler loop, and suits code that
/// cannot tell the two apart.
pub fn flatten<'ir>(builder: &Builder<'ir>, [xs, ys, zs]: [Span<'ir>; 3]) -> [Span<'ir>; 3] {
    let [zero, one] = [0, 1].map(|number| builder.module.i64(number));
    let rows = builder.mul(builder.sub(ys.end, ys.first), builder.sub(zs.end, zs.first));
    [xs, Span::new(zero, rows), Span::new(zero, one)]
}

/// Runs `body` at each step through three spans. The first is the innermost.
pub fn walk<'ir>(
    builder: &Builder<'ir>,
    [xs, ys, zs]: [(Span<'ir>, u32); 3],
    body: impl FnOnce([Value<'ir>; 3]),
) {
    let row = |y, z| along(builder, xs, |x| body([x, y, z]));
    if [ys, zs].iter().all(|&(span, step)| span.most > step.into()) {
        builder.repeat_pairs([ys, zs].map(|(span, step)| ((span.first, span.end), step)), row);
    } else {
        along(builder, zs, |z| along(builder, ys, |y| row(y, z)));
    }
}

fn along<'ir>(builder: &Builder<'ir>, (span, step): (Span<'ir>, u32), body: impl FnOnce(Value<'ir>)) {
    if span.most <= step.into() {
        body(span.first)
    } else {
        builder.repeat((span.first, span.end), step, body)
    }
}

pub struct Sweep<'a, 'ir> {
    pub frame: &'a Frame<'a, 'ir>,
    /// The tag of the work-items that this sweep resumes, if the group's work-items have tags.
    pub turn: Option<Value<'ir>>,
    pub isa: VectorIsa,
}

impl<'ir> Sweep<'_, 'ir> {
    pub fn run(&self, body: &Body<'ir>) {
        let (frame, builder) = (self.frame, self.frame.builder);
        let [zero, one] = [0, 1].map(|number| builder.module.i64(number));
        let bounds = match frame.kernel.traversal {
            Traversal::Rows => frame.items,
            Traversal::Groups | Traversal::Strips => frame.local_size.map(|size| (zero, size)),
            Traversal::Linear | Traversal::SubGroups => [(zero, frame.group_items), (zero, one), (zero, one)],
        };
        let mut spans = bounds.map(|(first, end)| Span::new(first, end));
        for (span, counter) in spans.iter_mut().zip(body.busy_counts) {
            let count = counter.map(|counter| frame.call(counter, Place::at(frame, [zero; 3], 1), self.turn));
            span.end = count.map_or(span.end, |count| builder.min(span.end, count));
        }
        if !body.reads_beyond_x(&[Id::GlobalId, Id::LocalId]) && body.busy_counts[1].is_none() {
            spans = flatten(builder, spans);
        }
        match &body.code {
            Code::Vector(variants) => self.tiles(variants, spans),
            Code::Scalar(split) if split.progress.is_some() => self.sub_groups(split),
            Code::Scalar(split) => self.each_item(split.regions[0].body, spans),
        }
    }

    fn each_item(&self, function: Function<'ir>, spans: [Span<'ir>; 3]) {
        walk(self.frame.builder, spans.map(|span| (span, 1)), |position| {
            self.frame.call(function, Place::at(self.frame, position, 1), self.turn);
        });
    }

    /// Emits loops that cover a box with the first variant's tiles. A tile that the variant cannot take,
    /// because it crosses the edge of the box or fails the variant's test, is covered by the remaining
    /// variants.
    fn tiles(&self, variants: &[Variant<'ir>], [xs, ys, zs]: [Span<'ir>; 3]) {
        let (frame, builder) = (self.frame, self.frame.builder);
        let (variant, rest) = variants.split_first().expect("the last variant takes any tile");
        let tile = variant.form.tile;
        let [width, rows] = [tile.width(), tile.rows].map(|size| builder.module.i64(size.into()));
        let step = |[x, y, z]: [Value<'ir>; 3]| {
            let [columns_left, rows_left] = [builder.sub(xs.end, x), builder.sub(ys.end, y)];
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
                let within = |span: Span, first, left, most: u32| {
                    let end = builder.add(first, builder.min(left, builder.module.i64(most.into())));
                    Span { first, end, most: span.most.min(most.into()) }
                };
                let plane = Span { first: z, most: 1, ..zs };
                self.tiles(
                    rest,
                    [within(xs, x, columns_left, tile.width()), within(ys, y, rows_left, tile.rows), plane],
                );
            });
        };
        walk(builder, [(xs, tile.width()), (ys, tile.rows), (zs, 1)], step);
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
                if region.follows_collective {
                    let taking_part =
                        || lanes::mask_bits(builder, members.mask(module.i64(0), Some((tags, turn))));
                    frame.checker.meet(builder, first, taking_part);
                }
                if let Some(exchange) = &region.exchange {
                    members.exchange_in_sub_group(exchange, (tags, turn), self.isa);
                }
                run(region.body, turn);
                builder.jump(choose);
            }
            builder.move_to(done);
        });
    }
}
