//! `ncpu profile`.

mod prebuilt;
mod remarks;
mod table;
mod totals;
mod trace;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use ncpu_journal::Record;
use ncpu_journal::variables::Tool;

use self::totals::Totals;
use self::trace::Slice;
use crate::arguments::Profile;
use crate::output::{Destination, say};
use crate::{child, launch};

pub fn run(options: &Profile) -> Result<ExitCode> {
    let mut command = launch::command(&options.device, &options.command)?;
    let trace = options.trace.as_deref().map(Destination::open).transpose()?;
    if trace.as_ref().is_some_and(Destination::is_standard_output) {
        command.stdout(io::stderr());
    }
    let (mut totals, mut slices) = (Totals::default(), Vec::new());
    let status = child::observe(command, Tool::Profile, |process, record| {
        if let (Some(_), &Record::Ran { work, queue, started, ended }) = (&trace, &record) {
            slices.push(Slice { process, queue, started, ended, work });
        }
        totals.take(record);
    })?;
    prebuilt::find_remarks(&mut totals);
    let names = totals.names();
    say(&table::of(&totals, &names));
    if let Some(trace) = trace {
        trace.write(|file| trace::write(file, slices, &names))?;
    }
    Ok(child::end_as(status))
}
