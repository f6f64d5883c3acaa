//! Kernels' names, as messages show them. This is no part of ncpu's public API.
//!
//! A SYCL kernel's symbol is the mangled name of a type, which in a template library has thousands of characters.

#![forbid(unsafe_code)]

/// A longer name loses its templates' innermost arguments, and then its outer scopes.
const MOST_CHARACTERS: usize = 72;
/// Ends the name of the form of a kernel that DPC++ launches when it rounds the range up.
pub const ROUNDED: &str = " (rounded range)";
/// What DPC++ wraps a kernel in when it rounds the range up, each with the number of its arguments before the kernel.
const ROUNDERS: [(&str, usize); 3] = [
    ("sycl::detail::RoundedRangeKernel<", 2),
    ("sycl::detail::RoundedRangeKernelWithKH<", 2),
    ("sycl::detail::__pf_kernel_wrapper<", 0),
];

/// The name as the user wrote it, without lists of parameters. A name that is not mangled stays as it is. One that had
/// to be shortened ends with its tag.
pub fn readable(symbol: &[u8]) -> String {
    let Some(whole) = whole(symbol) else { return String::from_utf8_lossy(symbol).into_owned() };
    let (whole, suffix) = inside_rounder(&whole).map_or((whole.as_str(), ""), |inner| (inner, ROUNDED));
    if whole.len() <= MOST_CHARACTERS {
        return format!("{whole}{suffix}");
    }
    let at_depth = |depth| without_contents(whole, ['<', '>'], depth, "<...>");
    let name =
        (1..4).rev().map(at_depth).find(|name| name.len() <= MOST_CHARACTERS).unwrap_or_else(|| at_depth(0));
    // The function around a kernel says more than the lambdas within it.
    let is_lambda = name.len() > MOST_CHARACTERS && name.ends_with('}');
    let name = match name.split_once("::{lambda").filter(|_| is_lambda) {
        Some((function, _)) => format!("{function}::{{...}}"),
        None => name,
    };
    let mut rest = name.as_str();
    while let Some((_, inner)) = rest.split_once("::").filter(|_| rest.len() > MOST_CHARACTERS) {
        rest = inner;
    }
    format!("{}{rest}{suffix} {}", if rest.len() < name.len() { "...::" } else { "" }, tag(symbol))
}

/// As [`readable`], at any length. `None` if the name is not mangled.
fn whole(symbol: &[u8]) -> Option<String> {
    let name =
        demangled(symbol)?.trim_start_matches("typeinfo name for ").replace("(anonymous namespace)::", "");
    let name = name.replace("sycl::_V1::", "sycl::").replace("::operator()", "");
    Some(without_contents(&name, ['(', ')'], 0, "").replace(" const::", "::"))
}

