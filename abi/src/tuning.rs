//! What a runtime needs to choose among a kernel's versions, and to ask for more.

use core::ffi::{c_char, c_void};
use core::sync::atomic::{AtomicPtr, AtomicUsize};

use crate::fact::Place;

/// Something among a launch's arguments of which the compiler could use a [`Fact`](crate::fact::Fact).
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Probe {
    pub kind: ProbeKind,
    pub place: Place,
    /// The size of an integer, or else 8.
    pub bytes: u32,
    /// For [`ProbeKind::Pointee`].
    pub within: u32,
}

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ProbeKind {
    /// An integer on which an address, a branch or a division depends.
    Integer,
    /// Such an integer behind the pointer at the place. Only a [`WrittenPointer`](Self::WrittenPointer) can change it.
    Pointee,
    /// A pointer through which the kernel only reads.
    Pointer,
    WrittenPointer,
    /// A pointer that the kernel turns into a number, as it does to test its alignment.
    TestedPointer,
}

/// What a kernel was compiled from. Compiling it again gives code with the same results.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Source {
    /// Stands for the build of the compiler. Another may round differently.
    pub compiler: *const c_char,
    /// The parameters of the pass.
    pub parameters: *const c_char,
    /// The changes to the extensions of their processor, such as `+avx2,-fma`.
    pub extensions: *const c_char,
    pub bitcode: *const u8,
    pub bitcode_end: *const u8,
}

/// Two words in the kernel's object, which start as 0. The runtime that first sets `owner` may use `state`.
#[repr(C)]
pub struct Slot {
    pub owner: AtomicUsize,
    pub state: AtomicPtr<c_void>,
}

/// A copy of a [`Source`], with the kernel's name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    pub kernel: Vec<u8>,
    pub compiler: String,
    pub parameters: String,
    pub extensions: String,
    pub bitcode: Vec<u8>,
}

/// A shared library with one kernel.
pub struct Product {
    pub library: Vec<u8>,
    /// What it took to compile. 0 if it came from a cache.
    pub nanos: u64,
}

pub type Work = Box<dyn FnOnce(&mut dyn Bench) + Send>;

/// How a runtime gets further versions of a kernel, and keeps what it has learnt.
pub trait Workshop: Send + Sync {
    /// Has some other thread do the work, with a low priority unless it `is_urgent`. It may drop the work instead.
    fn in_background(&self, is_urgent: bool, work: Work);
    /// Does the work before it returns, unless the work is held up by more than the compiler. It may drop it instead.
    fn at_once(&self, work: Work);
    /// Does the work on this thread, with a bench that compiles nothing, or else drops it.
    fn with_cache(&self, work: &mut dyn FnMut(&mut dyn Bench));
}

/// The slow operations of a [`Workshop`].
pub trait Bench {
    /// Compiles the kernel with further parameters of the pass.
    fn make(&mut self, recipe: &Recipe, parameters: &str) -> Result<Product, String>;
    /// The note that was last kept for the kernel under this title, by any process.
    fn recall(&mut self, recipe: &Recipe, title: &str) -> Option<Vec<u8>>;
    fn keep(&mut self, recipe: &Recipe, title: &str, note: Vec<u8>);
}
