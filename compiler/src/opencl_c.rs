//! What Clang is told, for every front end that compiles OpenCL C.

use std::fmt::Write;

use inkwell::context::Context;
use inkwell::module::Module;
use ncpu_llvm_versions::FORCED_FEATURE_MACROS;
use ncpu_protocol::Dependency;
use ncpu_protocol::capabilities::{
    self, CLANG_EXTENSIONS, EXTENSION_FEATURES, LANGUAGE_EXTENSIONS, OPENCL_VERSION,
};
use ncpu_protocol::steps::{CompileOpenClC, Header, Source};

use crate::ffi::clang;
use crate::files::{self, CLANG_FOLDER, EMBEDDED_FOLDER, Files, SOURCE_NAME};

/// Clang declares the other built-ins when they are first used, which is far quicker than to read `opencl-c.h`.
const INTEL_FUNCTIONS: &str = include_str!("intel.h");

const STANDARD_3_1: &[u8] = b"-cl-std=CL3.1";

/// `None` if Clang has printed an error.
pub fn compile<'c>(
    context: &'c Context,
    step: CompileOpenClC,
    working_folder: &[u8],
) -> Option<(Module<'c>, Vec<Dependency>)> {
    let CompileOpenClC { source, mut headers, level, mut arguments } = step;
    let mut prelude = prelude();
    // Clang does not know OpenCL C 3.1. That is 3.0 with some extensions, which every version has here.
    if arguments.iter().rfind(|word| word.starts_with(b"-cl-std=")).is_some_and(|word| word == STANDARD_3_1) {
        prelude += "#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ 310\n";
    }
    arguments.iter_mut().filter(|word| *word == STANDARD_3_1).for_each(|word| *word = "-cl-std=CL3.0".into());
    let last = match source {
        Source::Path(path) => vec!["--".into(), path],
        Source::Text(text) => {
            headers.insert(0, Header { name: SOURCE_NAME.into(), text });
            // Other drivers look in the working folder too, for either kind of `#include`.
            vec!["-I.".into(), SOURCE_NAME.into()]
        }
    };
    let arguments = [&own_arguments(level, &arguments)[..], &arguments, &last].concat();
    let files = Files::new(headers);
    let (module, reads_clock) = clang::compile(context, &arguments, &prelude, working_folder, &files)?;

    let mut dependencies = files.into_dependencies();
    dependencies.extend(reads_clock.then_some(Dependency::Clock));
    if module.get_global_metadata_size("llvm.dbg.cu") > 0 {
        dependencies.push(Dependency::WorkingFolder(working_folder.to_vec()));
    }
    Some((module, dependencies))
}

fn language_extensions() -> impl Iterator<Item = &'static str> {
    LANGUAGE_EXTENSIONS.iter().map(|&(name, _)| name)
}

fn own_arguments(level: u8, users: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let offered =
        language_extensions().chain(capabilities::features()).chain(CLANG_EXTENSIONS.iter().copied());
    let offered: String = offered.map(|name| format!(",+{name}")).collect();
    let words = [
        "clang",
        "-x",
        "cl",
        "--target=spir64",
        &format!("-O{level}"),
        "-cl-std=CL1.2",
        "-cl-kernel-arg-info",
        "-cl-no-stdinc",
        "-Xclang=-fdeclare-opencl-builtins",
        &format!("-Xclang=-cl-ext=-all{offered}"),
        &format!("-resource-dir={CLANG_FOLDER}"),
        &format!("-I{EMBEDDED_FOLDER}"),
    ];
    // Until Clang 22 this was only a warning, and kernels in use draw it.
    let leniency =
        (!users.iter().any(|word| word == b"-Werror")).then_some("-Wno-error=incompatible-pointer-types");
    words.into_iter().chain(leniency).map(Vec::from).collect()
}

/// What comes before the user's macros and source. Its line markers make it a system header, which draws no warning.
fn prelude() -> String {
    let [major, minor, _] = OPENCL_VERSION;
    let mut text = format!("#define __OPENCL_VERSION__ {major}{minor}0\n#define CL_VERSION_3_1 310\n");
    // Otherwise headers such as `stdint.h` would go on to those of the host's C library.
    text += "#pragma clang diagnostic push\n#pragma clang diagnostic ignored \"-Wbuiltin-macro-redefined\"\n\
             #undef __STDC_HOSTED__\n#define __STDC_HOSTED__ 0\n#pragma clang diagnostic pop\n";
    // Clang itself defines most of these only from OpenCL C 2.0 on, and declares their functions if they are defined.
    for name in language_extensions().chain(EXTENSION_FEATURES.iter().copied()) {
        writeln!(text, "#ifndef {name}\n#define {name} 1\n#endif").expect("a string can grow");
    }
    let base = files::clang_header("opencl-c-base.h").expect("the build embeds it");
    let withdrawn: String = FORCED_FEATURE_MACROS.iter().map(|name| format!("#undef {name}\n")).collect();
    text + &format!("# 1 \"opencl-c-base.h\" 3\n{base}\n# 1 \"<built-in>\" 3\n{withdrawn}{INTEL_FUNCTIONS}\n")
}
