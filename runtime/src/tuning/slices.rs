//! Runs one thread's cells of a long launch in *slices*. The best version and its challenger take turns on neighbouring
//! slices, and a version that arrives meanwhile is used from the next one on.

use std::ops::Range;
use std::sync::Arc;

use super::{Code, Pick, Sample, Situation, Tuner, time};
use crate::Kernel;
use crate::grid::Grid;

/// Slices grow until they take about this long.
const SLICE_NANOS: u64 = 400_000;

pub struct Slices<'a> {
    pub tuner: &'a Arc<Tuner>,
    pub kernel: Kernel<'a>,
    pub situation: Situation,
    pub grid: &'a Grid,
    pub threads: u64,
    /// Whether the thread has the scratch memory for a version.
    pub has_room_for: &'a dyn Fn(&Code) -> bool,
    pub run: &'a dyn Fn(&Code, Range<u64>),
}

impl Slices<'_> {
    /// `cell_nanos` is the time that a cell is expected to take.
    pub fn run_all(&self, mut pick: Pick, cell_nanos: u64, claims: &mut dyn Iterator<Item = Range<u64>>) {
        let (mut size, mut unbooked, mut pairs) = ((SLICE_NANOS / cell_nanos.max(1)).max(1), 0, 0);
        let book = |pick: &Pick, nanos, pair| {
            self.tuner.book(self.kernel, &self.situation, pick, Sample::Part { nanos, pair }, self.threads)
        };
        for mut cells in claims {
            while !cells.is_empty() {
                if self.tuner.generation() != pick.generation {
                    let new = self.tuner.pick(self.kernel, &self.situation, None);
                    let has_room = [new.best].iter().chain(&new.challenger).all(self.has_room_for);
                    (pick.challenger, pick.generation) = (None, new.generation);
                    pick = if has_room { new } else { pick };
                }
                let (left, unit) = (cells.end - cells.start, pick.cells_for_tiles(self.grid));
                let wanted = if pick.is_timed { size.next_multiple_of(unit) } else { left };
                let half = wanted.min(left / 2 / unit * unit);
                let mut next = |code: &Code, count: u64| {
                    let slice = cells.start..cells.start + count;
                    cells.start = slice.end;
                    time(|| (self.run)(code, slice))
                };
                let (count, nanos) = match pick.challenger.filter(|_| half > 0) {
                    Some(challenger) => {
                        // The second of a pair finds the caches warm, so they swap places each time.
                        pairs += 1;
                        let (codes, mut times) = ([pick.best, challenger], [0; 2]);
                        [pairs % 2, 1 - pairs % 2]
                            .into_iter()
                            .for_each(|side| times[side] = next(&codes[side], half));
                        book(&pick, times[0] + times[1] + std::mem::take(&mut unbooked), Some(times));
                        (half, times[0])
                    }
                    None => {
                        let nanos = next(&pick.best, wanted.min(left));
                        unbooked += nanos;
                        (wanted.min(left), nanos)
                    }
                };
                size = (count.saturating_mul(SLICE_NANOS) / nanos.max(1))
                    .clamp(1, size.max(count).saturating_mul(4));
                if unbooked >= SLICE_NANOS && pick.is_timed {
                    book(&pick, std::mem::take(&mut unbooked), None);
                }
            }
        }
        self.tuner.book(self.kernel, &self.situation, &pick, Sample::Rest { nanos: unbooked }, self.threads);
    }
}

impl Pick {
    /// A tile that both of its versions' tiles divide.
    pub fn common_tile(&self) -> [u32; 2] {
        let other = self.challenger.unwrap_or(self.best).tile;
        let common = |one: u32, other: u32| {
            (1..=other).map(|times| one * times).find(|size| size.is_multiple_of(other)).unwrap_or(one)
        };
        [0, 1].map(|axis| common(self.best.tile[axis].max(1), other[axis].max(1)))
    }

    /// A slice has a multiple of this many cells, so that neither version is left with parts of its tiles.
    pub fn cells_for_tiles(&self, grid: &Grid) -> u64 {
        grid.cells_for(self.common_tile())
    }
}
