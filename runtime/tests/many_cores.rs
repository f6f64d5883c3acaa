//! A model of the pool on machines that have up to 256 threads.
//!
//! The pool's own code runs on as many real threads, with primitives that note which cache lines each thread
//! reads and writes. That counts the traffic of a launch, and says nothing of its time. `--nocapture` prints
//! the counts.

#[expect(dead_code, reason = "the model uses a part")]
#[path = "../src/pool/mod.rs"]
mod pool;
#[expect(clippy::duplicate_mod, reason = "it is private to the pool")]
#[path = "../src/pool/shares.rs"]
#[expect(dead_code, reason = "the model uses a part")]
mod shares;
#[expect(clippy::duplicate_mod, reason = "it is private to the pool")]
#[path = "../src/pool/tree.rs"]
mod tree;

mod sync {
    use std::collections::HashMap;
    use std::sync::atomic;
    pub use std::sync::atomic::{Ordering, fence};
    pub use std::sync::{Condvar, Mutex, MutexGuard};
    use std::thread::{self, ThreadId};

    /// Whether each thread has written each line that it has touched.
    pub static TOUCHED: Mutex<Option<HashMap<(ThreadId, usize), bool>>> = Mutex::new(None);

    fn touch<T>(place: &T, writes: bool) -> &T {
        if let Some(touched) = &mut *TOUCHED.lock().unwrap() {
            *touched.entry((thread::current().id(), std::ptr::from_ref(place).addr() / 128)).or_default() |=
                writes;
        }
        place
    }

    macro_rules! watched {
        ($name:ident, $value:ty) => {
            #[derive(Default)]
            pub struct $name(atomic::$name);

            #[allow(dead_code, reason = "each type needs a part")]
            impl $name {
                pub fn new(value: $value) -> Self {
                    Self(value.into())
                }
                pub fn load(&self, order: Ordering) -> $value {
                    touch(&self.0, false).load(order)
                }
                pub fn store(&self, value: $value, order: Ordering) {
                    touch(&self.0, true).store(value, order)
                }
                pub fn fetch_add(&self, value: $value, order: Ordering) -> $value {
                    touch(&self.0, true).fetch_add(value, order)
                }
                pub fn fetch_sub(&self, value: $value, order: Ordering) -> $value {
                    touch(&self.0, true).fetch_sub(value, order)
                }
                pub fn fetch_or(&self, value: $value, order: Ordering) -> $value {
                    touch(&self.0, true).fetch_or(value, order)
                }
                pub fn compare_exchange(
                    &self,
                    old: $value,
                    new: $value,
                    set: Ordering,
                    get: Ordering,
                ) -> Result<$value, $value> {
                    touch(&self.0, true).compare_exchange(old, new, set, get)
                }
                pub fn fetch_update(
                    &self,
                    set: Ordering,
                    get: Ordering,
                    change: impl FnMut($value) -> Option<$value>,
                ) -> Result<$value, $value> {
                    let result = self.0.fetch_update(set, get, change);
                    touch(&self.0, result.is_ok());
                    result
                }
            }
        };
    }
    watched!(AtomicU64, u64);
    watched!(AtomicUsize, usize);

    pub struct Cell<T>(std::cell::Cell<T>);

    impl<T: Copy> Cell<T> {
        pub fn new(value: T) -> Self {
            Self(value.into())
        }
        pub fn get(&self) -> T {
            touch(&self.0, false).get()
        }
        pub fn set(&self, value: T) {
            touch(&self.0, true).set(value);
        }
    }

    pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
        touch(mutex, true).lock().unwrap()
    }

    pub fn now() -> u64 {
        0
    }

    pub fn spin_until(_shares_core: bool, mut ready: impl FnMut() -> bool) -> bool {
        ready()
    }
}

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Barrier, OnceLock};

use pool::{Crew, Division, Pool, Task};
use shares::{Share, Shares};
use tree::Tree;

/// The threads of a NUMA node, of a last-level cache and of a core.
type Shape = [usize; 3];

/// The number of threads, and their shape.
const MACHINES: [(usize, Shape); 5] =
    [(4, [4, 4, 2]), (16, [16, 8, 2]), (64, [32, 8, 1]), (192, [48, 12, 2]), (256, [128, 16, 2])];

