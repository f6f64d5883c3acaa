//! The data that the stages pass to each other, and the options and the target that they share.
//!
//! A [`kernel`] is split at its barriers into *regions* ([`region`]), functions that run one work-item from
//! one barrier to the next and take its ids as parameters ([`inputs`]). Each region then gets a [`body`]:
//! scalar code, or vector code that runs a block of work-items, called a *tile*, in one call. A [`primitive`]
//! is one of the `ncpu.*` calls that stand for id queries, barriers and collectives until those are lowered.

pub mod address_space;
pub mod body;
pub mod context;
pub mod effort;
pub mod error;
pub mod hooks;
pub mod id_ranges;
pub mod inputs;
pub mod kernel;
pub mod kernel_function;
pub mod mangling;
pub mod primitive;
pub mod region;
pub mod routine;
pub mod scalars;
pub mod subnormals;
pub mod target;
pub mod version;
