//! Compiles the C++ bridge, embeds Clang's headers, and links Clang, LLD and LLVM into the executable.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use ncpu_llvm_config::{self as llvm, REMEDY, ask, out_folder};

const TARGETS: [&str; 2] = ["X86", "AArch64"];
/// Clang's headers that a freestanding C has, by the starts of their names.
const HEADERS: [&str; 10] = [
    "opencl-c",
    "float.h",
    "iso646.h",
    "limits.h",
    "std",
    "__std",
    "__float",
    "inttypes.h",
    "tgmath.h",
    "endian.h",
];

fn main() {
    let libraries = PathBuf::from(ask(&["--libdir"]));
    embed_headers(&libraries.join("clang").join(llvm::version()).join("include"));
    let sources = ["clang", "llvm"].map(|name| format!("src/ffi/{name}.cpp").into());
    llvm::compile_bridge("ncpu-compiler-bridge", &sources);
    link(&libraries);
}

/// Writes a list of names and contents.
fn embed_headers(folder: &Path) {
    let mut names = file_names(folder);
    names.retain(|name| HEADERS.iter().any(|start| name.starts_with(start)));
    let mut list = String::new();
    for name in names {
        writeln!(list, "({name:?}, include_str!({:?})),", folder.join(&name)).expect("a string can grow");
    }
    fs::write(out_folder().join("headers.rs"), format!("&[{list}]")).expect("OUT_DIR is writable");
}

fn link(folder: &Path) {
    let argument = |word: &str| println!("cargo::rustc-link-arg-bins={word}");
    assert!(folder.join("liblldELF.a").exists(), "LLD's libraries are missing. {REMEDY}");

    // LLD starts every target that LLVM was built with. Without the others, the executable is far smaller.
    let built = ask(&["--targets-built"]);
    let absent = Vec::from_iter(built.split(' ').filter(|target| !TARGETS.contains(target)));
    for target in &absent {
        for part in ["TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser", "Disassembler"] {
            argument(&format!("-Wl,--defsym=LLVMInitialize{target}{part}=ncpuNothing"));
        }
    }

    // inkwell names the interpreter, which would need libffi.
    argument("-Wl,--defsym=LLVMLinkInInterpreter=ncpuNothing");

    // The linker takes from these only what is used.
    let is_wanted = |name: &String| {
        name.ends_with(".a")
            && ["libclang", "libLLVM", "liblld"].iter().any(|start| name.starts_with(start))
            && name != "libLLVMInterpreter.a"
            && !absent.iter().any(|target| name.starts_with(&format!("libLLVM{target}")))
    };
    argument("-Wl,--start-group");
    file_names(folder).into_iter().filter(is_wanted).for_each(|name| argument(&format!("-l:{name}")));
    // With the first two inside too, it needs only what any C++ program does.
    ["-l:libzstd.a", "-l:libz.a", "-lstdc++", "-lm", "-lc", "-lgcc", "-Wl,--end-group"]
        .into_iter()
        .for_each(argument);
    // To relocate a position-independent executable of this size takes longer than to compile a small kernel.
    argument("-no-pie");
    // Clients tell builds apart by this.
    argument("-Wl,--build-id=sha1");
}

fn file_names(folder: &Path) -> Vec<String> {
    let entries =
        fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}. {REMEDY}", folder.display()));
    let mut names =
        Vec::from_iter(entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()));
    names.sort();
    names
}
