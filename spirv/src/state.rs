//! What a reader remembers of functions and symbols. The modules of the same names work on it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::binary::{Id, Instruction};
use crate::ir::{Attribute, Block, Place, Value};

/// The function that is being read.
pub struct Body<'a> {
    pub values: FxHashMap<Id, Value>,
    /// The block before the function's first, which holds its variables.
    pub prologue: Block,
    /// The pointers that lead into a packed structure, or to volatile memory.
    pub packed: FxHashSet<Id>,
    pub volatile: FxHashSet<Id>,
    pub lifetimes: Lifetimes,
    pub blocks: FxHashMap<Id, Block>,
    pub phis: Vec<(&'a Instruction, usize, Value)>,
}

/// A function's markers of lifetimes.
#[derive(Default)]
pub struct Lifetimes {
    pub markers: Vec<Value>,
    pub has_gap: bool,
}

#[derive(Default)]
pub struct Symbols {
    /// The first name under which each function is an entry point.
    pub kernel_names: FxHashMap<Id, String>,
    pub all_kernel_names: FxHashSet<String>,
    /// What other modules can see, and whether this one defines it.
    pub public: FxHashMap<String, (Value, bool)>,
    pub private: Vec<(Value, String)>,
    /// The variables whose every access is volatile.
    pub volatile: FxHashSet<Id>,
    /// The attributes that each call of a function repeats.
    pub call_attributes: FxHashMap<Id, Vec<(Place, Attribute)>>,
}
