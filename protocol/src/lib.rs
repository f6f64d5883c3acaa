//! The types that ncpu's front ends and its compiler share. This crate knows nothing of LLVM or of processes.
//!
//! A front end sends `ncpu-compiler` a [`Request`], which holds one of the [`steps`], and gets that step's product.

#![forbid(unsafe_code)]

pub mod capabilities;
mod check;
mod choices;
mod dependency;
mod interface;
mod options;
pub mod steps;
pub mod wire;

pub use check::Check;
pub use choices::{Choices, Lanes};
pub use dependency::{Dependency, Found};
pub use interface::{Access, Handle, Interface, KernelInterface, Parameter, Variable};
pub use options::Options;
pub use wire::{Limits, Request};
