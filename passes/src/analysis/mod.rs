//! Analyses, which read IR and never change it.
//!
//! The main one is [`shapes`], a divergence and stride analysis: it finds which values are uniform across
//! work-items, which have a constant stride, and which branches diverge. It visits blocks in the [`order`]
//! that vector code also uses. [`index`] takes index arithmetic apart. [`synchronization`] finds kernels whose work-items may spin-wait on each
//! other, and [`timing`] estimates the cost of scalar code. The rest answer small questions about one kind of
//! instruction.

pub mod address;
pub mod allocas;
pub mod arguments;
pub mod atomics;
pub mod call_graph;
pub mod effects;
pub mod idle;
pub mod index;
pub mod motion;
pub mod order;
pub mod shapes;
pub mod synchronization;
pub mod timing;
pub mod twins;
