//! Adds up what the program's processes have run.

use std::collections::{BTreeMap, HashMap};

use ncpu_journal::{Compilation, KernelId, Record, Source, TransferKind, Work};

#[derive(Default)]
pub struct Totals {
    /// In the order in which they were first named.
    pub kernels: Vec<Kernel>,
    positions: HashMap<KernelId, usize>,
    /// Each with its bytes.
    pub transfers: BTreeMap<TransferKind, (Time, u64)>,
}

#[derive(Clone, Copy, Default)]
pub struct Time {
    pub count: u64,
    pub nanos: u64,
}

#[derive(Default)]
pub struct Kernel {
    pub id: KernelId,
    pub symbol: Vec<u8>,
    pub time: Time,
    /// `None` if it was compiled ahead of time, and 0 if it came from the cache.
    pub compile_nanos: Option<u64>,
    /// If it was, what from.
    pub source: Option<Source>,
    /// `None` if they are unknown.
    pub remarks: Option<String>,
    pub version: String,
}

pub type Names = HashMap<KernelId, String>;

pub fn name_of(kind: TransferKind) -> &'static str {
    match kind {
        TransferKind::Copy => "copy",
        TransferKind::Rectangle => "copy of a rectangle",
        TransferKind::Fill => "fill",
    }
}

impl Totals {
    pub fn take(&mut self, record: Record) {
        match record {
            Record::Kernel { id, symbol } => self.kernel(id).symbol = symbol,
            Record::Compiled(id, Compilation { nanos, remarks }) => {
                let kernel = self.kernel(id);
                *kernel.compile_nanos.get_or_insert(0) += nanos.unwrap_or(0);
                kernel.remarks = Some(remarks);
            }
            Record::Ran { work, started, ended, .. } => {
                let time = match work {
                    Work::Launch { kernel, .. } => &mut self.kernel(kernel).time,
                    Work::Transfer { kind, bytes } => {
                        let (time, all_bytes) = self.transfers.entry(kind).or_default();
                        *all_bytes += bytes;
                        time
                    }
                };
                (time.count, time.nanos) = (time.count + 1, time.nanos + ended.saturating_sub(started));
            }
            Record::Prebuilt(id, source) => self.kernel(id).source = Some(source),
            Record::Version(id, version) => self.kernel(id).version = version,
            Record::Launched { .. } | Record::Fault(_) => {}
        }
    }

    fn kernel(&mut self, id: KernelId) -> &mut Kernel {
        let position = *self.positions.entry(id).or_insert_with(|| {
            self.kernels.push(Kernel { id, ..Kernel::default() });
            self.kernels.len() - 1
        });
        &mut self.kernels[position]
    }

    pub fn launched(&self) -> impl Iterator<Item = &Kernel> {
        self.kernels.iter().filter(|kernel| kernel.time.count > 0)
    }

    /// Of several kernels with one name, all but the first get a number.
    pub fn names(&self) -> Names {
        let mut counts = HashMap::<String, u32>::new();
        let name = |kernel: &Kernel| {
            let name = ncpu_names::readable(&kernel.symbol);
            let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            (kernel.id, if *count == 1 { name } else { format!("{name} ({count})") })
        };
        self.launched().map(name).collect()
    }
}
