//! Asks DPC++, with `-###`, which commands it would run.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use anyhow::{Result, bail};

use crate::process::{Reported, Step};

#[derive(Default)]
pub struct JobList {
    pub jobs: Vec<Step>,
    /// The driver's own errors, warnings and remarks.
    pub notes: String,
    /// Whether the driver refuses the command line.
    pub has_objection: bool,
}

impl JobList {
    pub fn of(command: &Step) -> Result<Self> {
        let output = command.clone().arg("-###").output()?;
        let mut list = Self { has_objection: !output.status.success(), ..Self::default() };
        for line in output.stderr.split_inclusive(|&byte| byte == b'\n') {
            let text = String::from_utf8_lossy(line);
            if line.starts_with(b" \"") {
                let words = shlex::bytes::split(line);
                list.has_objection |= words.is_none();
                let mut words = words.into_iter().flatten().map(OsString::from_vec);
                list.jobs.extend(words.next().map(|program| Step::new(program).args(words)));
            } else if ["error: ", "warning: ", "remark: ", "note: "].iter().any(|kind| text.contains(kind)) {
                list.has_objection |= text.contains("error: ");
                list.notes.push_str(&text);
            }
        }
        Ok(list)
    }

    /// The last job. If the driver has an objection, this shows it and fails.
    pub fn last(mut self) -> Result<Step> {
        match self.jobs.pop() {
            Some(job) if !self.has_objection => Ok(job),
            _ if self.notes.is_empty() => bail!("cannot read what DPC++ prints for -###"),
            _ => {
                eprint!("{}", self.notes);
                bail!(Reported)
            }
        }
    }
}
