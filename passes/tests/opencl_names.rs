//! Every name that Clang gives a function of `opencl-c.h` survives reading and writing.

use ncpu_passes::builtins::mangling;

fn declared_names(standard: &str) -> Vec<String> {
    let output = ncpu_llvm_config::tool("clang")
        .args(["-cc1", "-triple", "spir64", standard, "-finclude-default-header", "-ast-dump=json"])
        .args(["-x", "cl", "/dev/null"])
        .output()
        .expect("Clang runs");
    assert!(output.status.success());
    let name = |line: &str| line.trim().strip_prefix("\"mangledName\": \"_Z").map(|rest| format!("_Z{rest}"));
    let lines = String::from_utf8_lossy(&output.stdout);
    lines.lines().filter_map(name).map(|name| name.trim_end_matches(['"', ',']).to_owned()).collect()
}

#[test]
fn every_name_survives_reading_and_writing() {
    // Only OpenCL C 1.2 has an overload for each named address space.
    for standard in ["-cl-std=CL3.0", "-cl-std=CL1.2"] {
        let names = declared_names(standard);
        assert!(names.len() > 10_000, "{standard} declares only {} names", names.len());
        for name in names {
            assert_eq!(mangling::read(&name).as_ref().map(mangling::write), Some(name));
        }
    }
}
