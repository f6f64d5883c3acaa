//! Decides whether and how a region is vectorized. It changes no IR.
//!
//! `obstacles` finds what rules vectors out. Otherwise `tiles` tries several tiles. For each, `treatment` makes
//! a plan with the help of `access`, `operation`, `pitch` and `streaming`, and `cost` prices it. `remarks`
//! reports the plan that wins.

pub mod access;
mod cost;
pub mod obstacles;
pub mod operation;
pub mod pitch;
mod reciprocal_root;
pub mod remarks;
mod streaming;
pub mod tiles;
pub mod treatment;
