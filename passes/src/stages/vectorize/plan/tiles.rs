//! Finds the sets of forms in which a region could be emitted. Each has a fastest tile, and smaller ones for
//! the work-items that it cannot take.

use super::budget::Offer;
use super::cost::Estimator;
use super::treatment::Plan;
use super::{prefetching, streaming};
use crate::analysis::shapes::{Axes, Guards, Question, Shape, Shapes, Step, UNIFORM, strides};
use crate::analysis::{address, effects, timing};
use crate::llvm::Function;
use crate::model::body::{Axis, Form, Tile};
use crate::model::context::Context;
use crate::model::inputs::{self, INPUTS, Input};
use crate::model::kernel::{Kernel, Traversal};
use crate::model::primitive::{Id, Primitives, Scope};

/// The limit on a region's instruction count times the number of vectors in its tile.
const MAX_TILE_SIZE: usize = 3_000;
/// How much slower code is for running under a mask, where it would need none.
const MASKED: f64 = 1.3;
/// A region with sub-group collectives may stay scalar only if vector code would be this many times as large.
const MAX_SUB_GROUP_GROWTH: f64 = 6.0;
/// A larger tile leaves a larger remainder, so it is chosen only if its cost is below this fraction of the
/// best so far.
const WORTHWHILE: f64 = 0.97;

/// The columns and rows of the tiles that are tried, smallest first.
#[rustfmt::skip]
const SIZES: [(u32, u32); 13] =
    [(1, 1), (2, 1), (1, 2), (4, 1), (2, 2), (1, 4), (4, 2), (2, 4), (1, 8), (2, 6), (4, 4), (2, 8), (1, 16)];
/// The most work-items in one row of a tile. Wider tiles would leave too much of a typical row to the slower
/// forms.
const MAX_WIDTH: u32 = 128;
/// The width of the groups that get a narrow form.
const NARROW: u32 = 4;
/// The most machine instructions in the masked form of a region that gets one.
const MAX_NARROW_SIZE: f64 = 400.0;
/// The time per work-item to find the ids from the linear id.
const SPANNING_IDS: f64 = 1.5;

/// The time and the size of a region as it was written, as fractions of those after its vector types were taken apart.
#[derive(Clone, Copy)]
pub struct Packing {
    pub time: f64,
    pub size: f64,
}

pub struct Planner<'a, 'ir> {
    pub context: &'a Context<'ir>,
    pub kernel: &'a Kernel<'ir>,
    pub function: Function<'ir>,
    pub primitives: &'a Primitives<'ir>,
}

pub struct Candidate<'ir> {
    pub plan: Plan<'ir>,
    /// The estimated time per work-item.
    pub cost: f64,
    /// The estimated number of machine instructions.
    size: f64,
}

/// The ways to emit a region, from the smallest to the fastest.
pub struct Choices<'ir> {
    candidates: Vec<Candidate<'ir>>,
    /// Each offer, with the indices of its forms, fastest first. Scalar code has none.
    offers: Vec<(Offer, Vec<usize>)>,
    /// The most work-items that scalar code runs in less time than one masked vector takes.
    pub few_items: u32,
}

impl<'ir> Choices<'ir> {
    pub fn offers(&self) -> Vec<Offer> {
        self.offers.iter().map(|&(offer, _)| offer).collect()
    }

    /// The plan of the form that accepts any work-items.
    pub fn masked(&self) -> &Plan<'ir> {
        let mut plans = self.candidates.iter().map(|candidate| &candidate.plan);
        plans.find(|plan| plan.form.group_widths.is_none()).expect("it is the first for any group")
    }

    fn add(&mut self, candidate: Candidate<'ir>) -> usize {
        self.candidates.push(candidate);
        self.candidates.len() - 1
    }

    fn offer(&mut self, cost: f64, forms: Vec<usize>) {
        let candidates = || forms.iter().map(|&form| &self.candidates[form]);
        let masked = candidates()
            .map(|candidate| (candidate.plan.form, candidate.size))
            .rfind(|(form, _)| form.group_widths.is_none());
        // The masked vector is charged half its size. Without it the region stays scalar, which loses far more
        // than going without any other form.
        let size =
            candidates().map(|form| form.size).sum::<f64>() - masked.map_or(0.0, |(_, size)| size) / 2.0;
        self.offers.push((Offer { cost, size }, forms));
    }

    /// The forms of an offer, fastest first. The last accepts any work-items.
    pub fn take(self, offer: usize, kernel: &Kernel, function: Function<'ir>) -> Vec<Candidate<'ir>> {
        let mut all: Vec<Option<Candidate>> = self.candidates.into_iter().map(Some).collect();
        let mut forms: Vec<Candidate> =
            self.offers[offer].1.iter().filter_map(|&form| all[form].take()).collect();
        // The entry enables non-temporal stores according to how much the first form writes with them, so the
        // other forms use them only if the first does.
        let streamable = |form: &Candidate<'ir>| streaming::stores(function, &form.plan);
        if kernel.may_stream && forms.first().is_some_and(|first| !streamable(first).is_empty()) {
            let is_whole = |form: Form| !form.is_partial && form.group_widths.is_none();
            for form in forms.iter_mut().filter(|form| is_whole(form.plan.form)) {
                streamable(form)
                    .into_iter()
                    .for_each(|store| form.plan.change_access(store, |access| access.is_streamed = true));
            }
        }
        if let Some(Candidate { plan, .. }) = forms.first_mut() {
            for load in prefetching::loads(function, plan) {
                plan.change_access(load, |access| access.is_prefetched = true);
            }
        }
        forms
    }
}

