//! Finds LLVM for ncpu's build scripts. Each function panics with the remedy if something is not installed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The folder of `versions/*.h`.
pub const VERSIONS_HEADERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../llvm-versions/include");

/// The major version.
pub fn version() -> String {
    ask(&["--major"])
}

/// What `llvm-config` answers.
pub fn ask(options: &[&str]) -> String {
    run(Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/llvm-config")).args(options))
}

/// Has the build script run again when another LLVM is chosen. The scripts put their choice in `CXXFLAGS`.
pub fn watch_choice() {
    ["NCPU_LLVM", "CXXFLAGS"].iter().for_each(|name| println!("cargo::rerun-if-env-changed={name}"));
}

pub fn tool(name: &str) -> Command {
    Command::new(Path::new(&ask(&["--bindir"])).join(name))
}

/// What the command prints.
pub fn run(command: &mut Command) -> String {
    let name = command.get_program().display().to_string();
    let output = command.output().unwrap_or_else(|error| panic!("{name}: {error}. {REMEDY}"));
    assert!(output.status.success(), "{name} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

pub const REMEDY: &str = "Install the packages that docs/install.md lists, or run scripts/install";

/// Compiles C++ that uses LLVM into a library of this name, which the crate is linked with.
pub fn compile_bridge(name: &str, sources: &[PathBuf]) {
    sources.iter().for_each(|source| println!("cargo::rerun-if-changed={}", source.display()));
    println!("cargo::rerun-if-changed={VERSIONS_HEADERS}");
    watch_choice();
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .opt_level(1)
        .debug(false)
        .flags(["-isystem", &ask(&["--includedir"])])
        .include(VERSIONS_HEADERS)
        .flags(["-fno-exceptions", "-fno-rtti", "-fvisibility=hidden", "-DNDEBUG"])
        .files(sources)
        .compile(name);
}

/// Lets the linker find `-lLLVM`.
pub fn search_for_shared_library() {
    if is_cross_build() {
        // This machine's libraries are of no use. With empty ones, the plugin binds to those of the tool that loads it.
        for library in ["libLLVM.a", "libffi.a"] {
            fs::write(out_folder().join(library), "!<arch>\n").expect("OUT_DIR is writable");
        }
        println!("cargo::rustc-link-search=native={}", out_folder().display());
    }
    println!("cargo::rustc-link-search=native={}", ask(&["--libdir"]));
}

fn is_cross_build() -> bool {
    env::var_os("HOST") != env::var_os("TARGET")
}

pub fn out_folder() -> PathBuf {
    env::var_os("OUT_DIR").expect("cargo sets OUT_DIR").into()
}
