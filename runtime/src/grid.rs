//! Divides a launch's work-groups into numbered *cells*, the units of work that threads claim.
//!
//! Cells are numbered with x varying fastest, so a run of consecutive cells keeps the order of the groups. A
//! kernel's entry takes a *box*, a rectangular range of groups, so each run is split into as few boxes as
//! possible. There are at most five: the end of a row, the rest of that plane, whole planes, whole rows and
//! the start of a row. Boxes of many rows matter, because the compiled code runs *tiles* that span several
//! rows of a box.

use std::ops::Range;

use crate::abi::GroupRange;

/// If whole rows give each thread at least this many cells, they balance the load well enough.
const CELLS_PER_THREAD: u64 = 8;
/// A long row is divided at multiples of this many work-items, so that threads share no cache line.
const ROW_CUT: u64 = 64;

pub struct Grid {
    groups: [u64; 3],
    /// The groups in one cell. The last cell of a row or column may have fewer.
    cell: [u64; 3],
    cells: [u64; 3],
    /// Whether a group is one work-item.
    is_of_items: bool,
}

impl Grid {
    /// One cell for each group.
    pub fn of_groups(groups: [u64; 3]) -> Self {
        Self { groups, cell: [1; 3], cells: groups, is_of_items: false }
    }

    /// Cells that consist of whole tiles, for a kernel whose groups each have one work-item.
    pub fn of_tiles(items: [u64; 3], tile: [u32; 2], threads: usize) -> Self {
        let [tile_x, tile_y] = tile.map(|size| u64::from(size.max(1)));
        let wanted = CELLS_PER_THREAD * threads as u64;
        let rows = items[1].div_ceil(tile_y);
        let width = if rows * items[2] >= wanted {
            items[0]
        } else if items[0] / ROW_CUT >= wanted {
            ROW_CUT.next_multiple_of(tile_x)
        } else {
            tile_x
        };
        Self {
            groups: items,
            cell: [width, tile_y, 1],
            cells: [items[0].div_ceil(width), rows, items[2]],
            is_of_items: true,
        }
    }

    pub fn cell_count(&self) -> u64 {
        self.cells.iter().product()
    }

    /// The fewest consecutive cells that hold whole tiles of another size, if the cells allow that.
    pub fn cells_for(&self, tile: [u32; 2]) -> u64 {
        let axis = usize::from(self.cells[0] == 1);
        if self.is_of_items { u64::from(tile[axis]).div_ceil(self.cell[axis]).max(1) } else { 1 }
    }

    /// Visits, in order, the boxes that make up a run of cells.
    pub fn for_each_box(&self, mut run: Range<u64>, mut visit: impl FnMut(&GroupRange)) {
        let [row, rows, _] = self.cells;
        let plane = row * rows;
        while !run.is_empty() {
            let left = run.end - run.start;
            let first = [run.start % row, run.start / row % rows, run.start / plane];
            let size = if first[0] > 0 || left < row {
                [left.min(row - first[0]), 1, 1]
            } else if first[1] > 0 || left < plane {
                [row, (left / row).min(rows - first[1]), 1]
            } else {
                [row, rows, left / plane]
            };
            let group = |axis: usize, cell: u64| cell.saturating_mul(self.cell[axis]).min(self.groups[axis]);
            visit(&GroupRange {
                first: std::array::from_fn(|axis| group(axis, first[axis])),
                end: std::array::from_fn(|axis| group(axis, first[axis] + size[axis])),
            });
            run.start += size.iter().product::<u64>();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn boxes(grid: &Grid, run: Range<u64>) -> Vec<GroupRange> {
        let mut boxes = Vec::new();
        grid.for_each_box(run, |groups| boxes.push(*groups));
        boxes
    }

    #[test]
    fn every_run_gives_its_groups_in_order_in_at_most_five_boxes() {
        let grid = Grid::of_groups([3, 4, 5]);
        for (start, end) in (0..60).flat_map(|start| (start..=60).map(move |end| (start, end))) {
            let boxes = boxes(&grid, start..end);
            let mut visited = Vec::new();
            for GroupRange { first, end } in &boxes {
                for z in first[2]..end[2] {
                    for y in first[1]..end[1] {
                        visited.extend((first[0]..end[0]).map(|x| x + 3 * (y + 4 * z)));
                    }
                }
            }
            assert_eq!(visited, Vec::from_iter(start..end));
            assert!(boxes.len() <= 5);
        }
    }

    #[test]
    fn a_run_of_a_tall_range_is_one_box_of_whole_rows() {
        let boxes = boxes(&Grid::of_tiles([1000, 1001, 1], [32, 4], 2), 200..251);
        assert_eq!(boxes.len(), 1);
        assert_eq!((boxes[0].first, boxes[0].end), ([0, 800, 0], [1000, 1001, 1]));
    }

    #[test]
    fn the_last_cell_of_the_longest_row_does_not_overflow() {
        let grid = Grid::of_tiles([u64::MAX, 1, 1], [16, 1], 2);
        let boxes = boxes(&grid, grid.cell_count() - 1..grid.cell_count());
        assert_eq!((boxes[0].first[0], boxes[0].end[0]), (u64::MAX - 63, u64::MAX));
    }
}
