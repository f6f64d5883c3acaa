//! Copies and fills, on several threads where they are large.

use std::borrow::Cow;
use std::ops::Range;

use super::{Rectangle, Span};
use crate::error::{Result, error};
use crate::job::{self, Job};
use crate::pool::{Division, Task};

/// The least that pays for a thread.
const BYTES_PER_THREAD: usize = 128 << 10;
/// Threads take whole pages.
const CELL_BYTES: usize = 4096;
/// A fill writes this much from its pattern and then copies that, which stays in the first-level cache.
const FILL_SEED_BYTES: usize = 8192;
/// A row of a rectangle takes at least as long as a copy of this many bytes.
const LEAST_ROW_BYTES: usize = 64;
/// A speed that one core reaches even outside its caches.
const BYTES_PER_NANO: usize = 8;

/// A copy or fill that has been checked. Running it is sound only while its memory is valid.
pub struct Transfer<'pattern> {
    target: Span,
    /// The part of `target` that is written, if that has gaps.
    rows: Option<Rectangle>,
    source: Source<'pattern>,
    threads: usize,
}

enum Source<'pattern> {
    Bytes(Span),
    Pattern(Cow<'pattern, [u8]>),
    Rows(Rectangle),
}

impl<'pattern> Source<'pattern> {
    /// A pattern that is to fill `size` bytes.
    fn pattern(pattern: &'pattern [u8], size: usize) -> Result<Self> {
        let pattern_size = pattern.len();
        if pattern.is_empty() || !size.is_multiple_of(pattern_size) {
            return Err(error!(InvalidValue, "a pattern of {pattern_size} bytes cannot fill {size} bytes"));
        }
        let is_one_byte = pattern.iter().all(|&byte| byte == pattern[0]);
        Ok(Self::Pattern(if is_one_byte { &pattern[..1] } else { pattern }.into()))
    }
}

impl<'pattern> Transfer<'pattern> {
    pub fn copy(target: Span, source: Span, threads: usize) -> Result<Self> {
        let target = target.part(0, source.size())?;
        Ok(Self { target, rows: None, source: Source::Bytes(source), threads })
    }

    pub fn fill(target: Span, pattern: &'pattern [u8], threads: usize) -> Result<Self> {
        Ok(Self { target, rows: None, source: Source::pattern(pattern, target.size())?, threads })
    }

    pub fn fill_rows(target: Rectangle, pattern: &'pattern [u8], threads: usize) -> Result<Self> {
        let source = Source::pattern(pattern, target.size()[0])?;
        Ok(Self { target: target.extent(), rows: Some(target), source, threads })
    }

    pub fn copy_rows(target: Rectangle, source: Rectangle, threads: usize) -> Result<Self> {
        if target.size() != source.size() {
            let (target, source) = (target.size(), source.size());
            return Err(error!(InvalidValue, "a region of {source:?} cannot be copied to one of {target:?}"));
        }
        Ok(Self { target: target.extent(), rows: Some(target), source: Source::Rows(source), threads })
    }

