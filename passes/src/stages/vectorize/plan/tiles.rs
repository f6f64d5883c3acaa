//! Finds the sets of forms in which a region could be emitted. Each has a fastest tile, and smaller ones for
//! the work-items that it cannot take.

use super::budget::Offer;
use super::cost::Estimator;
use super::treatment::Plan;
use super::{prefetching, streaming};
use crate::analysis::shapes::{Axes, Guards, Question, Shape, Shapes, Step, UNIFORM, strides};
use crate::analysis::{address, effects};
use crate::llvm::Function;
use crate::model::body::{Form, Tile};
use crate::model::context::Context;
use crate::model::inputs::{self, INPUTS, Input};
use crate::model::kernel::{Kernel, Traversal};
use crate::model::primitive::{Id, Primitives, Scope};
use crate::model::target::VectorIsa;

/// The limit on a region's instruction count times the number of vectors in its tile.
const MAX_TILE_SIZE: usize = 3_000;
/// The same for a tile that the choices name.
const MAX_ASKED_TILE_SIZE: usize = 6_000;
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

/// The ways to emit a region. The first candidate is the masked vector.
pub struct Offers<'ir> {
    candidates: Vec<Candidate<'ir>>,
    /// Each offer, with the indices of its forms, fastest first. Scalar code has none.
    offers: Vec<(Offer, Vec<usize>)>,
}

impl<'ir> Offers<'ir> {
    pub fn list(&self) -> Vec<Offer> {
        self.offers.iter().map(|&(offer, _)| offer).collect()
    }

    /// The plan of the form that accepts any work-items.
    pub fn masked(&self) -> &Plan<'ir> {
        &self.candidates[0].plan
    }

    /// The time per work-item under a mask with all lanes active, and the lanes.
    pub fn masked_cost(&self) -> (f64, u32) {
        (self.candidates[0].cost * MASKED, self.masked().form.tile.lanes)
    }

    /// How many times as fast as scalar code an offer is expected to be. Infinite if scalar code was not considered.
    pub fn gain_of(&self, offer: usize) -> f64 {
        let scalar = self.offers.iter().find(|(_, forms)| forms.is_empty());
        scalar.map_or(f64::INFINITY, |(scalar, _)| scalar.cost / self.offers[offer].0.cost)
    }

    /// The plan of an offer's fastest form. Scalar code has none.
    pub fn first_of(&self, offer: usize) -> Option<&Plan<'ir>> {
        self.offers[offer].1.first().map(|&form| &self.candidates[form].plan)
    }

    fn add(&mut self, candidate: Candidate<'ir>) -> usize {
        self.candidates.push(candidate);
        self.candidates.len() - 1
    }

    fn offer(&mut self, cost: f64, forms: Vec<usize>) {
        // The masked vector is charged half its size. Without it the region stays scalar, which loses far more
        // than going without any other form.
        let size =
            forms.iter().map(|&form| self.candidates[form].size / if form == 0 { 2.0 } else { 1.0 }).sum();
        self.offers.push((Offer { cost, size }, forms));
    }

    /// Picks the streamed stores, the prefetched loads and the tested accesses of an offer's forms.
    pub fn refine(&mut self, offer: usize, kernel: &Kernel, function: Function<'ir>) {
        let (forms, choices) = (&self.offers[offer].1, kernel.version.choices);
        let Some(&first) = forms.first() else { return };
        // The entry enables non-temporal stores according to how much the first form writes with them, so the
        // other forms use them only if the first does.
        let streamable = |plan: &Plan<'ir>| streaming::stores(function, plan);
        if kernel.may_stream
            && !choices.avoids_streaming
            && !streamable(&self.candidates[first].plan).is_empty()
        {
            for &form in forms {
                let plan = &mut self.candidates[form].plan;
                let stores = if plan.form.is_partial { Vec::new() } else { streamable(plan) };
                for store in stores {
                    plan.change_access(store, |access| access.is_streamed = true);
                }
            }
        }
        for &form in forms.iter().filter(|_| choices.tests_gathers) {
            let plan = &mut self.candidates[form].plan;
            for access in
                Vec::from_iter(plan.instructions().filter(|&access| plan.has_unknown_addresses(access)))
            {
                plan.change_access(access, |access| access.is_tested = true);
            }
        }
        let plan = &mut self.candidates[first].plan;
        // Such a form runs whole vectors too. A masked load of AVX2 is slow to miss the cache, and a masked store always is on some cores.
        if plan.form.is_partial && plan.isa != VectorIsa::Avx512 {
            for access in Vec::from_iter(plan.instructions()) {
                plan.change_access(access, |access| access.tests_mask = access.is_contiguous());
            }
        }
        if !choices.avoids_prefetching {
            prefetching::for_next_tile(plan);
            forms.iter().for_each(|&form| prefetching::along_rows(kernel, &mut self.candidates[form].plan));
        }
    }

    /// The forms of an offer, fastest first.
    pub fn take(self, offer: usize) -> Vec<Candidate<'ir>> {
        let mut all: Vec<Option<Candidate>> = self.candidates.into_iter().map(Some).collect();
        self.offers[offer].1.iter().filter_map(|&form| all[form].take()).collect()
    }
}

