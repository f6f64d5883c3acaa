//! Numbers the source positions that a report may name.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::llvm::{Location, Module, Value};
use crate::model::hooks::{MAX_SITES, POSITIONS};

/// More of a line than this is no help in a report.
const MOST_LINE_BYTES: usize = 1000;

pub struct Sites {
    /// For `ncpu check`, each call of [`Sites::of`] gives a new site, and a position also has its folder and its text.
    is_detailed: bool,
    positions: IndexSet<String>,
    /// For each site, the index of its position.
    sites: Vec<usize>,
    /// The lines of the files whose text the module holds.
    files: FxHashMap<String, Vec<String>>,
}

impl Sites {
    pub fn new(is_detailed: bool) -> Sites {
        let unknown = if is_detailed { "\0\0" } else { "" };
        Sites {
            is_detailed,
            positions: IndexSet::from([unknown.into()]),
            sites: vec![0],
            files: FxHashMap::default(),
        }
    }

    pub fn of<'ir>(&mut self, instruction: Value<'ir>) -> Value<'ir> {
        instruction.function().module().i64(self.number_of(instruction))
    }

    pub fn number_of(&mut self, instruction: Value) -> u64 {
        if self.sites.len() == MAX_SITES {
            return 0;
        }
        let position = instruction.source_position().map(|position| match instruction.users_location() {
            _ if !self.is_detailed => position,
            Some(location) => format!("{position}\0{}\0{}", location.folder(), self.text_of(location)),
            None => position + "\0\0",
        });
        let (index, is_new) = position.map_or((0, false), |position| self.positions.insert_full(position));
        if is_new || self.is_detailed {
            self.sites.push(index);
        }
        (if self.is_detailed { self.sites.len() - 1 } else { index }) as u64
    }

    fn text_of(&mut self, location: Location) -> &str {
        let lines = self.files.entry(location.file_name()).or_insert_with(|| lines_of(&location.source()));
        let line = lines.get(location.line() as usize - 1).map_or("", |line| line.trim());
        let end = (0..=MOST_LINE_BYTES.min(line.len())).rfind(|&end| line.is_char_boundary(end));
        &line[..end.unwrap_or(0)]
    }

    /// The table ends with a null pointer.
    pub fn write(self, module: Module) {
        let texts =
            Vec::from_iter(self.positions.iter().map(|position| module.add_string(position.as_bytes())));
        let table = self.sites.iter().map(|&index| texts[index]).chain([module.pointer().zero()]);
        module.add_constant(POSITIONS, module.pointer().const_array(&Vec::from_iter(table)));
    }
}

/// Empty if a directive renumbers the lines.
fn lines_of(source: &str) -> Vec<String> {
    let renumbers = |line: &String| {
        let directive = line.trim_start().strip_prefix('#').map_or("", str::trim_start);
        directive.starts_with("line") || directive.starts_with(|first: char| first.is_ascii_digit())
    };
    let source = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\0', " ");
    let lines = Vec::from_iter(source.split(['\n', '\r']).map(str::to_owned));
    if lines.iter().any(renumbers) { Vec::new() } else { lines }
}
