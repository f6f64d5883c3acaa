//! What `NCPU_OPTIONS` and the command `ncpu` ask of every kernel that is compiled at run time.

use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;

use ncpu_journal::Compilation;
use ncpu_journal::variables::{Tool, variable};
use ncpu_protocol::steps::Plan;
use ncpu_protocol::{Check, Options};
use once_cell::race::OnceBox;

use crate::opencl_options::{Lowering, OpenClOptions, split_options};
use crate::route::Made;

const VARIABLE: &str = "NCPU_OPTIONS";

pub struct Overrides {
    options: OpenClOptions,
    tool: Option<Tool>,
}

impl Overrides {
    /// They are read once. A failure says what is wrong with `NCPU_OPTIONS`.
    pub fn get() -> Result<&'static Self, String> {
        static OVERRIDES: OnceBox<Overrides> = OnceBox::new();
        OVERRIDES.get_or_try_init(|| {
            let options = read(variable(VARIABLE).unwrap_or_default().as_bytes());
            let options = options.map_err(|cause| format!("in {VARIABLE}: {cause}"))?;
            Ok(Box::new(Self { options, tool: Tool::from_environment().map(|(tool, _)| tool) }))
        })
    }

    /// Whether a kernel that was compiled ahead of time must be compiled again.
    pub fn need_compiling(&self) -> bool {
        let OpenClOptions { level, check, lowering, .. } = &self.options;
        level.is_some()
            || check.is_some()
            || *lowering != Lowering::default()
            || self.tool.is_some_and(Tool::checks)
    }

    /// Adds to what a program asks of Clang.
    pub fn for_clang(&self, own: &OpenClOptions) -> Vec<Vec<u8>> {
        let wants_lines =
            [own, &self.options].into_iter().any(OpenClOptions::wants_lines) || self.tool.is_some();
        // A `-g` comes later, and so overrides this.
        let lines = wants_lines.then_some("-gline-tables-only");
        let text = self.tool.is_some_and(Tool::checks).then_some("-Xclang=-gembed-source");
        let ours = lines.into_iter().chain(text).map(Vec::from);
        ours.chain(own.for_clang.iter().chain(&self.options.for_clang).cloned()).collect()
    }

    pub fn level(&self) -> Option<u8> {
        self.options.level
    }

    pub fn apply(&self, mut plan: Plan) -> Result<Plan, String> {
        plan.options.level = self.options.level.unwrap_or(plan.options.level);
        plan.options.flush_subnormals |= self.options.flushes_subnormals;
        plan.options.check = plan.options.check.max(self.options.check);
        let mut plan = self.options.lowering.apply(plan)?;
        let options = &mut plan.options;
        match self.tool {
            None => {}
            Some(Tool::Profile) => return Lowering::all_remarks().apply(plan),
            Some(tool) => {
                let all_races = tool == Tool::CheckAllRaces || options.check == Some(Check::AllRaces);
                options.check = Some(if all_races { Check::MemoryAndAllRaces } else { Check::Memory });
                // Unoptimized code keeps its pointers in memory, where the checks cannot trace them.
                (options.level, options.sanitize_address) = (options.level.max(1), false);
            }
        }
        Ok(plan)
    }

    /// Prints the remarks that `NCPU_OPTIONS` asks for. Gives the messages for the program's log, which has remarks
    /// only if it `asked` for them.
    pub fn show_messages<T>(&self, made: &Made<T>, asked: bool) -> String {
        let (remarks, others) = made.remarks_and_others();
        if self.options.lowering.wants_remarks() {
            let _ = io::stderr().write_all(remarks.as_bytes());
        }
        if asked { others + &remarks } else { others }
    }
}

impl<T> Made<T> {
    /// What `ncpu profile` is told.
    pub fn compilation(&self) -> Compilation {
        Compilation {
            nanos: self.time.map(|time| time.as_nanos() as u64),
            remarks: self.remarks_and_others().0,
        }
    }

    fn remarks_and_others(&self) -> (String, String) {
        String::from_utf8_lossy(&self.messages)
            .split_inclusive('\n')
            .partition(|line| line.starts_with("remark: "))
    }
}

/// A word without a dash is a parameter of the pass.
fn read(text: &[u8]) -> Result<OpenClOptions, String> {
    let mut words = split_options(text).ok_or("the options end inside a quotation")?.into_iter();
    let mut options = OpenClOptions::default();
    while let Some(word) = words.next() {
        let word = if word.starts_with(b"-") { word } else { [b"--ncpu=", &word[..]].concat() };
        if !options.take_for_lowering(&word)
            && !options.take_for_source(&word, &mut words)?
            && !options.take_for_clang(&word)
        {
            return Err(format!("unknown option '{}'", String::from_utf8_lossy(&word)));
        }
    }
    Options::default().with_parameters(&options.lowering.parameters)?;
    Ok(options)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(text: &str, tool: Option<Tool>) -> Result<Plan, String> {
        Overrides { options: read(text.as_bytes())?, tool }.apply(Plan::default())
    }

    #[test]
    fn vectorizing_is_turned_off_in_three_ways() {
        for text in ["-fno-vectorize", "no-vectorize\r\n", "-g --ncpu=O3;width=1"] {
            assert!(!plan(text, None).unwrap().options.vectorizes(), "{text}");
        }
    }

    #[test]
    fn a_mistake_is_named() {
        assert!(plan("-o x", None).unwrap_err().contains("'-o'"));
        assert!(plan("width=3", None).unwrap_err().contains("'3'"));
    }

    #[test]
    fn the_tool_keeps_a_request_for_all_races() {
        let options = plan("-O0 -fncpu-check=all-races", Some(Tool::Check)).unwrap().options;
        assert_eq!((options.check, options.level), (Some(Check::MemoryAndAllRaces), 1));
    }
}
