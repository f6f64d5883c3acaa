//! The reader of OpenCL's build options takes any bytes, and hands Clang nothing that names an input, an output
//! or a plugin.
#![no_main]

#[allow(dead_code)]
#[path = "../../opencl/src/formats/options.rs"]
mod options;

use options::{Options, Step};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    for options in [Step::Compile, Step::Link].into_iter().flat_map(|step| Options::read(text, step)) {
        assert!(options.level.is_none_or(|level| level <= 3));
        for word in options.for_clang {
            // An option without its value would take the next word for that.
            let has_value = matches!(word.as_encoded_bytes(), [b'-', b'D' | b'U' | b'I', _, ..]);
            let is_plain = |word: &str| word.starts_with("-cl-") || ["-w", "-g", "-Werror"].contains(&word);
            assert!(has_value || word.to_str().is_some_and(is_plain));
        }
    }
});
