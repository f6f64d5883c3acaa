//! Limits the code of a kernel, and so the time to compile it, to a small multiple of its scalar code.
//!
//! Each region has several *offers*, from the smallest code to the fastest. Every region starts with its
//! smallest. Then the upgrade that saves the most time for its size is bought, until the budget is spent or
//! no upgrade is worth its size. The budget depends on the kernel alone, so that a kernel's code is the same
//! whatever else is in its module.

use std::collections::BinaryHeap;

/// The budget in machine instructions: a base, and an allowance for each scalar instruction outside loops and
/// inside them.
const BASE: f64 = 2_000.0;
const PER_INSTRUCTION: f64 = 2.5;
const PER_INSTRUCTION_IN_LOOP: f64 = 3.5;
/// A kernel that is compiled again at run time has shown that it matters, and gets this many times as much.
const FOR_HOT_KERNEL: f64 = 3.0;
/// An upgrade must speed the kernel up at a rate that would give this factor for the whole budget.
const MIN_SPEEDUP: f64 = 3.0;
/// Small code is spared that test, since wider tiles often gain more than is estimated, above all where a loop
/// strides through memory. This is the size up to which a kernel counts as small, or a region with a loop.
const SMALL: f64 = 600.0;
/// The lengths of loops are only guessed, so no region is taken to matter less than this fraction of the one
/// that takes longest.
const MIN_SHARE: f64 = 1.0 / 16.0;

#[derive(Clone, Copy)]
pub struct Offer {
    /// The estimated time per work-item.
    pub cost: f64,
    /// The estimated number of machine instructions.
    pub size: f64,
}

pub struct Menu {
    /// Never empty. The first is the smallest.
    pub offers: Vec<Offer>,
    /// How often the region is expected to run for each work-item.
    pub runs: f64,
    pub has_loops: bool,
    /// The numbers of the region's scalar instructions outside loops and inside them.
    pub straight: usize,
    pub looping: usize,
}

impl Menu {
    fn least_time(&self) -> f64 {
        self.runs * self.offers.iter().map(|offer| offer.cost).fold(f64::INFINITY, f64::min)
    }
}

/// The index of the offer to take for each region.
pub fn choose(menus: &[Menu], is_hot: bool) -> Vec<usize> {
    let allowance =
        |menu: &Menu| PER_INSTRUCTION * menu.straight as f64 + PER_INSTRUCTION_IN_LOOP * menu.looping as f64;
    let budget =
        (BASE + menus.iter().map(allowance).sum::<f64>()) * if is_hot { FOR_HOT_KERNEL } else { 1.0 };
    let mut left = budget - menus.iter().map(|menu| menu.offers[0].size).sum::<f64>();
    let floor = MIN_SHARE * menus.iter().map(Menu::least_time).fold(0.0, f64::max);
    let weights: Vec<f64> =
        menus.iter().map(|menu| menu.runs * (floor / menu.least_time().max(1.0)).max(1.0)).collect();
    let mut time: f64 = menus.iter().zip(&weights).map(|(menu, weight)| weight * menu.offers[0].cost).sum();
    let mut chosen = vec![0; menus.len()];

    // The best upgrade that fits, led by the bits of its rate, which order positive numbers as their values do.
    let upgrade = |region: usize, from: usize, left: f64| {
        let (menu, now) = (&menus[region], menus[region].offers[from]);
        let rate =
            |offer: Offer| weights[region] * (now.cost - offer.cost) / (offer.size - now.size).max(1.0);
        let offers = menu.offers.iter().enumerate();
        let fitting = offers.filter(|(_, offer)| offer.cost < now.cost && offer.size - now.size <= left);
        fitting.map(|(index, &offer)| (rate(offer).to_bits(), region, index)).max()
    };
    let mut upgrades: BinaryHeap<_> =
        (0..menus.len()).filter_map(|region| upgrade(region, 0, left)).collect();
    while let Some((_, region, index)) = upgrades.pop() {
        let [now, next] = [chosen[region], index].map(|index| menus[region].offers[index]);
        let (growth, saving) = (next.size - now.size, weights[region] * (now.cost - next.cost));
        if growth <= left {
            let is_small = budget - left + growth <= SMALL || (menus[region].has_loops && next.size <= SMALL);
            if !is_small && time / (time - saving) < MIN_SPEEDUP.powf(growth / budget) {
                continue;
            }
            (left, time, chosen[region]) = (left - growth, time - saving, index);
        }
        upgrades.extend(upgrade(region, chosen[region], left));
    }
    log::debug!("{:.0} of a budget of {budget:.0} are spent", budget - left);
    chosen
}