/// 0 for one thread, 1 for two of a core, and so on up to 4 for those of different nodes.
fn distance(shape: Shape, first: usize, second: usize) -> u8 {
    shape.iter().chain(&[1]).filter(|&&size| first / size != second / size).count() as u8
}

fn gaps(threads: usize, shape: Shape) -> Vec<u8> {
    (0..threads).map(|seat| distance(shape, seat.saturating_sub(1), seat)).collect()
}

/// Each cell waits for all the others, so every thread takes part.
struct Meeting(Barrier);

impl Task for Meeting {
    fn take_part(&self, claims: &mut dyn Iterator<Item = Range<u64>>) {
        claims.for_each(|_| _ = self.0.wait());
    }
}

fn start_pool(threads: usize) -> &'static Pool {
    let pool: &'static OnceLock<Pool> = Box::leak(Box::default());
    let serve = move |worker| {
        loop {
            pool.wait().serve(worker, true);
        }
    };
    pool.get_or_init(|| {
        Pool::new(threads, move |worker| std::thread::Builder::new().spawn(move || serve(worker)).is_ok())
    })
}

fn most_alike<Key: std::hash::Hash + Eq>(keys: impl Iterator<Item = Key>) -> usize {
    let mut counts = HashMap::new();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    counts.into_values().max().unwrap()
}

/// One test, since the notes are the whole process's.
#[test]
fn a_launch_stays_local_on_any_machine() {
    for (threads, shape) in MACHINES {
        the_tree_is_shallow_and_enters_each_node_and_cache_once(threads, shape);
        a_thief_takes_the_nearest_work_first(threads, shape);
        no_thread_or_line_has_linear_traffic(threads, shape);
    }
}

fn the_tree_is_shallow_and_enters_each_node_and_cache_once(threads: usize, shape: Shape) {
    let tree = Tree::new(&gaps(threads, shape));
    let parent = |seat| tree.parent(seat).map(|(parent, _)| parent);
    for size in shape {
        let crossings = (1..threads).filter(|&seat| parent(seat).unwrap() / size != seat / size);
        assert_eq!(crossings.count(), threads / size - 1);
    }
    let depth = |seat| std::iter::successors(parent(seat), |&seat| parent(seat)).count();
    assert!((0..threads).all(|seat| depth(seat) <= threads.next_power_of_two().ilog2() as usize));
}

fn a_thief_takes_the_nearest_work_first(threads: usize, shape: Shape) {
    #[derive(Default)]
    struct Seat(Share);

    impl AsRef<Share> for Seat {
        fn as_ref(&self) -> &Share {
            &self.0
        }
    }

    let (tree, seats) =
        (Tree::new(&gaps(threads, shape)), Vec::from_iter((0..threads).map(|_| Seat::default())));
    for thief in 0..threads {
        let shares =
            Shares { seats: &seats, tree: &tree, launch: thief as u32 + 1, cells: 0..5 * threads as u64 };
        let mut cells = Vec::from_iter(shares.claims(thief).flatten());
        assert!(cells.iter().map(|&cell| distance(shape, thief, cell as usize / 5)).is_sorted());
        // So a group may wait for an earlier one, even if only the thread in seat 0 comes.
        assert!(thief != 0 || cells.is_sorted());
        cells.sort();
        assert!(cells.into_iter().eq(shares.cells));
    }
}

fn no_thread_or_line_has_linear_traffic(threads: usize, shape: Shape) {
    let (pool, crew) = (start_pool(threads), Crew::new(0, &gaps(threads, shape), true));
    let launch = || {
        let division = Division { cells: 0..threads as u64, threads, ordered_chunk: None };
        assert!(pool.run(&crew, &Meeting(Barrier::new(threads)), division).is_whole);
    };
    // The first launch allocates its team.
    launch();
    *sync::TOUCHED.lock().unwrap() = Some(HashMap::new());
    launch();
    let touched = sync::TOUCHED.lock().unwrap().take().unwrap();
    let lines = most_alike(touched.keys().map(|&(thread, _)| thread));
    let writers = most_alike(touched.iter().filter(|&(_, &writes)| writes).map(|(&(_, line), _)| line));
    let mean = touched.len() as f64 / threads as f64;
    println!(
        "{threads} threads: {mean:.1} lines for each thread, at most {lines}; at most {writers} writers of a line"
    );
    let levels = threads.next_power_of_two().ilog2() as usize;
    assert!(lines <= 8 + 4 * levels && writers <= 2 + 3 * levels);
}
