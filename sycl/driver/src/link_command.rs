//! The parts of a link's command: the user's words, and what `-fsycl` would add to them.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::Result;

use crate::arguments::Word;
use crate::build::Build;
use crate::jobs::JobList;
use crate::process::Step;

/// Options that take effect in our link, but with which DPC++ would refuse `-fsycl` or add nothing for it.
const LEFT_UNSAID: [&str; 4] = ["-ffreestanding", "-static-libstdc++", "-nostdlib", "-nodefaultlibs"];

/// The user's command line, with each source replaced by its object, as far as there are any.
pub fn with_user_words(build: &Build, host_objects: &[&Path]) -> Step {
    let mut host_objects = host_objects.iter();
    let words = build.invocation.words.iter().filter_map(|word| match word {
        Word::Option(option) if chooses_mkl(option) => None,
        Word::Option(word) | Word::LinkOption(word) | Word::LinkerInput(word) => Some(word.as_os_str()),
        Word::Source(_) => host_objects.next().map(|object| object.as_os_str()),
        Word::CompileOption(_) => None,
    });
    let step = build.toolchain.compiler().args(words);
    step.arg("-Wno-unused-command-line-argument").with_temporary_folder(build.folder)
}

/// Without `-fsycl` these options link oneMKL's other interface, so they act through [`sycl_words`] alone.
fn chooses_mkl(option: &OsStr) -> bool {
    ["-qmkl", "-mkl"].iter().any(|prefix| option.as_bytes().starts_with(prefix.as_bytes()))
}

/// The words that DPC++ would give the linker with `-fsycl`, and does not give it in our link.
pub fn sycl_words(build: &Build) -> Result<Vec<OsString>> {
    let options = build.invocation.words.iter().filter_map(|word| match word {
        Word::Option(option) if !LEFT_UNSAID.iter().any(|other| option == other) => Some(option),
        _ => None,
    });
    let compiler = || build.toolchain.compiler().with_temporary_folder(build.folder);
    let mut ours = linker_words(compiler().args(options.clone().filter(|option| !chooses_mkl(option))))?;
    let mut added = Vec::new();
    for (word, is_static) in linker_words(compiler().arg("-fsycl").args(options))? {
        if let Some(position) = ours.iter().position(|(other, _)| *other == word) {
            ours.remove(position);
        } else if is_static {
            added.extend(["--push-state".into(), "-Bstatic".into(), word, "--pop-state".into()]);
        } else {
            added.push(word);
        }
    }
    Ok(added)
}

/// What the linker gets in a link without files, and for each word whether `-Bstatic` is in force.
fn linker_words(link: Step) -> Result<Vec<(OsString, bool)>> {
    let job = JobList::of(&link.args(["-w", "-lc"]))?.last()?;
    let (mut words, mut is_static) = (Vec::new(), false);
    for word in job.arguments() {
        match word.to_str() {
            Some("-Bstatic") => is_static = true,
            Some("-Bdynamic") => is_static = false,
            _ => words.push((word.clone(), is_static)),
        }
    }
    Ok(words)
}