impl<'ir> Planner<'_, 'ir> {
    pub fn plan(&self, packing: Packing) -> Offers<'ir> {
        let lanes = self.lanes();
        let single = Tile { lanes, columns: 1, rows: 1 };
        let one_vector = |is_partial| {
            self.try_form(Form { is_partial, ..Form::whole(single) }, false)
                .expect("a single row agrees with itself")
        };
        let last = one_vector(true);
        let scalar = self.scalar(&last, packing);
        let masked_cost = last.cost * MASKED;
        let mut all = Offers {
            candidates: Vec::new(),
            offers: Vec::from_iter(scalar.map(|offer| (offer, Vec::new()))),
        };
        let (limit, last) = (scalar.map_or(f64::INFINITY, |offer| offer.cost), all.add(last));
        let asked = self.asked_tiles(lanes);
        // The masked vector is the only form that a row of less than a vector can use.
        let is_short = self.kernel.sweep_size()[0].is_some_and(|items| items < lanes.into());
        if (masked_cost <= limit && asked.is_empty()) || is_short {
            all.offer(masked_cost, vec![last]);
        }
        let (mut best, mut plain) = (f64::INFINITY, None);
        let tiles = if asked.is_empty() { self.tiles(lanes) } else { asked.clone() };
        for tile in tiles.into_iter().filter(|_| !is_short) {
            let candidate = self.try_form(Form::whole(tile), true);
            let Some(candidate) = candidate.filter(|candidate| candidate.cost < best * WORTHWHILE) else {
                continue;
            };
            let cost = candidate.cost;
            // Of the tiles that were asked for, the first that can be planned is taken.
            best = if asked.is_empty() { cost } else { 0.0 };
            if cost > limit {
                continue;
            }
            if self.covers_groups(tile) && candidate.plan.shapes.assumptions().next().is_none() {
                let only = all.add(candidate);
                all.offer(cost, vec![only]);
                continue;
            }
            // Work-items that the tile cannot take fall to the masked vector, which is slower. Two cases
            // deserve a form in between. If rows share loads in a loop, the right edge gets a masked tile with
            // the same rows. If the tile may never apply, because the group is small or a guessed stride is
            // wrong for the whole launch, there is an unmasked vector that assumes nothing.
            let shapes = &candidate.plan.shapes;
            let shares_loads = tile.rows > 1 && shapes.flow.order.has_loops();
            let may_be_all = (tile != single
                && matches!(self.kernel.traversal, Traversal::Groups | Traversal::Linear))
                || (self.kernel.traversal != Traversal::SubGroups
                    && shapes.assumptions().any(strides::is_bold_guess));
            let mut forms = vec![all.add(candidate)];
            let edge = Form::partial(Tile { columns: 1, ..tile });
            forms.extend(shares_loads.then(|| self.try_form(edge, true)).flatten().map(|edge| all.add(edge)));
            forms.extend(may_be_all.then(|| *plain.get_or_insert_with(|| all.add(one_vector(false)))));
            forms.push(last);
            all.offer(cost, forms);
        }
        // The budget starts from the smallest.
        let smallest = (0..all.offers.len())
            .min_by(|&one, &other| all.offers[one].0.size.total_cmp(&all.offers[other].0.size));
        all.offers.swap(0, smallest.filter(|_| scalar.is_none()).unwrap_or(0));
        all
    }

    /// Whether each group is made of whole tiles of this size.
    fn covers_groups(&self, tile: Tile) -> bool {
        let divides =
            |size: Option<u64>, part: u32| size.is_some_and(|size| size.is_multiple_of(part.into()));
        let [width, height] = self.kernel.sweep_size();
        !matches!(self.kernel.traversal, Traversal::Rows | Traversal::Strips)
            && divides(width, tile.width())
            && divides(height, tile.rows)
    }

    /// The tile of the version's choices as far as it fits, and then the same with one row. Empty if that is left open.
    fn asked_tiles(&self, lanes: u32) -> Vec<Tile> {
        let Some([columns, rows]) =
            self.kernel.version.choices.tile.filter(|_| self.kernel.traversal != Traversal::SubGroups)
        else {
            return Vec::new();
        };
        let [width, height] = self
            .kernel
            .sweep_size()
            .map(|size| size.map_or(u32::MAX, |size| size.min(u32::MAX.into()) as u32));
        let most_parts = (MAX_ASKED_TILE_SIZE / self.function.instructions().len()).max(1) as u32;
        let columns = columns.min(width / lanes).clamp(1, most_parts);
        let rows = if self.has_rows() { rows.min(height).min(most_parts / columns) } else { 1 };
        vec![Tile { lanes, columns, rows }, Tile { lanes, columns, rows: 1 }]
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
        let choices = self.kernel.version.choices;
        (is_allowed && choices.width.is_none() && choices.tile.is_none()).then_some(offer)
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
        self.kernel.version.choices.width.unwrap_or(self.context.target.isa.register_bits() / bits as u32)
    }

    fn tiles(&self, lanes: u32) -> Vec<Tile> {
        let [most_width, most_rows] = match (self.kernel.traversal, self.kernel.sweep_size()) {
            (Traversal::SubGroups, _) => [0, 1],
            (Traversal::Rows | Traversal::Strips, sizes) => sizes.map(|size| size.unwrap_or(u64::MAX)),
            (_, [Some(x), Some(y)]) => [x, y],
            // The group size is unknown, so choose tiles that fit the common sizes.
            (Traversal::Groups, _) if self.kernel.reads_axis[self.kernel.axes()[1]] => [16, 8],
            _ => [64, 1],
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
            parameters: arguments.chain(INPUTS.iter().map(|&input| input_shape(input, form.tile))).collect(),
            primitives: self.primitives,
            scope: Scope::SubGroup,
            width: form.tile.width(),
            rows: form.tile.rows,
            may_assume: Axes { x: may_assume && !form.is_partial, y: may_assume },
            assumed_guards: match self.kernel.traversal {
                // A comparison on the lane index diverges within every sub-group.
                Traversal::SubGroups => Guards::None,
                // A test for one work-item, such as the first, diverges in one of a group's few tiles.
                Traversal::Groups | Traversal::Linear => Guards::Bounds,
                Traversal::Rows | Traversal::Strips => Guards::All,
            },
            guesses_freely: !self.kernel.version.choices.avoids_guesses,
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
        let plan = rows_agree.then(|| Plan::new(form, shapes, &self.context.target, self.primitives))?;
        let (cost, size) = (self.estimator(&plan).per_item(), self.estimator(&plan).size());
        log::trace!("{}: tile {tile} costs {cost:.2}, in {size:.0} instructions", self.function.name());
        Some(Candidate { plan, cost, size })
    }

    fn estimator<'a>(&'a self, plan: &'a Plan<'ir>) -> Estimator<'a, 'ir> {
        Estimator::new(plan, self.function, &self.context.target)
    }
}

fn input_shape(input: Input, tile: Tile) -> Shape {
    let (x, y) = match input {
        Input::Id(Id::GlobalId(0) | Id::LocalId(0) | Id::SubGroupLocalId) => (1, UNIFORM),
        Input::Id(Id::GlobalId(1) | Id::LocalId(1)) => (0, Step::Fixed(1)),
        Input::Id(Id::LocalLinearId) => (1, Step::Varying),
        Input::TileSlot => (1, Step::Fixed(tile.width().into())),
        _ => (0, UNIFORM),
    };
    Shape { x: Step::Fixed(x), y: if tile.rows == 1 { UNIFORM } else { y } }
}
