//! Compiles the library of built-ins, and the checker, to bitcode for no target in particular.

use std::fs;

use ncpu_llvm_config::{VERSIONS_HEADERS, out_folder, run, tool};

const LIBRARY: &[&str] = &[
    "library/library.cl",
    "--target=spir64",
    "-cl-std=CL2.0",
    "-cl-no-stdinc",
    "-cl-fp32-correctly-rounded-divide-sqrt",
];
/// SPIR has no thread-local variables. For this code, any 64-bit Linux gives the same IR.
const CHECKER: &[&str] =
    &["checker/checker.c", "--target=x86_64-linux-gnu", "-std=gnu23", "-nostdinc", "-fPIC", "-Wextra"];
const CLANG_OPTIONS: &[&str] = &[
    "-O2",
    "-Wall",
    "-Werror",
    // Loops and vectors are for the pipeline to shape, once a routine is inside its kernel.
    "-fno-vectorize",
    "-fno-slp-vectorize",
    "-fno-unroll-loops",
    "-fno-convergent-functions",
    // A routine may be given an element that its caller never set.
    "-Xclang=-no-enable-noundef-analysis",
    "-fno-strict-aliasing",
    "-fomit-frame-pointer",
    // LLVM inlines only this mode into kernels of every mode.
    "-fdenormal-fp-math=dynamic",
    "-emit-llvm",
    "-S",
];

pub fn build() {
    for (name, arguments) in [("library", LIBRARY), ("checker", CHECKER)] {
        println!("cargo:rerun-if-changed={name}");
        let [text, bitcode] = ["ll", "bc"].map(|extension| out_folder().join(name).with_extension(extension));
        let ir =
            run(tool("clang").args(["-I", VERSIONS_HEADERS]).args(CLANG_OPTIONS).args(arguments).arg("-o-"));
        fs::write(&text, without_target(&ir)).expect("OUT_DIR is writable");
        run(tool("llvm-as").arg(&text).arg("-o").arg(bitcode));
    }
}

/// Removes all that is the target's own or could clash with the module that the code joins.
fn without_target(ir: &str) -> String {
    let is_kept =
        |line: &&str| !["target ", "!llvm.", "!opencl."].iter().any(|start| line.starts_with(start));
    let lines: Vec<&str> = ir.lines().filter(is_kept).collect();
    lines.join("\n").replace(" spir_func ", " ").replace(" dso_local ", " ")
}
