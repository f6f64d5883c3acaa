//! How a client and the compiler talk over their socket. The two are installed together, so this has no version.
//!
//! The client sends a [`Request`] and then its step, each as a frame. The compiler answers with any number of
//! [`Signal::Working`], and then either [`Signal::Refused`], or [`Signal::Done`] and a frame with the product.
//! Warnings and errors go to the compiler's standard error, so that those of a crash arrive in the same way.

use std::io::{self, Read};
use std::time::Duration;

use borsh::{BorshDeserialize, BorshSerialize};

/// How often the compiler says that it is working.
pub const PULSE: Duration = Duration::from_millis(40);

/// The compiler's argument that has it run only on cores that nothing else wants.
pub const IDLE_ARGUMENT: &str = "--idle";

/// What a step needs of its client.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct Request {
    pub limits: Limits,
    /// Those that the processor lacks as the client sees it, by LLVM's names. Under an emulator the compiler, which
    /// runs outside it, would see others. They are part of every key.
    pub absent_extensions: Vec<String>,
    /// Empty if the client's working folder has been deleted.
    pub working_folder: Vec<u8>,
}

/// What one step may take.
#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub struct Limits {
    pub seconds: u64,
    pub mebibytes: u64,
}

impl Limits {
    pub const SECONDS_VARIABLE: &str = "NCPU_BUILD_SECONDS";
    pub const MEMORY_VARIABLE: &str = "NCPU_BUILD_MEMORY";
}

/// Each is one byte.
#[derive(Clone, Copy, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum Signal {
    Working,
    Refused,
    Done,
}

pub fn to_bytes(value: &impl BorshSerialize) -> Vec<u8> {
    borsh::to_vec(value).expect("no list has four billion items")
}

pub fn from_bytes<T: BorshDeserialize>(bytes: &[u8]) -> io::Result<T> {
    borsh::from_slice(bytes)
}

/// A length and that many bytes.
pub fn frame(bytes: &[u8]) -> Vec<u8> {
    to_bytes(&bytes)
}

pub fn read_frame(stream: &mut impl Read) -> io::Result<Vec<u8>> {
    Vec::deserialize_reader(stream)
}
