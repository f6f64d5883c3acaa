//! Decides whether a challenger is faster than the best version so far. The evidence is *pairs* of times for equal work,
//! taken one right after the other, so that what slows the machine slows both.

use borsh::{BorshDeserialize, BorshSerialize};

/// A challenger must be faster by this share.
const MARGIN: f64 = 0.03;
/// One pair counts for no more than this logarithm of a ratio, since a thread may have lost its core.
const MOST_PER_PAIR: f64 = 2.0;
/// The logarithm of the ratio from which a challenger is dropped on little evidence: 2.5 times as slow.
const HOPELESS: f64 = 0.9;
const FEWEST_PAIRS: f64 = 8.0;
/// Once the pairs have taken this many nanoseconds, a few of them are enough.
const LONG_NANOS: f64 = 3e8;
/// Short pairs must add up to this.
const FEWEST_NANOS: f64 = 4e6;
const MOST_PAIRS: u32 = 256;

/// Sums over the pairs, each weighed by its shorter time, of the logarithm of the challenger's time over the other's.
#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Trial {
    pub pairs: u32,
    weight: f64,
    squared_weights: f64,
    sum: f64,
    squares: f64,
    /// A whole launch that awaits its partner.
    #[borsh(skip)]
    singles: [Option<Single>; 8],
    #[borsh(skip)]
    turns: u32,
}

#[derive(Clone, Copy)]
struct Single {
    items: u64,
    is_challenger: bool,
    nanos: u64,
}

impl Trial {
    pub fn add(&mut self, best_nanos: u64, challenger_nanos: u64) {
        let [best, challenger] = [best_nanos, challenger_nanos].map(|nanos| nanos.max(1) as f64);
        let (weight, logarithm) =
            (best.min(challenger), (challenger / best).ln().clamp(-MOST_PER_PAIR, MOST_PER_PAIR));
        self.pairs += 1;
        self.weight += weight;
        self.squared_weights += weight * weight;
        self.sum += weight * logarithm;
        self.squares += weight * logarithm * logarithm;
    }

    fn single(&mut self, items: u64) -> &mut Option<Single> {
        let count = self.singles.len();
        &mut self.singles[items.ilog2() as usize % count]
    }

    /// Whether a launch of so many work-items that is not cut into slices is the challenger's. It goes first in every other pair.
    pub fn is_challengers_turn(&mut self, items: u64) -> bool {
        let is_first = self.pairs.is_multiple_of(2);
        self.single(items).map_or(is_first, |single| !single.is_challenger)
    }

    /// Pairs a whole launch with an earlier one of about its size. Gives the two times, if there was one.
    pub fn add_single(&mut self, items: u64, is_challenger: bool, nanos: u64) -> Option<[u64; 2]> {
        self.turns += u32::from(is_challenger);
        let earlier = self.single(items).replace(Single { items, is_challenger, nanos })?;
        (earlier.is_challenger != is_challenger && earlier.items.ilog2() == items.ilog2()).then_some(())?;
        *self.single(items) = None;
        let scaled = (earlier.nanos as f64 * items as f64 / earlier.items as f64) as u64;
        Some(if is_challenger { [scaled, nanos] } else { [nanos, scaled] })
    }

    /// The challenger's time over the other's.
    pub fn ratio(&self) -> f64 {
        (self.sum / self.weight.max(1.0)).exp()
    }

    /// Whether the challenger has won, once that is clear.
    pub fn verdict(&self) -> Option<bool> {
        if self.pairs == 0 {
            return (self.turns >= MOST_PAIRS).then_some(false);
        }
        let (mean, count) = (self.sum / self.weight, self.weight * self.weight / self.squared_weights);
        let error = ((self.squares / self.weight - mean * mean).max(0.0) / (count - 1.0).max(0.5)).sqrt();
        let is_enough = match self.weight >= LONG_NANOS {
            true => self.pairs >= 3,
            false => count >= FEWEST_PAIRS && (self.weight >= FEWEST_NANOS || self.pairs >= MOST_PAIRS / 4),
        };
        match mean + MARGIN {
            _ if mean - error > HOPELESS && (self.pairs >= 3 || self.weight >= LONG_NANOS / 3.0) => {
                Some(false)
            }
            lead if self.pairs.max(self.turns) >= MOST_PAIRS => Some(lead + error < 0.0),
            lead => (is_enough && lead.abs() > 2.0 * error).then_some(lead < 0.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The verdict, and the pairs that it took.
    fn judge(challenger: impl Fn(u32) -> u64) -> (bool, u32) {
        let mut trial = Trial::default();
        loop {
            trial.add(1_000_000, challenger(trial.pairs));
            if let Some(verdict) = trial.verdict() {
                return (verdict, trial.pairs);
            }
        }
    }

    #[test]
    fn a_winner_needs_a_margin() {
        assert!(judge(|_| 900_000).0);
        assert!(!judge(|_| 990_000).0);
    }

    #[test]
    fn a_slow_challenger_is_dropped_early() {
        assert_eq!(judge(|_| 5_000_000), (false, 3));
    }

    #[test]
    fn noise_takes_longer_and_decides_nothing() {
        let noise = |pair: u32| [1.3, 0.7, 1.1, 0.9, 1.2, 0.85][pair as usize % 6];
        let (has_won, pairs) = judge(|pair| (1e6 * noise(pair)) as u64);
        assert!(!has_won && pairs > 32, "{pairs}");
        assert!(judge(|pair| if pair == 0 { 30_000_000 } else { (7e5 * noise(pair)) as u64 }).0);
    }
}
