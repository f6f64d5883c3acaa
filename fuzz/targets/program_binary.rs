//! The reader of OpenCL's program binaries takes any bytes, and accepts only what the writer would write.
#![no_main]

#[path = "../../opencl/src/formats/binary.rs"]
mod binary;

use binary::{Binary, Form};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(binary) = Binary::read(bytes) {
        assert_eq!(binary.write(), bytes);
    }
    let binary = Binary {
        form: Form::Object,
        level: bytes.len() as u8 % 4,
        check: None,
        flushes_subnormals: false,
        lowering: Default::default(),
        bitcode: bytes.to_vec(),
    };
    assert_eq!(Binary::read(&binary.write()), Ok(binary));
});
