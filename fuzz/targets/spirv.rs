//! The reader of SPIR-V takes any bytes. Setting a constant leaves a module whole, and as long as it was.
#![no_main]

#[path = "../../opencl/src/formats/spirv.rs"]
mod spirv;

use spirv::Spirv;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut module) = Spirv::read(bytes) else { return };
    for id in 0..8 {
        for size in 0..=9 {
            let _ = module.specialize(id, &vec![0x81; size]);
        }
    }
    let _ = module.required_sub_groups(b"k");
    let written = module.write();
    assert_eq!(written.len(), bytes.len());
    assert_eq!(Spirv::read(&written).unwrap().write(), written);
});
