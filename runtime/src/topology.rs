//! Where the workers belong: which NUMA node, last-level cache and core each has, as the system describes them.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use crate::fork::Lazy;

/// The gap between two workers of different NUMA nodes. Different caches, cores and CPUs give less.
pub const NODE_GAP: u8 = 4;
/// The most CPUs that Linux can be built for.
const MAX_CPUS: usize = 8192;
type CpuMask = [u64; MAX_CPUS / 64];

/// The lowest CPU of a CPU's node, of its cache and of its core, and then the CPU itself. Sorting by it puts
/// the CPUs that share the most next to each other.
type Place = [usize; 4];

/// What each worker is confined to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pinning {
    /// As `Nodes` if there is a worker for at least every second CPU, and otherwise as `None`.
    Auto,
    None,
    Nodes,
    Cpus,
}

/// The CPUs of the thread that first asks. A thread that the program pins later does not narrow them.
pub static ALLOWED_CPUS: Lazy<Vec<usize>> = Lazy::new(|| {
    let mut mask: CpuMask = [0; _];
    // SAFETY: the mask has the size that we give. After a failure it stays empty.
    unsafe { libc::sched_getaffinity(0, size_of_val(&mask), mask.as_mut_ptr().cast()) };
    (0..MAX_CPUS).filter(|cpu| mask[cpu / 64] >> (cpu % 64) & 1 != 0).collect()
});

pub struct Topology {
    /// The CPUs that the process may use, sorted.
    cpus: Vec<Place>,
    workers: usize,
    pinning: Pinning,
}

impl Topology {
    pub fn of_system(workers: usize, pinning: Pinning) -> Self {
        Self::read("/sys/devices/system".as_ref(), &ALLOWED_CPUS, workers, pinning)
    }

    /// What the system does not describe counts as shared by all CPUs.
    fn read(system: &Path, allowed: &[usize], workers: usize, pinning: Pinning) -> Self {
        // A process with few threads shares the machine, and all its like would crowd into the same nodes.
        let pinning = match pinning {
            Pinning::Auto if 2 * workers >= allowed.len() => Pinning::Nodes,
            Pinning::Auto => Pinning::None,
            chosen => chosen,
        };
        let mut nodes = HashMap::new();
        // Workers that are free to move belong to no node.
        if pinning != Pinning::None {
            for node in fs::read_dir(system.join("node")).into_iter().flatten().flatten() {
                note_group(&node.path().join("cpulist"), &mut nodes);
            }
        }
        let [caches, cores] = ["cache/index3/shared_cpu_list", "topology/thread_siblings_list"].map(|file| {
            let mut groups = HashMap::new();
            for cpu in allowed {
                if !groups.contains_key(cpu) {
                    note_group(&system.join(format!("cpu/cpu{cpu}/{file}")), &mut groups);
                }
            }
            groups
        });
        let place = |&cpu: &usize| {
            let [node, cache, core] = [&nodes, &caches, &cores].map(|groups| *groups.get(&cpu).unwrap_or(&0));
            [node, cache, core, cpu]
        };
        let mut cpus = Vec::from_iter(allowed.iter().map(place));
        cpus.sort_unstable();
        Self { cpus, workers, pinning }
    }

    /// Workers are spread evenly, so that with half as many as CPUs each has a core of its own.
    fn place(&self, worker: usize) -> Place {
        self.cpus.get(worker * self.cpus.len() / self.workers).copied().unwrap_or_default()
    }

    /// For each worker, how far it is from the one before.
    pub fn gaps(&self) -> Vec<u8> {
        let gap = |worker: usize| {
            let (before, own) = (self.place(worker.saturating_sub(1)), self.place(worker));
            NODE_GAP - before.into_iter().zip(own).take_while(|(before, own)| before == own).count() as u8
        };
        (0..self.workers).map(gap).collect()
    }

    /// The CPUs to which a worker is confined. `None` stands for all that are allowed.
    fn confinement(&self, worker: usize) -> Option<Vec<usize>> {
        let [node, .., cpu] = self.place(worker);
        let of_node = Vec::from_iter(self.cpus.iter().filter(|place| place[0] == node).map(|place| place[3]));
        match self.pinning {
            Pinning::Cpus if !self.cpus.is_empty() => Some(vec![cpu]),
            Pinning::Nodes if of_node.len() < self.cpus.len() => Some(of_node),
            _ => None,
        }
    }

