//! What reads IR and changes nothing.

pub mod address;
pub mod allocas;
pub mod atomics;
pub mod call_graph;
pub mod effects;
pub mod order;
pub mod shapes;
pub mod synchronization;
pub mod timing;
