//! Decides which of a kernel's [versions](crate::model::version) are worth their code, and what else a clock might try.

use ncpu_protocol::{Choices, Lanes};

use super::access::Pattern;
use super::treatment::Plan;
use crate::analysis::effects;
use crate::model::body::Tile;
use crate::model::kernel::{Kernel, Traversal};
use crate::model::version::Role;

/// The cost model is rough, so an alternative's estimate is raised by this factor.
pub const DOUBT: f64 = 1.4;
/// An alternative that is expected to be this many times as slow as the best is not suggested.
const HOPELESS: f64 = 4.0;

/// So many machine instructions are worth a version for small groups, even in a kernel with barriers.
const SMALL: f64 = 400.0;

/// A launch of fewer work-items hardly writes more than the caches hold.
const STREAMING_ITEMS: u64 = 1 << 21;

/// The sizes in x and y of a launch's groups, or else of its range, and the most machine instructions that a version for them is worth.
type Guess = ([u64; 2], f64);

/// What is known of one version once it has been planned.
pub struct Outline<'a, 'ir> {
    pub kernel: &'a Kernel<'ir>,
    pub size: f64,
    pub has_loops: bool,
    pub has_barriers: bool,
    pub guesses_guards: bool,
}

impl Outline<'_, '_> {
    fn time(&self, [x, y]: [u64; 2]) -> f64 {
        let row =
            if self.kernel.traversal == Traversal::Linear { x * y } else { [x, y, 1][self.kernel.axes()[0]] };
        self.kernel.version.estimate.in_rows_of(row)
    }

    /// The first is the likeliest.
    fn guesses(&self) -> Vec<Guess> {
        let (kernel, any) = (self.kernel, f64::INFINITY);
        let with_loops = if self.has_loops { any } else { 0.0 };
        let for_loops = if self.has_barriers { 0.0 } else { with_loops };
        let [x, y, _] = kernel.extents();
        let guesses = match kernel.traversal {
            Traversal::Rows => vec![([1024, 1024], any), ([4, 1], for_loops)],
            _ if kernel.suits_columns => vec![([1, 64], any)],
            _ => vec![
                ([16, 16], any),
                ([1, 1], for_loops.max(SMALL)),
                ([1, 64], with_loops),
                ([4, 4], for_loops.max(SMALL)),
                ([8, 8], for_loops),
            ],
        };
        let rows = |guess| y.unwrap_or(if kernel.reads_axis[1] { guess } else { 1 });
        guesses
            .into_iter()
            .map(|([width, height], size)| ([x.unwrap_or(width), rows(height)], size))
            .collect()
    }
}

/// For each version of a family, whether it stays.
pub fn select(family: &[Outline]) -> Vec<bool> {
    let mut stays =
        Vec::from_iter(family.iter().map(|version| version.kernel.version.role != Role::Alternative));
    let rivals =
        || family.iter().enumerate().filter(|(_, version)| version.kernel.version.role != Role::Fallback);
    let guesses = family[0].guesses();
    for &(shape, most_size) in &guesses {
        let affordable = rivals().filter(|&(index, version)| stays[index] || version.size <= most_size);
        let time = |&(index, version): &(usize, &Outline)| {
            version.time(shape) / if stays[index] { DOUBT.sqrt() } else { 1.0 }
        };
        let (best, _) =
            affordable.min_by(|one, other| time(one).total_cmp(&time(other))).expect("the main one stays");
        stays[best] = true;
    }
    let is_shape_known = family[0].kernel.extents()[..2].iter().all(Option::is_some);
    stays[0] = !is_shape_known || rivals().all(|(index, _)| index == 0 || !stays[index]);
    stays
}

