//! Resolves calls to built-in functions.

use crate::error::Result;
use crate::llvm::Module;

pub fn run(_module: Module) -> Result {
    Ok(())
}
