//! How much optimization a function of ours deserves. The entries stage marks each, and the optimize stage
//! reads the marks.

use crate::llvm::Function;

const ATTRIBUTE: &str = "ncpu-effort";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// For code that only moves a few values, and is as good as it is emitted.
    None,
    /// For vector code. Its source was optimized as scalar code, and its loops are not worth vectorizing again.
    Cleanup,
    /// For scalar code with no loops of its own, in which LLVM may still combine operations into vectors.
    Straight,
    /// LLVM's default pipeline, which is also for every function without a mark.
    Full,
}

impl Effort {
    pub fn mark(self, function: Function) {
        match self {
            Effort::None => function.function_attributes().set_string(ATTRIBUTE, "none"),
            Effort::Cleanup => function.function_attributes().set_string(ATTRIBUTE, "cleanup"),
            Effort::Straight => function.function_attributes().set_string(ATTRIBUTE, "straight"),
            Effort::Full => function.function_attributes().remove_string(ATTRIBUTE),
        }
    }

    pub fn of(function: Function) -> Effort {
        match function.function_attributes().string(ATTRIBUTE).as_deref() {
            Some("none") => Effort::None,
            Some("cleanup") => Effort::Cleanup,
            Some("straight") => Effort::Straight,
            _ => Effort::Full,
        }
    }
}
