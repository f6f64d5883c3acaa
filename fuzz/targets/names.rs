//! The reader of mangled names takes any text, and what it reads survives being written.
#![no_main]

#[allow(dead_code)]
#[path = "../../passes/src/model/mangling/mod.rs"]
mod mangling;

/// The reader refuses names of over 512 bytes, and spelling a template's types out lengthens one.
const LONGEST_READABLE: usize = 512;

libfuzzer_sys::fuzz_target!(|name: &str| {
    let identifier = mangling::identifier(name);
    let Some(signature) = mangling::read(name) else { return };
    assert_eq!(identifier, Some(signature.name.as_str()));

    let written = mangling::write(&signature);
    if written.len() <= LONGEST_READABLE {
        assert_eq!(mangling::read(&written), Some(signature), "{name} was written as {written}");
    }
});
