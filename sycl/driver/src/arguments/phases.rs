//! Asks DPC++ which words of a command line are inputs, and how far it would take them.
//!
//! `-ccc-print-phases` lists one step to a line, such as `+- 0: input, "a.cpp", c++` or
//! `5: linker, {4}, image`. Unlike `-###`, it names the objects and libraries among the inputs.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};

use anyhow::{Result, ensure};

use crate::process;
use crate::toolchain::Toolchain;

#[derive(Default)]
pub struct Phases {
    /// Each input's language, by its name on the command line. Files for the linker have `object`.
    languages: HashMap<String, String>,
    pub links: bool,
    generates_code: bool,
}

impl Phases {
    pub fn ask(toolchain: &Toolchain, words: &[OsString]) -> Result<Self> {
        let step = toolchain
            .compiler()
            .args(["-ccc-print-phases", "-w"])
            .args(words.iter().filter(|word| !asks_for_color(word)));
        let mut output = step.output()?;
        let text = String::from_utf8_lossy(&output.stderr).into_owned();
        // A command line without inputs may be a question, such as `-v`.
        let errors: Vec<&str> = text.split_inclusive('\n').filter(|line| line.contains(": error")).collect();
        if !matches!(errors[..], [error] if error.contains("no input files")) {
            output.stderr = errors.concat().into();
            process::check(&step, &output)?;
        }
        let phases = Self::parse(&text);
        phases.refuse_opencl()?;
        Ok(phases)
    }

    fn parse(listing: &str) -> Self {
        let mut phases = Self::default();
        for (_, step) in listing.lines().filter_map(|line| line.split_once(": ")) {
            if let Some((name, rest)) =
                step.strip_prefix("input, \"").and_then(|input| input.rsplit_once("\", "))
            {
                phases.languages.insert(name.to_owned(), rest.split(',').next().unwrap_or(rest).to_owned());
            }
            phases.links |= step.starts_with("linker, ");
            phases.generates_code |= step.starts_with("backend, ") && step.contains("}, assembler");
        }
        phases
    }

    /// `None` if the word is no input.
    pub fn language_of(&self, word: &OsStr) -> Option<&str> {
        self.languages.get(&*word.to_string_lossy()).map(String::as_str)
    }

    /// Whether `-xNAME` names a language, and not a processor as Intel's `-xHost` does.
    pub fn is_language(&self, name: &str) -> bool {
        matches!(name, "none" | "c" | "c++") || self.languages.values().any(|language| language == name)
    }

    /// DPC++ would compile OpenCL C as host code, with none of its kernels lowered.
    fn refuse_opencl(&self) -> Result<()> {
        for (name, language) in &self.languages {
            ensure!(
                !(self.generates_code && matches!(language.split('-').next(), Some("cl" | "clcpp"))),
                "{name} is OpenCL, and ncpu-cxx builds only SYCL. \
                 Compile it with ncpu-clc."
            );
        }
        Ok(())
    }
}

/// Escape codes would hide the errors from us.
fn asks_for_color(word: &OsStr) -> bool {
    ["-fcolor-diagnostics", "-fdiagnostics-color"]
        .iter()
        .any(|start| word.as_encoded_bytes().starts_with(start.as_bytes()))
}
