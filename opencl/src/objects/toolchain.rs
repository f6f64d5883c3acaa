//! The process's compiler, and how its failures read in a build log.

use std::ffi::OsString;
use std::fs::File;
use std::os::fd::AsRawFd;
use std::sync::LazyLock;

use ncpu_compile::{Cache, Compiled, Compiler, Error, Header, Jobs};

use super::PLATFORM;
use super::capabilities::{FEATURES, LANGUAGE_EXTENSIONS};

/// A failure is the text for the log.
pub type Built<T> = Result<T, String>;

static COMPILER: LazyLock<Built<Compiler>> = LazyLock::new(|| {
    let cache = Cache::from_environment().map_err(|cause| format!("ncpu: {cause}\n"))?;
    Ok(Compiler::new(&PLATFORM.plugin, cache, Jobs::on_all_cores()))
});

/// Fills the standard descriptors that the program has closed, for as long as the result lives. A file that took
/// one of their numbers would get whatever the program prints.
pub fn hold_standard_descriptors() -> Vec<File> {
    let placeholders = std::iter::from_fn(|| File::open("/dev/null").ok());
    placeholders.take_while(|file| file.as_raw_fd() <= libc::STDERR_FILENO).collect()
}

pub fn run<T>(step: impl FnOnce(&Compiler) -> Result<T, Error>) -> Built<T> {
    let _held = hold_standard_descriptors();
    step(COMPILER.as_ref().map_err(String::clone)?).map_err(|error| match &error {
        Error::Tool { messages, .. } => format!("{}ncpu: {error}\n", String::from_utf8_lossy(messages)),
        _ => format!("ncpu: {error}\n"),
    })
}

/// Gives the step's product, and adds its warnings to the log.
pub fn run_logged(
    log: &mut String,
    step: impl FnOnce(&Compiler) -> Result<Compiled, Error>,
) -> Built<Vec<u8>> {
    let Compiled { object, messages } = run(step)?;
    log.push_str(&String::from_utf8_lossy(&messages));
    Ok(object)
}

/// All that Clang is told, given the user's own options.
pub fn clang_arguments(source: &[u8], headers: &[Header], level: u8, users: &[OsString]) -> Vec<OsString> {
    let offered = LANGUAGE_EXTENSIONS.iter().map(|&(name, _)| name).chain(FEATURES);
    let offered: String = offered.map(|name| format!(",+{name}")).collect();
    let mut arguments = Vec::from(
        [
            // Clang runs no pass in any case, but at `-O0` it would leave `inline` functions out.
            &format!("-O{}", level.max(1)),
            "-cl-std=CL1.2",
            "-cl-kernel-arg-info",
            "-D__OPENCL_VERSION__=300",
            "-U__IMAGE_SUPPORT__",
            "-Xclang",
            &format!("-cl-ext=-all{offered}"),
        ]
        .map(OsString::from),
    );
    // Only this header declares Intel's extensions, but reading it takes longer than the rest of a small build.
    let texts =
        headers.iter().map(|header| header.text).chain(users.iter().map(|word| word.as_encoded_bytes()));
    let texts = Vec::from_iter(texts.chain([source]).map(String::from_utf8_lossy));
    if texts.iter().any(|text| text.contains("sub_group") || text.contains("include")) {
        arguments.extend(["-include", "opencl-c.h"].map(OsString::from));
    }
    [arguments, users.to_vec()].concat()
}