    /// Confines the calling thread as this worker should be, whatever affinity it has inherited.
    pub fn pin(&self, worker: usize) {
        let mut mask: CpuMask = [0; _];
        let cpus =
            self.confinement(worker).unwrap_or_else(|| self.cpus.iter().map(|place| place[3]).collect());
        cpus.into_iter().for_each(|cpu| mask[cpu / 64] |= 1 << (cpu % 64));
        // SAFETY: the mask has the size that we give. If its CPUs have gone, the worker stays where it is.
        unsafe { libc::sched_setaffinity(0, size_of_val(&mask), mask.as_ptr().cast()) };
    }
}

/// Reads a list such as `0-3,8`, and maps each of its CPUs to the first.
fn note_group(path: &Path, groups: &mut HashMap<usize, usize>) {
    let text = fs::read_to_string(path).unwrap_or_default();
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        Some(first.parse().ok()?..=last.parse::<usize>().ok()?.min(MAX_CPUS))
    };
    let mut first = None;
    for cpu in text.trim().split(',').filter_map(range).flatten() {
        groups.insert(cpu, *first.get_or_insert(cpu));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// 256 CPUs, numbered as Linux does: two nodes of 64 cores, a cache for each 8, and CPU `n + 128` on the
    /// core of CPU `n`.
    fn server() -> tempfile::TempDir {
        let system = tempfile::tempdir().unwrap();
        let write = |path: String, first: usize, cores: usize| {
            let (path, last) = (system.path().join(path), first + cores - 1);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{first}-{last},{}-{}\n", first + 128, last + 128)).unwrap();
        };
        (0..2).for_each(|node| write(format!("node/node{node}/cpulist"), 64 * node, 64));
        // Only the first CPU of each core, since those are all that need be read.
        for cpu in 0..128 {
            write(format!("cpu/cpu{cpu}/cache/index3/shared_cpu_list"), cpu / 8 * 8, 8);
            write(format!("cpu/cpu{cpu}/topology/thread_siblings_list"), cpu, 1);
        }
        system
    }

    #[test]
    fn workers_are_ordered_spread_and_confined_by_the_hardware() {
        let system = server();
        let server = |allowed: std::ops::Range<usize>, workers, pinning| {
            Topology::read(system.path(), &Vec::from_iter(allowed), workers, pinning)
        };
        let topology = server(0..256, 256, Pinning::Cpus);
        let expected = |worker| [256, 128, 16, 2, 1].iter().position(|size| worker % size == 0).unwrap();
        assert!(topology.gaps().into_iter().eq((0..256).map(|worker| [0, 4, 3, 2, 1][expected(worker)])));
        assert_eq!(
            [0, 1, 2, 255].map(|worker| topology.confinement(worker).unwrap()),
            [[0], [128], [1], [255]]
        );

        let topology = server(0..256, 128, Pinning::Cpus);
        assert!((0..128).all(|worker| topology.confinement(worker) == Some(vec![worker])));
        let topology = server(62..66, 4, Pinning::Nodes);
        assert_eq!([1, 2].map(|worker| topology.confinement(worker).unwrap()), [[62, 63], [64, 65]]);
        assert_eq!(server(0..8, 8, Pinning::Nodes).confinement(3), None);
        assert!(!server(0..256, 256, Pinning::None).gaps().contains(&NODE_GAP));
        assert_eq!(server(0..256, 128, Pinning::Auto).confinement(0).unwrap().len(), 128);
        assert_eq!(server(0..256, 4, Pinning::Auto).confinement(0), None);
    }

    #[test]
    fn a_system_that_says_nothing_is_one_node() {
        let topology = Topology::read(tempfile::tempdir().unwrap().path(), &[2, 5], 4, Pinning::Nodes);
        assert_eq!((topology.gaps(), topology.confinement(0)), (vec![0, 0, 1, 0], None));
    }
}