/// A few characters that tell a symbol from others, and are the same in every release. They come from FNV-1a.
fn tag(symbol: &[u8]) -> String {
    let hash =
        symbol.iter().fold(0x811c_9dc5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("[{:06x}]", hash >> 8)
}

fn inside_rounder(name: &str) -> Option<&str> {
    let (mut arguments, skipped) =
        ROUNDERS.iter().find_map(|&(start, skipped)| Some((name.strip_prefix(start)?, skipped)))?;
    for _ in 0..skipped {
        let mut depth = 0;
        let is_comma = |character| {
            depth += i32::from(character == '<') - i32::from(character == '>');
            character == ',' && depth == 0
        };
        arguments = arguments.split_once(is_comma)?.1;
    }
    Some(arguments.strip_suffix('>')?.trim())
}

/// A variable's own name. Clang names one in a function of OpenCL C `function.variable`, and LLVM may add a number.
pub fn of_variable(symbol: &[u8]) -> String {
    let name = innermost(symbol);
    let is_word = |part: &&str| !part.starts_with(|first: char| first.is_ascii_digit());
    name.rsplit('.').find(is_word).unwrap_or(&name).to_owned()
}

/// One word: the kernel's own name, or for a lambda that of the class or function around it.
pub fn innermost(symbol: &[u8]) -> String {
    let name = whole(symbol).unwrap_or_else(|| readable(symbol));
    let name = without_contents(
        &without_contents(inside_rounder(&name).unwrap_or(&name), ['<', '>'], 0, ""),
        ['{', '}'],
        0,
        "",
    );
    name.rsplit([':', ' ']).find(|word| !["", "const"].contains(word)).unwrap_or(&name).to_owned()
}

fn demangled(symbol: &[u8]) -> Option<String> {
    // The demangler would also take `f` for the type `float`.
    symbol.starts_with(b"_Z").then(|| cpp_demangle::Symbol::new(symbol).ok()?.demangle().ok())?
}

/// Puts `replacement` in the place of each pair of brackets that lies within `kept` others, and of all that it holds.
fn without_contents(name: &str, [open, close]: [char; 2], kept: usize, replacement: &str) -> String {
    let (mut result, mut depth) = (String::new(), 0usize);
    for character in name.chars() {
        if character == open && depth == kept {
            result.push_str(replacement);
        } else if depth <= kept {
            result.push(character);
        }
        depth = (depth + usize::from(character == open)).saturating_sub((character == close).into());
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    const LAMBDA: &[u8] = b"_ZTSZZ4stepPfENKUlRN4sycl3_V17handlerEE_clES3_EUlvE_";

    #[test]
    fn a_readable_name_has_no_parameters() {
        assert_eq!(readable(b"_ZTSZ4mainE5Scale"), "main::Scale");
        assert_eq!(readable(b"_ZTSN3lib4SortIiLi4EEE"), "lib::Sort<int, 4>");
        assert_eq!(readable(b"_ZTSN12_GLOBAL__N_14FillE"), "Fill");
        assert_eq!(readable(LAMBDA), "step::{lambda#1}::{lambda#1}");
        assert_eq!(readable(b"f"), "f");
        assert_eq!(readable(b"_Zebra"), "_Zebra");
    }

    #[test]
    fn a_long_name_keeps_its_end_and_gets_a_tag() {
        let long = format!("60{}", "x".repeat(60));
        let [template, nested] =
            [format!("_ZTSN3lib4SortI{long}{long}EE"), format!("_ZTSN{long}{long}4SortE")];
        assert_eq!(readable(template.as_bytes()), format!("lib::Sort<...> {}", tag(template.as_bytes())));
        assert_eq!(
            readable(nested.as_bytes()),
            format!("...::{}::Sort {}", &long[2..], tag(nested.as_bytes()))
        );
    }

    #[test]
    fn a_long_lambda_keeps_its_function() {
        let function = "f".repeat(55);
        let name = readable(format!("_ZTSZZ55{function}vENKUlvE_clEvEUlvE_").as_bytes());
        assert!(name.starts_with(&format!("{function}::{{...}} [")), "{name}");
    }

    #[test]
    fn long_names_that_differ_deep_inside_stay_apart() {
        let name = |number| readable(format!("_ZTS4SortI4PairI80{}Li{number}EEE", "x".repeat(80)).as_bytes());
        assert!(name(0).starts_with("Sort<Pair<...> > ["), "{}", name(0));
        assert_eq!(std::collections::HashSet::<_>::from_iter((0..100).map(name)).len(), 100);
    }

    #[test]
    fn a_rounded_range_has_the_name_of_its_kernel() {
        assert_eq!(readable(b"_ZTSN4sycl3_V16detail19__pf_kernel_wrapperI5ScaleEE"), "Scale (rounded range)");
        let unnamed = b"_ZTSN4sycl3_V16detail18RoundedRangeKernelINS0_4itemILi1ELb1EEELi1EZ4mainEUlvE_EE";
        assert_eq!(readable(unnamed), "main::{lambda#1} (rounded range)");
    }

    #[test]
    fn the_innermost_name_is_one_that_the_user_wrote() {
        assert_eq!(innermost(b"_ZTSZ4mainE5Scale"), "Scale");
        assert_eq!(innermost(b"_ZTSN3lib4SortIiLi4EEE"), "Sort");
        assert_eq!(innermost(LAMBDA), "step");
        assert_eq!(innermost(b"_Z18__sycl_kernel_fillPi"), "__sycl_kernel_fill");
        assert_eq!(innermost(b"plain"), "plain");
    }
}
