//! Decides whether and how a region is vectorized. It changes no IR.
//!
//! `obstacles` finds anything that forces the region to stay scalar. If there is nothing, `tiles` tries
//! several tile sizes. For each, `treatment` makes a *plan*, which says what every instruction becomes, with
//! the help of `access`, `partner`, `operation`, `fixed_lanes` and `pitch`. `cost` estimates each plan's time, and
//! `size` its code. `budget` chooses among the plans of all of a kernel's regions, and `family` among its
//! versions. In the plans that are chosen,
//! `streaming` picks the non-temporal stores and `prefetching` the accesses that look ahead, and `remarks` reports the best plan.

pub mod access;
pub mod atomic_run;
pub mod budget;
mod cost;
pub mod family;
mod fixed_lanes;
mod hopes;
pub mod obstacles;
pub mod operation;
pub mod partner;
pub mod pitch;
mod prefetching;
pub mod print;
pub mod remarks;
mod size;
mod streaming;
pub mod tiles;
pub mod treatment;
