//! Whether this processor has the instructions that a kernel was built for.

/// The names in a comma-separated list of LLVM features that this processor lacks. A name that this
/// release does not know, from a later one or for another architecture, counts as lacking.
pub fn missing(features: &str) -> Vec<&str> {
    features.split(',').filter(|name| !name.is_empty() && !has(name)).collect()
}

#[cfg(target_arch = "aarch64")]
use std::arch::is_aarch64_feature_detected as is_detected;
#[cfg(target_arch = "x86_64")]
use std::arch::is_x86_feature_detected as is_detected;

macro_rules! define_has {
    ($($llvm:tt $(=> $rust:tt)?,)*) => {
        fn has(name: &str) -> bool {
            match name {
                $($llvm => define_has!(@detect $($rust)? $llvm),)*
                _ => false,
            }
        }
    };
    (@detect $name:tt $($llvm:tt)?) => { is_detected!($name) };
}

#[cfg(target_arch = "x86_64")]
crate::abi::with_features!(x86_64, define_has);
#[cfg(target_arch = "aarch64")]
crate::abi::with_features!(aarch64, define_has);
