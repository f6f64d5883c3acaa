//! All of ncpu that reads or rewrites IR.