/// The neighbours of a version's choices, with the likeliest gain first. `heaviest` is the plan of the region that is
/// expected to take longest, with its gain over scalar code, unless that region stays scalar.
pub fn suggest(
    own: &Outline,
    family: &[Outline],
    heaviest: Option<(&Plan, f64)>,
    register_lanes: u32,
) -> Vec<Choices> {
    let (kernel, base) = (own.kernel, own.kernel.version.choices);
    let (shape, [width, height, depth]) = (family[0].guesses()[0].0, kernel.extents());
    let may_reorder = !kernel.may_wait && kernel.traversal != Traversal::SubGroups;
    let fresh = Choices { avoids_gathers: base.avoids_gathers, ..Choices::default() };
    let mut list = Vec::new();
    let mut offer = |is_worth: bool, choices: Choices| {
        list.extend((is_worth && choices != base && !list.contains(&choices)).then_some(choices))
    };
    let Some((plan, gain)) = heaviest.filter(|_| may_reorder) else {
        for lanes in [register_lanes, register_lanes / 2].into_iter().filter(|_| may_reorder) {
            offer(base.width.is_none(), Choices { width: Some(lanes), ..fresh });
        }
        offer(
            may_reorder && own.has_loops,
            Choices { is_breadth_first: true, width: Some(register_lanes), ..fresh },
        );
        return list;
    };
    let accesses = || plan.instructions().filter_map(|access| plan.access(access));
    let has_gathers = accesses().any(|access| access.pattern == Pattern::Scattered);
    let Tile { lanes, columns, rows } = plan.form.tile;
    let most_rows = if kernel.reads_axis[kernel.axes()[1]] && kernel.traversal != Traversal::Linear {
        height.unwrap_or(16)
    } else {
        1
    };
    let tile = |columns: u32, rows: u32| {
        let fits = (1..=16).contains(&columns)
            && (columns == 1 || u64::from(columns * lanes) <= width.unwrap_or(256))
            && (1..=most_rows.min(16)).contains(&rows.into())
            && columns * rows <= 32;
        (fits, Choices { tile: Some([columns, rows]), ..base })
    };
    let near =
        [tile(2 * columns, rows), tile(columns, 2 * rows), tile(columns / 2, rows), tile(columns, rows / 2)];
    let far = [
        tile(2 * columns, rows / 2),
        tile(columns / 2, 2 * rows),
        tile(4 * columns, rows),
        tile(columns, 4 * rows),
        tile(1, 1),
    ];
    let is_new = |choices: Choices| choices.tile != Some([columns, rows]);

    offer(gain < HOPELESS / 2.0, Choices { lanes: Some(Lanes::Loop), ..Choices::default() });
    offer(
        has_gathers && height.is_some_and(|rows| rows >= 4) && base.lanes.is_none(),
        Choices { lanes: Some(Lanes::Y), ..fresh },
    );
    offer(has_gathers, Choices { avoids_gathers: true, ..base });
    offer(
        plan.instructions().any(|access| plan.has_unknown_addresses(access)),
        Choices { tests_gathers: true, ..base },
    );
    // A guard on a local id parts the same tiles in every group, and a narrow group has few others.
    let is_narrow = kernel.traversal == Traversal::Groups && width.is_none_or(|items| items <= 64);
    offer(is_narrow && own.guesses_guards, Choices { avoids_guesses: true, tile: None, ..base });
    near.into_iter().for_each(|(fits, choices)| offer(fits && is_new(choices), choices));
    let walks_memory = accesses().any(|access| access.for_next_tile.is_some());
    offer(walks_memory, Choices { is_breadth_first: true, tile: None, ..base });
    offer(lanes > 4, Choices { width: Some(lanes / 2), tile: None, ..base });
    let is_large =
        kernel.global_size.iter().map(|size| size.unwrap_or(u64::MAX)).fold(1, u64::saturating_mul)
            >= STREAMING_ITEMS;
    offer(
        is_large && accesses().any(|access| access.is_streamed),
        Choices { avoids_streaming: true, ..base },
    );
    let is_wide = kernel.traversal == Traversal::Rows
        && height.is_none_or(|rows| rows > 1)
        && width.is_none_or(|items| items >= 512);
    offer(
        is_wide && most_rows > 1 && base.cut.is_none(),
        Choices { cut: Some(if own.has_loops { 128 } else { 256 }), ..base },
    );
    for rival in family.iter().filter(|rival| rival.kernel.version.role != Role::Fallback) {
        let lanes = rival.kernel.version.choices.lanes.or(Some(Lanes::X));
        let is_other = rival.kernel.version.choices != base;
        offer(
            is_other && rival.time(shape) < HOPELESS * own.time(shape),
            Choices { lanes, ..rival.kernel.version.choices },
        );
    }
    offer(gain < HOPELESS, Choices { lanes: Some(Lanes::Loop), ..Choices::default() });
    let is_deep = kernel.traversal == Traversal::Groups && depth.is_some_and(|planes| planes >= 8);
    offer(is_deep && base.lanes.is_none(), Choices { lanes: Some(Lanes::Z), ..fresh });
    let looks_ahead =
        accesses().any(|access| access.along_row.is_some()) || plan.instructions().any(effects::is_prefetch);
    offer(walks_memory || looks_ahead, Choices { avoids_prefetching: true, ..base });
    far.into_iter().for_each(|(fits, choices)| offer(fits && is_new(choices), choices));
    list
}