impl<'ir> Planner<'_, 'ir> {
    pub fn plan(&self, packing: Packing) -> Choices<'ir> {
        let lanes = self.lanes();
        let single = Tile { lanes, columns: 1, rows: 1 };
        let one_vector = |is_partial| {
            self.try_form(Form { is_partial, ..Form::whole(single) }, false)
                .expect("a single row agrees with itself")
        };
        let last = one_vector(true);
        let scalar = self.scalar(&last, packing);
        let alone = timing::of_scalar(&last.plan.shapes.flow.order) * packing.time;
        let few_items = scalar.map_or(0, |_| (last.cost * MASKED * f64::from(lanes) / alone) as u32);
        let mut choices =
            Choices { candidates: Vec::new(), offers: Vec::new(), few_items: few_items.min(lanes - 1) };
        choices.offers.extend(scalar.map(|offer| (offer, Vec::new())));
        let limit = scalar.map_or(f64::INFINITY, |offer| offer.cost);
        // Work-items that differ only in x would all do the same, so such a kernel is meant for groups of one column.
        let is_for_columns =
            self.kernel.traversal == Traversal::Groups && self.kernel.has_rows && !self.kernel.has_columns;
        if is_for_columns {
            let upright = self.upright();
            let (cost, forms) = (upright.cost * MASKED, vec![choices.add(last), choices.add(upright)]);
            choices.offer(cost, forms);
            return choices;
        }
        let masked_cost = last.cost * MASKED;
        let for_narrow_groups = [self.upright_for_loops(&last), self.narrow(&last)];
        let for_narrow_groups = for_narrow_groups.map(|candidate| Some(choices.add(candidate?)));
        let spanning = self.spanning(&last).map(|(candidate, gain)| (choices.add(candidate), gain));
        let last = choices.add(last);
        if scalar.is_none() || masked_cost <= limit {
            choices.offer(masked_cost, vec![last]);
        }
        let (mut best, mut plain) = (f64::INFINITY, None);
        for tile in self.tiles(lanes) {
            let candidate = self.try_form(Form::whole(tile), true);
            let Some(candidate) = candidate.filter(|candidate| candidate.cost < best * WORTHWHILE) else {
                continue;
            };
            best = candidate.cost;
            if best > limit {
                continue;
            }
            // Work-items that the tile cannot take fall to the masked vector, which is slower. Two cases
            // deserve a form in between. If rows share loads in a loop, the right edge gets a masked tile with
            // the same rows. If the tile may never apply, because the group is small or a guessed stride is
            // wrong for the whole launch, there is an unmasked vector that assumes nothing.
            let shapes = &candidate.plan.shapes;
            let shares_loads = tile.rows > 1 && shapes.flow.order.has_loops();
            let may_be_all = (tile != single && self.kernel.traversal == Traversal::Groups)
                || (self.kernel.traversal != Traversal::SubGroups
                    && shapes.assumptions().any(strides::is_bold_guess));
            let mut forms = vec![choices.add(candidate)];
            let edge = Form::partial(Tile { columns: 1, ..tile });
            forms.extend(
                shares_loads.then(|| self.try_form(edge, true)).flatten().map(|edge| choices.add(edge)),
            );
            forms.extend(may_be_all.then(|| *plain.get_or_insert_with(|| choices.add(one_vector(false)))));
            forms.push(last);
            let with = |spanning| {
                forms.iter().copied().chain(spanning).chain(for_narrow_groups.into_iter().flatten()).collect()
            };
            choices.offer(best, with(None));
            if let Some((spanning, gain)) = spanning {
                choices.offer(best / gain, with(Some(spanning)));
            }
        }
        choices
    }

    fn upright(&self) -> Candidate<'ir> {
        let single = Form::partial(Tile { lanes: self.lanes(), columns: 1, rows: 1 });
        self.try_form(Form { axis: Axis::Y, group_widths: Some((1, 1)), ..single }, false)
            .expect("a single row agrees with itself")
    }

    /// The upright form, for a region whose loops may run in groups that are one work-item wide.
    fn upright_for_loops(&self, masked: &Candidate<'ir>) -> Option<Candidate<'ir>> {
        let may_be_narrow = self.kernel.traversal == Traversal::Groups
            && self.kernel.requirements.local_size.is_none_or(|[x, y, _]| x == 1 && y > 1);
        (may_be_narrow && self.has_rows() && masked.plan.shapes.flow.order.has_loops())
            .then(|| self.upright())
    }

    /// One short vector with no mask, for a small region that may run in groups of its width. A load cannot take
    /// its value from a masked store that is still on its way, and such groups reach their barriers too soon.
    fn narrow(&self, masked: &Candidate<'ir>) -> Option<Candidate<'ir>> {
        let may_be_narrow = self.kernel.traversal == Traversal::Groups
            && self.kernel.requirements.local_size.map_or(self.kernel.has_rows, |[x, ..]| x == NARROW.into());
        let is_wanted = may_be_narrow && self.lanes() > NARROW && masked.size <= MAX_NARROW_SIZE;
        let tile = Tile { lanes: NARROW, columns: 1, rows: 1 };
        is_wanted.then(|| {
            self.try_form(Form { group_widths: Some((NARROW, NARROW)), ..Form::whole(tile) }, false)
        })?
    }

    /// The form whose lanes span the rows of a narrow group, and the factor by which it is expected to speed the region up.
    /// Its ids have no strides, so it suits a region that computes much and accesses little.
    fn spanning(&self, masked: &Candidate<'ir>) -> Option<(Candidate<'ir>, f64)> {
        let (lanes, local_size) = (self.lanes(), self.kernel.requirements.local_size);
        let may_be_narrow = self.kernel.traversal == Traversal::Groups
            && local_size.is_none_or(|[x, y, _]| x < lanes.into() && y > 1);
        let form = Form { axis: Axis::All, ..masked.plan.form };
        let mut candidate = (may_be_narrow && self.has_rows()).then(|| self.try_form(form, false))??;
        // A group of width w fills w lanes of the masked form.
        let break_even = masked.cost * f64::from(lanes) / (candidate.cost + SPANNING_IDS);
        let widest = ((break_even / MASKED) as u32).min(lanes - 1);
        let width = local_size.map_or(f64::from(lanes / 2), |[x, ..]| x as f64);
        let gain =
            if local_size.is_some() { break_even / width } else { (break_even / width).min(2.0).sqrt() };
        candidate.plan.form.group_widths = Some((1, widest));
        (width <= widest.into()).then_some((candidate, gain))
    }

    fn has_rows(&self) -> bool {
        [Id::GlobalId(1), Id::LocalId(1)].iter().any(|&id| Input::Id(id).of(self.function).is_used())
    }

    /// The offer of scalar code, unless vector code is required. `masked` is the smallest form.
    fn scalar(&self, masked: &Candidate<'ir>, packing: Packing) -> Option<Offer> {
        let Offer { cost, size } = self.estimator(&masked.plan).scalar();
        // The high price of spills is for choosing between tiles. Scalar code has as many values to hold.
        let overstated = masked.cost / self.estimator(&masked.plan).with_cheap_spills().per_item();
        let offer = Offer { cost: cost * packing.time * overstated, size: size * packing.size };
        // Scalar code is a poor way to run a sub-group, and its estimate is rough.
        let is_last_resort = masked.size > MAX_SUB_GROUP_GROWTH * offer.size;
        let is_allowed = self.kernel.traversal != Traversal::SubGroups || is_last_resort;
        (is_allowed && self.context.options.width.is_none()).then_some(offer)
    }

    fn lanes(&self) -> u32 {
        if self.kernel.traversal == Traversal::SubGroups {
            return self.kernel.requirements.sub_group_size;
        }
        let layout = self.function.module().layout();
        // With 8- or 16-bit elements, more work-items fit in a register. Elements wider than 32 bits do not
        // reduce the lanes, but take several registers.
        let accessed = self.function.instructions().filter(|&access| {
            address::accessed_pointer(access).is_some() && !effects::is_constant_load(access)
        });
        let widest = accessed
            .map(|access| layout.bits(address::accessed_value(access).ty().scalar()))
            .max()
            .unwrap_or(32);
        // Arithmetic on floats would take several registers for each value, and spill.
        let has_floats =
            self.function.instructions().any(|value| value.ty().is_float() && layout.bits(value.ty()) >= 32);
        let bits = if self.kernel.traversal == Traversal::Rows && !has_floats {
            widest.next_power_of_two().clamp(8, 32)
        } else {
            32
        };
        self.context.options.width.unwrap_or(self.context.target.isa.register_bits() / bits as u32)
    }

    fn tiles(&self, lanes: u32) -> Vec<Tile> {
        let [most_width, most_rows] = match (self.kernel.traversal, self.kernel.requirements.local_size) {
            (Traversal::SubGroups, _) => [0, 1],
            (Traversal::Rows, _) => [u64::MAX; 2],
            (Traversal::Groups, Some([x, y, _])) => [x, y],
            // The group size is unknown, so choose tiles that fit the common sizes.
            (Traversal::Groups, None) if self.kernel.has_rows => [16, 8],
            (Traversal::Groups, None) => [64, 1],
        };
        let size = self.function.instructions().len();
        let fits = |tile: &Tile| {
            let parts = tile.columns * tile.rows;
            // Six rows are tried only on targets with 16 vector registers, where eight rows would spill.
            if tile.rows == 6 && self.context.target.isa.register_count() > 16 {
                return false;
            }
            let has_room =
                u64::from(tile.width()) <= most_width.max(lanes.into()) && u64::from(tile.rows) <= most_rows;
            parts == 1
                || (has_room
                    && (tile.rows == 1 || self.has_rows())
                    && size * parts as usize <= MAX_TILE_SIZE
                    && tile.width() <= MAX_WIDTH)
        };
        SIZES.into_iter().map(|(columns, rows)| Tile { lanes, columns, rows }).filter(fits).collect()
    }

    /// The shapes for a tile of a single unmasked vector.
    pub fn plain_shapes(&self) -> Shapes<'ir> {
        self.shapes(Form::whole(Tile { lanes: self.lanes(), columns: 1, rows: 1 }), true)
    }

    /// The shapes for a tile of several rows, with no assumptions.
    pub fn certain_shapes(&self) -> Shapes<'ir> {
        self.shapes(Form::whole(Tile { lanes: self.lanes(), columns: 1, rows: 2 }), false)
    }

    fn shapes(&self, form: Form, may_assume: bool) -> Shapes<'ir> {
        let arguments = std::iter::repeat_n(Shape::UNIFORM, inputs::argument_count(self.function));
        Shapes::find(&Question {
            function: self.function,
            parameters: arguments.chain(INPUTS.iter().map(|&input| input_shape(input, form))).collect(),
            primitives: self.primitives,
            scope: Scope::SubGroup,
            width: form.tile.width(),
            rows: form.tile.rows,
            may_assume: Axes { x: may_assume && !form.is_partial, y: may_assume },
            assumed_guards: match self.kernel.traversal {
                // A comparison on the lane index diverges within every sub-group.
                Traversal::SubGroups => Guards::None,
                // A test for one work-item, such as the first, diverges in one of a group's few tiles.
                Traversal::Groups => Guards::Bounds,
                Traversal::Rows => Guards::All,
            },
            // The work-items of a tile execute each load together, so they cannot see different values at one
            // address.
            unsettled_reads: Default::default(),
        })
    }

    fn try_form(&self, form: Form, may_assume: bool) -> Option<Candidate<'ir>> {
        let (tile, shapes) = (form.tile, self.shapes(form, may_assume));
        // All rows of a tile share their masks, so every branch must be uniform along y.
        let rows_agree = shapes
            .flow
            .order
            .blocks()
            .filter_map(|(_, block)| block.condition())
            .all(|condition| shapes.of(condition).y == UNIFORM);
        let plan = rows_agree.then(|| Plan::new(form, shapes, self.context.target.isa, self.primitives))?;
        let (cost, size) = (self.estimator(&plan).per_item(), self.estimator(&plan).size());
        log::trace!("{}: tile {tile} costs {cost:.2}, in {size:.0} instructions", self.function.name());
        Some(Candidate { plan, cost, size })
    }

    fn estimator<'a>(&'a self, plan: &'a Plan<'ir>) -> Estimator<'a, 'ir> {
        Estimator::new(plan, self.function, &self.context.target)
    }
}

fn input_shape(input: Input, form: Form) -> Shape {
    let tile = form.tile;
    let (x, y) = match input {
        Input::Id(Id::GlobalId(axis) | Id::LocalId(axis)) if form.axis == Axis::Y => {
            ((axis == 1).into(), UNIFORM)
        }
        Input::Id(Id::GlobalId(_) | Id::LocalId(_)) if form.axis == Axis::All => {
            return Shape { x: Step::Varying, y: UNIFORM };
        }
        Input::Id(Id::GlobalId(0) | Id::LocalId(0) | Id::SubGroupLocalId) => (1, UNIFORM),
        Input::Id(Id::GlobalId(1) | Id::LocalId(1)) => (0, Step::Fixed(1)),
        Input::Id(Id::LocalLinearId) => (1, Step::Varying),
        Input::TileSlot => (1, Step::Fixed(tile.width().into())),
        _ => (0, UNIFORM),
    };
    Shape { x: Step::Fixed(x), y: if tile.rows == 1 { UNIFORM } else { y } }
}
