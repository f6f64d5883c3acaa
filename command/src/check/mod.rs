//! `ncpu check`.

mod report;
mod suppressions;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io;
use std::process::{ExitCode, ExitStatus};

use anyhow::Result;
use ncpu_journal::variables::Tool;
use ncpu_journal::{Fault, FaultKind, KernelId, Place, Record};
use serde_json::json;
use std::os::unix::process::ExitStatusExt;

use self::report::Report;
use self::suppressions::Suppressions;
use crate::arguments::Check;
use crate::output::{Destination, counted, plain, say};
use crate::{child, launch};

/// The layout of the JSON. It is raised when a field changes or goes, and not when one is added.
const JSON_VERSION: u32 = 1;

/// Two faults are the same if these are. The work-item and the offset do not count.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    kernel: Option<Vec<u8>>,
    kind: FaultKind,
    places: BTreeSet<Option<Place>>,
    verb: String,
    memory: Option<String>,
}

#[derive(Default)]
struct Findings {
    seen: HashSet<Identity>,
    reports: Vec<Report>,
    suppressed: u64,
    symbols: HashMap<KernelId, Vec<u8>>,
    checked: HashSet<KernelId>,
    unchecked: BTreeSet<KernelId>,
}

pub fn run(options: &Check) -> Result<ExitCode> {
    let suppressions = Suppressions::new(&options.suppress, &options.suppressions)?;
    let mut command = launch::command(&options.device, &options.command)?;
    command.env("NCPU_TUNE", "off");
    let json = options.json.as_deref().map(Destination::open).transpose()?;
    if json.as_ref().is_some_and(Destination::is_standard_output) {
        command.stdout(io::stderr());
    }
    let (tool, mut findings) =
        (if options.all_races { Tool::CheckAllRaces } else { Tool::Check }, Findings::default());
    let status = child::observe(command, tool, |_, record| findings.take(record, &suppressions))?;
    findings.summarize();
    if let Some(json) = json {
        json.write(|file| writeln!(file, "{:#}", findings.to_json(status)))?;
    }
    Ok(if status.success() && !findings.reports.is_empty() {
        ExitCode::FAILURE
    } else {
        child::end_as(status)
    })
}

impl Identity {
    fn of(fault: &Fault) -> Self {
        // Either access of a race may come second, and an unwritten value may have many uses.
        let is_race = fault.kind == FaultKind::DataRace;
        let second = is_race.then(|| fault.other_place.clone());
        Self {
            kernel: fault.culprit.as_ref().map(|(symbol, _)| symbol.clone()),
            kind: fault.kind,
            places: second.into_iter().chain([fault.place.clone()]).collect(),
            verb: if is_race { String::new() } else { fault.verb.clone() },
            memory: fault
                .memory
                .clone()
                .or_else(|| Some(fault.other_place.as_ref().filter(|_| !is_race)?.position.clone())),
        }
    }
}

impl Findings {
    fn take(&mut self, record: Record, suppressions: &Suppressions) {
        match record {
            Record::Kernel { id, symbol } => _ = self.symbols.insert(id, symbol),
            Record::Launched { kernel, was_checked: true } => _ = self.checked.insert(kernel),
            Record::Launched { kernel, was_checked: false } => _ = self.unchecked.insert(kernel),
            Record::Fault(fault) if self.seen.insert(Identity::of(&fault)) => {
                if fault.culprit.as_ref().is_some_and(|(symbol, _)| suppressions.cover(symbol)) {
                    self.suppressed += 1;
                } else {
                    let report = Report::new(fault);
                    say(&report.to_text());
                    self.reports.push(report);
                }
            }
            _ => {}
        }
    }

    fn unchecked_names(&self) -> impl Iterator<Item = String> {
        self.unchecked.iter().filter_map(|id| self.symbols.get(id)).map(|symbol| ncpu_names::readable(symbol))
    }

    fn summarize(&self) {
        for name in self.unchecked_names() {
            say(&format!("ncpu: kernel '{}' ran unchecked: it could not be compiled again", plain(&name)));
        }
        if self.checked.is_empty() && self.reports.is_empty() {
            return say("ncpu: no kernel was checked. If the program has some, see 'ncpu doctor'");
        }
        let faults = match self.reports.len() {
            0 => "no faults".to_owned(),
            count => counted(count as u64, "fault", "faults"),
        };
        let suppressed =
            if self.suppressed > 0 { format!(", and {} suppressed", self.suppressed) } else { String::new() };
        say(&format!(
            "ncpu: checked {}: {faults}{suppressed}",
            counted(self.checked.len() as u64, "kernel", "kernels")
        ));
        if self.reports.iter().any(Report::lacks_line) {
            say("ncpu: for source lines, compile the program with -g");
        }
    }

    fn to_json(&self, status: ExitStatus) -> serde_json::Value {
        json!({
            "version": JSON_VERSION,
            "program": {"status": status.code(), "signal": status.signal()},
            "checked_kernels": self.checked.len(),
            "unchecked_kernels": Vec::from_iter(self.unchecked_names()),
            "suppressed": self.suppressed,
            "faults": Vec::from_iter(self.reports.iter().map(Report::to_json)),
        })
    }
}
