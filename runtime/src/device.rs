//! Devices: all the workers, or some of them.

use std::ops::Range;
use std::sync::Arc;

use crate::error::{Result, error};
use crate::pool::Crew;
use crate::process::Process;
use crate::settings;
use crate::topology::NODE_GAP;

/// The threads on which a queue's commands run. A sub-device has workers that are neighbours in the machine.
#[derive(Clone)]
pub struct Device {
    workers: Range<usize>,
    /// `None` for the whole device, whose crew is made only when a command needs it.
    part: Option<Arc<Crew>>,
}

impl Device {
    /// The device of all threads. It fails if a setting is invalid.
    pub fn whole() -> Result<Self> {
        Ok(Self { workers: 0..settings()?.threads, part: None })
    }

    /// The most threads that one command runs on.
    #[inline]
    pub fn threads(&self) -> usize {
        self.workers.len()
    }

    /// Sub-devices with these numbers of threads, which share none.
    pub fn split(&self, counts: &[usize]) -> Result<Vec<Self>> {
        let (sum, threads) = (counts.iter().copied().fold(0, usize::saturating_add), self.threads());
        if counts.is_empty() || counts.contains(&0) || sum > threads {
            return Err(error!(
                InvalidValue,
                "a device of {threads} threads cannot be split into {counts:?}"
            ));
        }
        let (gaps, mut end) = (Process::current()?.topology.gaps(), self.workers.start);
        let part = |&count: &usize| {
            let workers = end..end + count;
            end = workers.end;
            let crew = Crew::new(workers.start, &gaps[workers.clone()], false);
            Self { workers, part: Some(Arc::new(crew)) }
        };
        Ok(counts.iter().map(part).collect())
    }

    /// A sub-device for each NUMA node in which this device has threads.
    pub fn split_by_node(&self) -> Result<Vec<Self>> {
        self.split(&threads_by_node(&Process::current()?.topology.gaps()[self.workers.clone()]))
    }

    /// Whether a thread that waits for a command takes part in it. It does not on a sub-device, since it may
    /// be anywhere in the machine.
    pub(crate) fn is_whole(&self) -> bool {
        self.part.is_none()
    }

    pub(crate) fn crew<'crew>(&'crew self, process: &'crew Process) -> &'crew Crew {
        self.part.as_deref().unwrap_or(&process.crew)
    }
}

fn threads_by_node(gaps: &[u8]) -> Vec<usize> {
    gaps.chunk_by(|_, &gap| gap != NODE_GAP).map(<[u8]>::len).collect()
}

#[test]
fn a_node_ends_at_the_widest_gap() {
    assert_eq!(threads_by_node(&[NODE_GAP, 1, 3, NODE_GAP, 2, NODE_GAP]), [3, 2, 1]);
}
