//! The stages, in the pipeline's order. Each may use those before it.

pub mod import;

pub mod retarget;

pub mod builtins;

pub mod canonicalize;

pub mod checks;

pub mod arithmetic;

pub mod variables;

pub mod state;

pub mod regions;

pub mod vectorize;

pub mod scalar;

pub mod entries;

pub mod optimize;

/// `ncpu-prepare`, which stands beside the pipeline.
pub mod prepare;
