//! The inexact functions of `<math.h>` that OpenCL C has too. Our library has most. The others call glibc.

#[rustfmt::skip]
const OF_ONE_ARGUMENT: &[&str] = &[
    "acos", "acosh", "asin", "asinh", "atan", "atanh", "cbrt", "cos", "cosh", "erf", "erfc", "exp", "exp10", "exp2",
    "expm1", "lgamma", "log", "log10", "log1p", "log2", "sin", "sinh", "tan", "tanh", "tgamma",
];
const OF_TWO_ARGUMENTS: &[&str] = &["atan2", "fmod", "hypot", "pow", "remainder"];

/// `None` for any other name.
pub fn arity(name: &str) -> Option<usize> {
    [(OF_ONE_ARGUMENT, 1), (OF_TWO_ARGUMENTS, 2)]
        .into_iter()
        .find_map(|(names, arity)| names.contains(&name).then_some(arity))
}