    pub fn into_owned(self) -> Transfer<'static> {
        let source = match self.source {
            Source::Bytes(span) => Source::Bytes(span),
            Source::Pattern(pattern) => Source::Pattern(pattern.into_owned().into()),
            Source::Rows(source) => Source::Rows(source),
        };
        Transfer { target: self.target, rows: self.rows, source, threads: self.threads }
    }

    pub fn bound_nanos(&self) -> u64 {
        (self.cost_in_bytes() / BYTES_PER_NANO) as u64
    }

    /// The memory in which it writes, and that in which it reads.
    pub fn spans(&self) -> impl Iterator<Item = Span> {
        let source = match &self.source {
            Source::Bytes(source) => Some(*source),
            Source::Pattern(_) => None,
            Source::Rows(source) => Some(source.extent()),
        };
        std::iter::once(self.target).chain(source)
    }

    fn cost_in_bytes(&self) -> usize {
        let of_rows = |rows: Rectangle| self.cell_count().saturating_mul(rows.size()[0].max(LEAST_ROW_BYTES));
        self.rows.map_or(self.target.size(), of_rows)
    }

    /// The bytes of a cell. Each row of a rectangle is one, and so is a whole copy that overlaps itself.
    fn cell_bytes(&self) -> usize {
        match (&self.source, self.rows) {
            (_, Some(rows)) => rows.size()[0],
            (Source::Bytes(source), _) if source.overlaps(self.target) => source.size(),
            (Source::Pattern(pattern), _) => CELL_BYTES.next_multiple_of(pattern.len()),
            _ => CELL_BYTES,
        }
    }

    fn cell_count(&self) -> usize {
        match self.rows {
            _ if self.target.size() == 0 => 0,
            Some(rows) => rows.size()[1] * rows.size()[2],
            None => self.target.size().div_ceil(self.cell_bytes()),
        }
    }

    fn run(&self, cells: Range<u64>) {
        let (cells, cell_bytes) = (cells.start as usize..cells.end as usize, self.cell_bytes());
        // SAFETY: these cells lie in the spans, for which whoever submitted the command answers.
        let write = |target: *mut u8, cell: usize, size: usize| unsafe {
            match &self.source {
                Source::Bytes(source) => target.copy_from(source.at(cell * cell_bytes), size),
                Source::Pattern(pattern) if pattern.len() == 1 => target.write_bytes(pattern[0], size),
                Source::Pattern(pattern) => repeat(target, size, pattern),
                Source::Rows(source) => target.copy_from(source.row(cell), size),
            }
        };
        if let Some(rows) = self.rows {
            return cells.for_each(|row| write(rows.row(row), row, cell_bytes));
        }
        let start = cells.start * cell_bytes;
        write(self.target.at(start), cells.start, (cells.len() * cell_bytes).min(self.target.size() - start));
    }
}

impl Job for Transfer<'_> {
    fn begin(&self) -> Result<Option<Division>> {
        let cells = 0..self.cell_count() as u64;
        let division = job::divide(cells.clone(), self.threads.min(self.cost_in_bytes() / BYTES_PER_THREAD));
        if division.is_none() && !cells.is_empty() {
            self.run(cells);
        }
        Ok(division)
    }
}

impl Task for Transfer<'_> {
    fn take_part(&self, claims: &mut dyn Iterator<Item = Range<u64>>) {
        claims.for_each(|cells| self.run(cells));
    }
}

/// # Safety
/// `size` bytes at `target` are writable, and `size` is a positive multiple of the pattern's length.
unsafe fn repeat(target: *mut u8, size: usize, pattern: &[u8]) {
    // SAFETY: the caller's promise.
    unsafe { target.copy_from(pattern.as_ptr(), pattern.len()) };
    let (mut done, mut seed) = (pattern.len(), pattern.len());
    while done < size {
        let step = seed.min(size - done);
        // SAFETY: the first `seed` bytes are among those done, and the step stays within `size`.
        unsafe { target.add(done).copy_from_nonoverlapping(target, step) };
        done += step;
        if seed < FILL_SEED_BYTES {
            seed = done;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(bytes: &mut [u8]) -> Span {
        Span::new(bytes.as_mut_ptr(), bytes.len()).unwrap()
    }

    fn fill(target: Span, pattern: &[u8]) -> Result<()> {
        job::run(&Transfer::fill(target, pattern, crate::settings()?.threads)?)
    }

    fn copy(target: Span, source: Span) -> Result<()> {
        job::run(&Transfer::copy(target, source, crate::settings()?.threads)?)
    }

    #[test]
    fn a_fill_repeats_its_pattern_and_stops_at_the_end() {
        let long = Vec::from_iter((0..10_001).map(|index| index as u8));
        for (pattern, count) in
            [(&[7, 7][..], 300_001), (&[1, 2, 3], 300_001), (&long, 77), (&[1, 2], 1), (&[1, 2], 0)]
        {
            let mut bytes = vec![9; pattern.len() * count + 1];
            fill(span(&mut bytes[..pattern.len() * count]), pattern).unwrap();
            assert!(bytes == [pattern.repeat(count), vec![9]].concat());
        }
        assert!(fill(span(&mut [0; 5]), &[1, 2]).is_err());
    }

    #[test]
    fn a_large_copy_may_overlap() {
        let size = 1_000_003;
        for (from, to) in [(0, 1), (5000, 0), (0, size)] {
            let mut bytes = Vec::from_iter((0..2 * size).map(|index| (index % 251) as u8));
            let mut expected = bytes.clone();
            expected.copy_within(from..from + size, to);
            let whole = span(&mut bytes);
            copy(whole.part(to, size).unwrap(), whole.part(from, size).unwrap()).unwrap();
            assert!(bytes == expected);
        }
    }
}
