//! Whether this processor has the instructions that a kernel was built for.

/// The names in a comma-separated list of LLVM features that this processor lacks. A name that this
/// release does not know, from a later one or for another architecture, counts as lacking.
pub fn missing(features: &str) -> Vec<&str> {
    features.split(',').filter(|name| !name.is_empty() && !ncpu_abi::processor::has(name)).collect()
}
