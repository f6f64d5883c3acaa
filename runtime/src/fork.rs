//! Locks that a forked child can use. They serve the front ends too, and are no part of the public API.
//!
//! A child has only the thread that forked, so a lock that another thread held would stay locked, over data that
//! may be half changed. The forking thread therefore takes all these locks first, and both processes release them.
//! Taking one costs no more than taking any other mutex.
//!
//! The locks have no order. If one stays busy, its holder may need one that has been taken already, so the
//! forking thread releases them all and starts again.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock, TryLockError, TryLockResult, Weak};
use std::thread;
use std::time::{Duration, Instant};

/// How long one lock may stay busy before the forking thread starts again. It doubles each time.
const FIRST_PATIENCE: Duration = Duration::from_millis(1);
/// After so many attempts the fork goes ahead, since the forking thread may be the holder: in a signal's handler.
const ATTEMPTS: u32 = 11;

/// A mutex. A panic under it leaves it usable.
pub struct Lock<T>(Arc<Mutex<T>>);

impl<T: Send + 'static> Lock<T> {
    pub fn new(value: T) -> Self {
        let mutex = Arc::new(Mutex::new(value));
        let owned = &mut known().owned;
        if owned.len() == owned.capacity() {
            owned.retain(|lock| lock.strong_count() > 0);
            owned.reserve(owned.len());
        }
        owned.push(Arc::<Mutex<T>>::downgrade(&mutex));
        Self(mutex)
    }

    #[inline(always)]
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn try_lock(&self) -> Option<MutexGuard<'_, T>> {
        acquired(self.0.try_lock())
    }
}

impl<T: Default + Send + 'static> Default for Lock<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

/// Has plain mutexes that are never freed treated as each [`Lock`] is.
pub fn protect<T: Send + 'static>(mutexes: impl IntoIterator<Item = &'static Mutex<T>>) {
    known().lasting.extend(mutexes.into_iter().map(|mutex| mutex as &dyn Holdable));
}

/// Has each child call the function before `fork` returns.
pub(crate) fn in_each_child(reset: fn()) {
    known().resets.push(reset);
}

/// Runs a short step that no fork may interrupt. Such steps may nest.
pub fn uninterrupted<T>(step: impl FnOnce() -> T) -> T {
    let _begun = STEPS.read().unwrap_or_else(PoisonError::into_inner);
    step()
}

/// A value that is made at its first use, in an [`uninterrupted`] step.
pub struct Lazy<T>(OnceLock<T>, fn() -> T);

impl<T> Lazy<T> {
    pub const fn new(make: fn() -> T) -> Self {
        Self(OnceLock::new(), make)
    }

    #[cold]
    fn make(&self) -> &T {
        uninterrupted(|| self.0.get_or_init(self.1))
    }
}

impl<T> Deref for Lazy<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.0.get().unwrap_or_else(|| self.make())
    }
}

struct Known {
    owned: Vec<Weak<dyn Holdable>>,
    lasting: Vec<&'static dyn Holdable>,
    resets: Vec<fn()>,
}

static KNOWN: Mutex<Known> = Mutex::new(Known { owned: Vec::new(), lasting: Vec::new(), resets: Vec::new() });
/// Each uninterrupted step reads it. A fork only ever tries to write, so a reader never waits behind a writer.
static STEPS: RwLock<()> = RwLock::new(());

fn known() -> MutexGuard<'static, Known> {
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn acquired<Guard>(attempt: TryLockResult<Guard>) -> Option<Guard> {
    match attempt {
        Ok(guard) => Some(guard),
        Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => None,
    }
}

/// Any guard.
trait Hold {}
impl<T> Hold for T {}

trait Holdable: Send + Sync {
    fn try_hold(&self) -> Option<Box<dyn Hold + '_>>;
}

impl<T: Send> Holdable for Mutex<T> {
    fn try_hold(&self) -> Option<Box<dyn Hold + '_>> {
        Some(Box::new(acquired(self.try_lock())?))
    }
}

/// All the locks. The guards borrow from the owners, and are dropped first.
#[derive(Default)]
struct Held {
    guards: Vec<Box<dyn Hold>>,
    owners: Vec<Arc<dyn Holdable>>,
}

impl Held {
    fn take(patience: Duration) -> Option<Self> {
        let mut held = Self::default();
        held.guards.push(Box::new(persist(patience, || acquired(STEPS.try_write()))?));
        let known = persist(patience, || acquired(KNOWN.try_lock()))?;
        held.owners.extend(known.owned.iter().filter_map(Weak::upgrade));
        // SAFETY: each owner outlives its guard, by the order of the fields.
        let owned = held.owners.iter().map(|owner| unsafe { &*Arc::as_ptr(owner) });
        for lock in owned.chain(known.lasting.iter().copied()) {
            held.guards.push(persist(patience, || lock.try_hold())?);
        }
        held.guards.push(Box::new(known));
        Some(held)
    }
}

fn persist<Guard>(patience: Duration, attempt: impl Fn() -> Option<Guard>) -> Option<Guard> {
    let mut since = None;
    loop {
        let guard = attempt();
        if guard.is_some() || since.get_or_insert_with(Instant::now).elapsed() > patience {
            return guard;
        }
        thread::yield_now();
    }
}

thread_local! {
    /// It has no destructor, so that an exit handler can fork too.
    static HELD: ManuallyDrop<RefCell<Option<Held>>> = const { ManuallyDrop::new(RefCell::new(None)) };
}

extern "C" fn before_fork() {
    let attempt = |number: u32| {
        if number > 0 {
            // Lets the threads that were held up move on.
            thread::sleep(FIRST_PATIENCE);
        }
        Held::take(FIRST_PATIENCE * (1 << number))
    };
    HELD.with(|held| held.replace((0..ATTEMPTS).find_map(attempt)));
}

extern "C" fn release_all() {
    HELD.with(|held| held.take());
}

extern "C" fn in_child() {
    release_all();
    if let Some(known) = acquired(KNOWN.try_lock()) {
        known.resets.iter().for_each(|reset| reset());
    }
}

/// The handlers are installed when the library is loaded, so that no first use can race with a fork.
#[used]
#[unsafe(link_section = ".init_array")]
static INSTALL: extern "C" fn() = {
    extern "C" fn install() {
        // SAFETY: the handlers' code is never unloaded.
        unsafe { libc::pthread_atfork(Some(before_fork), Some(release_all), Some(in_child)) };
    }
    install
};
