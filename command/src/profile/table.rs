//! The profile, as a table.

use std::cmp::Reverse;

use super::remarks::Remarks;
use super::totals::{Kernel, Names, Time, Totals, name_of};
use crate::output::{counted, duration, plain, size};

const HEADINGS: [&str; 7] = ["Share", "Time", "Launches", "Mean", "Compile", "Version", "Kernel"];
/// The columns before these hold numbers.
const FIRST_TEXT_COLUMN: usize = 5;

struct Row {
    time: Time,
    /// From the column "Compile" on.
    rest: [String; 3],
    /// They go under the name.
    notes: Vec<String>,
}

pub fn of(totals: &Totals, names: &Names) -> String {
    let transfers = totals.transfers.iter().map(|(&kind, &(time, bytes))| Row {
        time,
        rest: [String::new(), String::new(), format!("({}, {})", name_of(kind), size(bytes))],
        notes: Vec::new(),
    });
    let mut rows =
        Vec::from_iter(totals.launched().map(|kernel| row_of(kernel, &names[&kernel.id])).chain(transfers));
    if rows.is_empty() {
        return "ncpu: nothing ran on ncpu. If the program has kernels, see 'ncpu doctor'".to_owned();
    }
    rows.sort_by_key(|row| Reverse(row.time.nanos));
    let nanos: u64 = rows.iter().map(|row| row.time.nanos).sum();

    let mut lines = vec![HEADINGS.map(str::to_owned)];
    for Row { time, rest: [compile, version, name], notes } in rows {
        let share = format!("{:.1}%", 100.0 * time.nanos as f64 / nanos.max(1) as f64);
        lines.push([
            share,
            duration(time.nanos),
            time.count.to_string(),
            duration(time.nanos / time.count),
            compile,
            version,
            name,
        ]);
        lines.extend(notes.iter().map(|note| {
            std::array::from_fn(|column| {
                if column + 1 == HEADINGS.len() { format!("  {note}") } else { String::new() }
            })
        }));
    }
    let launches = counted(totals.launched().map(|kernel| kernel.time.count).sum(), "launch", "launches");
    let kernels = counted(names.len() as u64, "kernel", "kernels");
    format!("ncpu: {launches} of {kernels}, and all copies, took {}\n{}", duration(nanos), aligned(&lines))
}

fn row_of(kernel: &Kernel, name: &str) -> Row {
    let compile = match kernel.compile_nanos {
        None => "ahead".to_owned(),
        Some(0) => "cached".to_owned(),
        Some(nanos) => duration(nanos),
    };
    let remarks = Remarks::on(&kernel.symbol, kernel.remarks.as_deref().unwrap_or(""));
    // The remarks are of the general version.
    let version = match Vec::from_iter(remarks.forms).join(" + ") {
        _ if kernel.version != "general" || kernel.remarks.is_none() => kernel.version.clone(),
        forms if forms.is_empty() => "general, scalar".to_owned(),
        forms => format!("general, {forms}"),
    };
    let note = |(file, line, what): (String, u32, String)| {
        if line == 0 { what } else { format!("{file}:{line}: {what}") }
    };
    Row {
        time: kernel.time,
        rest: [compile, version, name.to_owned()],
        notes: remarks.hindrances.into_iter().map(note).collect(),
    }
}

fn aligned(lines: &[[String; HEADINGS.len()]]) -> String {
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; HEADINGS.len()] = std::array::from_fn(width);
    let cell = |(column, text): (usize, &String)| match widths[column] {
        width if column < FIRST_TEXT_COLUMN => format!("{text:>width$}"),
        width => format!("{text:width$}"),
    };
    let line = |cells: &[String; HEADINGS.len()]| {
        plain(Vec::from_iter(cells.iter().enumerate().map(cell)).join("  ").trim_end())
    };
    Vec::from_iter(lines.iter().map(line)).join("\n")
}
