//! What the stages hand each other, and the options and the target that they share.

pub mod address_space;
pub mod body;
pub mod context;
pub mod error;
pub mod inputs;
pub mod kernel;
pub mod kernel_function;
pub mod mangling;
pub mod options;
pub mod primitive;
pub mod region;
pub mod subnormals;
pub mod target;
pub mod vector_math;
