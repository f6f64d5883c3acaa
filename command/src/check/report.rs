//! One fault, as text and as JSON.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use ncpu_journal::{Fault, FaultKind, Place};
use serde_json::{Value, json};

use crate::output::plain;

/// A longer line is cut.
const MOST_CHARACTERS: usize = 240;

pub struct Report {
    fault: Fault,
    line: Option<Line>,
    other_line: Option<Line>,
}

#[derive(PartialEq)]
struct Line {
    file: String,
    number: usize,
    text: Option<String>,
}

impl Line {
    fn at(place: &Place) -> Option<Self> {
        let (file, number) = place.position.rsplit_once(':')?;
        let number = number.parse().ok()?;
        let text = Some(place.text.clone()).filter(|text| !text.is_empty());
        let text = text.or_else(|| read_line(&Path::new(&place.folder).join(file), number));
        let shown =
            |text: String| text.trim_start_matches('\u{feff}').trim().chars().take(MOST_CHARACTERS).collect();
        Some(Self { file: file.to_owned(), number, text: text.map(shown) })
    }

    fn to_json(&self) -> Value {
        json!({"file": self.file, "line": self.number, "text": self.text})
    }
}

fn read_line(path: &Path, number: usize) -> Option<String> {
    let file = path.is_file().then(|| File::open(path).ok())??;
    let line = BufReader::new(file).split(b'\n').nth(number.checked_sub(1)?)?.ok()?;
    Some(String::from_utf8_lossy(&line).into_owned())
}

/// In a report, and in JSON.
fn names_of(kind: FaultKind) -> [&'static str; 2] {
    match kind {
        FaultKind::OutOfBounds => ["out of bounds", "out-of-bounds"],
        FaultKind::UseAfterFree => ["use after free", "use-after-free"],
        FaultKind::WriteToReadOnly => ["write to read-only memory", "write-to-read-only"],
        FaultKind::Unwritten => ["uninitialised value", "uninitialised"],
        FaultKind::DataRace => ["data race", "data-race"],
        FaultKind::DivergentBarrier => ["divergent barrier", "divergent-barrier"],
    }
}

impl Report {
    pub fn new(fault: Fault) -> Self {
        let [line, other_line] = [&fault.place, &fault.other_place].map(|place| Line::at(place.as_ref()?));
        Self { fault, line, other_line }
    }

    pub fn lacks_line(&self) -> bool {
        self.fault.culprit.is_some() && self.line.is_none()
    }

    fn message(&self) -> String {
        match &self.fault.culprit {
            Some((_, [x, y, z])) => format!("work-item ({x}, {y}, {z}) {}", self.fault.deed),
            None => format!("a copy or a fill {}", self.fault.deed),
        }
    }

    pub fn to_text(&self) -> String {
        let position = self.line.as_ref().map(|line| format!("{}:{}: ", line.file, line.number));
        let kernel = self
            .fault
            .culprit
            .as_ref()
            .map(|(symbol, _)| format!("in kernel '{}': ", ncpu_names::readable(symbol)));
        let (position, kernel, [kind, _]) =
            (position.unwrap_or_default(), kernel.unwrap_or_default(), names_of(self.fault.kind));
        let quoted =
            self.line.iter().chain(self.other_line.iter().filter(|&other| Some(other) != self.line.as_ref()));
        let quoted = quoted.filter_map(|line| Some(format!("{:>6} | {}", line.number, line.text.as_ref()?)));
        let lines = [format!("ncpu: {position}{kernel}{kind}: {}", self.message())].into_iter().chain(quoted);
        Vec::from_iter(lines.map(|line| plain(&line))).join("\n")
    }

    pub fn to_json(&self) -> Value {
        let Fault { kind, culprit, memory, argument, offset, memory_size, access_size, verb, .. } =
            &self.fault;
        let describe = |name| {
            let beyond = (i128::from(*offset) + i128::from(*access_size) - i128::from(*memory_size)).max(0);
            let outside = if *offset < 0 { offset.unsigned_abs() } else { beyond as u64 };
            json!({
                "name": name, "argument": argument, "size": memory_size,
                "access": verb.strip_suffix('s'), "offset": offset, "bytes": access_size, "bytes_outside": outside,
            })
        };
        json!({
            "kind": names_of(*kind)[1],
            "kernel": culprit.as_ref().map(|(symbol, _)| ncpu_names::readable(symbol)),
            "symbol": culprit.as_ref().map(|(symbol, _)| String::from_utf8_lossy(symbol)),
            "work_item": culprit.as_ref().map(|(_, id)| id),
            "source": self.line.as_ref().map(Line::to_json),
            "other_source": self.other_line.as_ref().map(Line::to_json),
            "memory": memory.as_ref().map(describe),
            "message": self.message(),
        })
    }
}
