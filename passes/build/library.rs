//! Compiles the library of built-ins to bitcode for no target in particular.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const CLANG_OPTIONS: &[&str] = &[
    "--target=spir64",
    "-cl-std=CL2.0",
    "-cl-no-stdinc",
    "-cl-fp32-correctly-rounded-divide-sqrt",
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
    println!("cargo:rerun-if-changed=library");
    println!("cargo:rustc-env=NCPU_GLIBC_MINOR={}", glibc_minor_version().unwrap_or(0));
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let tools = PathBuf::from(crate::llvm_config("--bindir"));
    let text = out.join("library.ll");
    let spir =
        run(&tools.join("clang"), |clang| clang.args(CLANG_OPTIONS).args(["library/library.cl", "-o-"]));
    fs::write(&text, without_target(&spir)).expect("OUT_DIR is writable");
    run(&tools.join("llvm-as"), |assembler| assembler.arg(&text).arg("-o").arg(out.join("library.bc")));
}

/// Removes all that is SPIR's own or could clash with the module that the library joins.
fn without_target(ir: &str) -> String {
    let is_kept =
        |line: &&str| !["target ", "!llvm.", "!opencl."].iter().any(|start| line.starts_with(start));
    let lines: Vec<&str> = ir.lines().filter(is_kept).collect();
    lines.join("\n").replace(" spir_func ", " ").replace(" dso_local ", " ")
}

/// Decides which functions the vector math library has.
fn glibc_minor_version() -> Option<u32> {
    let output = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?;
    String::from_utf8_lossy(&output.stdout).trim().split('.').nth(1)?.parse().ok()
}

fn run(tool: &Path, add_arguments: impl FnOnce(&mut Command) -> &mut Command) -> String {
    let output = add_arguments(&mut Command::new(tool))
        .output()
        .unwrap_or_else(|error| panic!("{}: {error}: install clang-22 and llvm-22", tool.display()));
    assert!(
        output.status.success(),
        "{} failed:\n{}",
        tool.display(),
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8_lossy(&output.stdout).into_owned()
}
