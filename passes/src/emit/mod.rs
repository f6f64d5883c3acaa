//! Small pieces of IR, and small rewrites, that several stages need.

pub mod abort;
pub mod annotations;
pub mod atomics;
pub mod control;
pub mod heap;
pub mod lanes;
pub mod normalize;
pub mod remarks;
pub mod state_fields;
pub mod storage;
pub mod subhandler;
pub mod sums;
pub mod work_item_function;
