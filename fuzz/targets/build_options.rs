//! The reader of OpenCL's build options takes any bytes, and hands Clang nothing that names an input, an output
//! or a plugin.
#![no_main]

#[allow(dead_code)]
#[path = "../../opencl/src/formats/options.rs"]
mod options;

use options::{Options, Step};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    for options in [Step::Compile, Step::Link].into_iter().flat_map(|step| Options::read(text, step)) {
        assert!(options.common.level.is_none_or(|level| level <= 3));
        for word in options.common.for_clang {
            // An option without its value would take the next word for that.
            let has_value = matches!(word[..], [b'-', b'D' | b'U' | b'I', _, ..]);
            let is_plain = |word: &str| word.starts_with("-cl-") || ["-w", "-g"].contains(&word);
            let is_warning = word.starts_with(b"-W") && !matches!(word[2..], [b'a' | b'l' | b'p', b',', ..]);
            assert!(has_value || is_warning || str::from_utf8(&word).is_ok_and(is_plain));
        }
    }
});
