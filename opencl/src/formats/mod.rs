//! Readers of what users hand in. Each takes any bytes, and has a target in `fuzz/`.

pub mod binary;
pub mod options;
pub mod spirv;
