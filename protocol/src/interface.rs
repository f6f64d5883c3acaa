//! What a program offers its host.

use borsh::{BorshDeserialize, BorshSerialize};
use ncpu_abi::ArgumentKind;

/// All of this is known before any kernel has been compiled.
#[derive(Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Interface {
    pub kernels: Vec<KernelInterface>,
    pub variables: Vec<Variable>,
    /// The size of all variables in global memory.
    pub storage_bytes: u64,
    /// Whether any kernel may call `printf`.
    pub prints: bool,
}

#[derive(Debug, BorshSerialize, BorshDeserialize)]
pub struct KernelInterface {
    pub name: Vec<u8>,
    pub required_group_size: Option<[u64; 3]>,
    pub hinted_group_size: Option<[u64; 3]>,
    /// Whether its source allows a local size that does not divide the range.
    pub allows_uneven_groups: bool,
    pub required_sub_group_size: Option<u64>,
    /// The argument of `vec_type_hint`, or empty.
    pub hinted_type: String,
    pub parameters: Vec<Parameter>,
}

/// The texts are empty where the device code does not give them.
#[derive(Debug, BorshSerialize, BorshDeserialize)]
pub struct Parameter {
    pub kind: ArgumentKind,
    pub size: usize,
    /// SPIR's number for the memory that a pointer leads to.
    pub address_space: u32,
    pub type_name: String,
    /// Such as `const restrict`.
    pub qualifiers: String,
    pub name: String,
    /// Set for an image or a sampler, whose kind is a value.
    pub handle: Option<Handle>,
}

#[derive(Clone, Copy, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum Handle {
    Image(Access),
    Sampler,
}

/// What a kernel may do with an image.
#[derive(Clone, Copy, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum Access {
    Read,
    Write,
    ReadWrite,
}

/// A SYCL `device_global`.
#[derive(Debug, BorshSerialize, BorshDeserialize)]
pub struct Variable {
    pub name: Vec<u8>,
    /// A kernel whose piece has the copy that counts, or empty if no kernel uses the variable.
    pub user: Vec<u8>,
}
