//! Helpers that emit or rewrite small pieces of IR, shared by several stages.
//!
//! They include structured control flow ([`control`]), operations across the lanes of a vector ([`lanes`]),
//! and the per-work-item memory that holds spilled values and private variables ([`storage`]).

pub mod abort;
pub mod annotations;
pub mod atomics;
pub mod avx512;
pub mod busy;
pub mod control;
pub mod estimate;
pub mod heap;
pub mod held;
pub mod indices;
pub mod lanes;
pub mod normalize;
pub mod packed;
pub mod prefetch;
pub mod refinement;
pub mod remarks;
pub mod state_fields;
pub mod storage;
pub mod subhandler;
pub mod sums;
pub mod trailing;
pub mod vectors;
pub mod work_item_function;
pub mod wrapper;
pub mod yielding;
