//! Handles, which can be told from null, stale and foreign ones without being followed.
//!
//! A handle is the address of a *slot*. Slots are never freed, because the loader reads the table of functions
//! through any handle, even a stale one. A slot that has been given up waits behind [`QUARANTINE`] others before
//! it is used again.
//!
//! An object lives while the user holds a reference or another object holds a [`Ref`], and its handle is valid
//! for as long.

use std::any::Any;
use std::collections::VecDeque;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use ncpu_boundary::{Alike, parameters};
use ncpu_runtime::fork;

use crate::cl::cl_icd::cl_icd_dispatch;
use crate::cl::{CL_OUT_OF_RESOURCES, cl_int};
use crate::error::Result;
use crate::lock;

const QUARANTINE: usize = 1024;
/// Each chunk is twice as long as the one before.
const FIRST_CHUNK_SLOTS: usize = 2 * QUARANTINE;

static TABLE: OnceLock<cl_icd_dispatch> = OnceLock::new();
static CHUNKS: [OnceLock<Box<[Slot]>>; 24] = [const { OnceLock::new() }; 24];
static FREE_SLOTS: Mutex<VecDeque<&Slot>> = Mutex::new(VecDeque::new());

/// Gives the functions that the loader is to find behind every handle. It must come before the first object.
pub fn set_table(table: cl_icd_dispatch) -> &'static cl_icd_dispatch {
    TABLE.get_or_init(|| table)
}

/// A type that handles can stand for.
pub trait Kind: Send + Sync + Sized + 'static {
    /// The code for a handle that is not of this kind.
    const INVALID: cl_int;

    /// Runs when the object's life ends, while no other has its handle yet.
    fn destroy(&mut self, _: Handle<Self>) {}
}

#[repr(C)]
struct Slot {
    table: &'static cl_icd_dispatch,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    object: Option<Weak<dyn Any + Send + Sync>>,
    /// Set while the user has references.
    held: Option<Arc<dyn Any + Send + Sync>>,
    references: u32,
}

pub struct Object<T: Kind> {
    value: T,
    slot: &'static Slot,
}

pub type Ref<T> = Arc<Object<T>>;

/// What the user passes for an object of kind `T`. It may be anything.
#[repr(transparent)]
pub struct Handle<T>(usize, PhantomData<fn() -> T>);

// SAFETY: both are any word.
unsafe impl<T> Alike<*mut c_void> for Handle<T> {}

parameters! {
    [T] Handle<T> = |handle: *mut c_void| Handle::from_address(handle.addr());
}

impl<T: Kind> Object<T> {
    /// An object to which the user has no reference.
    pub fn new(value: T) -> Ref<T> {
        let object = Arc::new(Self { value, slot: take_slot() });
        lock(&object.slot.state).object = Some(Arc::<Self>::downgrade(&object));
        object
    }

    /// An object to which the user has one reference.
    pub fn create(value: T) -> Handle<T> {
        let slot = take_slot();
        let object: Arc<dyn Any + Send + Sync> = Arc::new(Self { value, slot });
        *lock(&slot.state) =
            State { object: Some(Arc::downgrade(&object)), held: Some(object), references: 1 };
        Handle::of(slot)
    }

    pub fn handle(&self) -> Handle<T> {
        Handle::of(self.slot)
    }

    /// The user's references, or 1 if only other objects keep this one alive.
    pub fn references(&self) -> u32 {
        lock(&self.slot.state).references.max(1)
    }
}

impl<T: Kind> Deref for Object<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Kind> Drop for Object<T> {
    fn drop(&mut self) {
        lock(&self.slot.state).object = None;
        self.value.destroy(Handle::of(self.slot));
        lock(&FREE_SLOTS).push_back(self.slot);
    }
}

impl<T> Handle<T> {
    pub const NULL: Self = Self::from_address(0);

    pub const fn from_address(address: usize) -> Self {
        Self(address, PhantomData)
    }

    fn of(slot: &Slot) -> Self {
        Self::from_address(ptr::from_ref(slot).expose_provenance())
    }

    pub fn raw(self) -> *mut c_void {
        ptr::with_exposed_provenance_mut(self.0)
    }

    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    fn slot(self) -> Option<&'static Slot> {
        CHUNKS.iter().map_while(OnceLock::get).find_map(|chunk| {
            let offset = self.0.checked_sub(chunk.as_ptr().addr())?;
            chunk.get(offset / size_of::<Slot>()).filter(|_| offset % size_of::<Slot>() == 0)
        })
    }
}

impl<T: Kind> Handle<T> {
    /// The object's handle, or null.
    pub fn of_any(object: Option<&Ref<T>>) -> Self {
        object.map_or(Self::NULL, |object| object.handle())
    }

    pub fn of_each(objects: &[Ref<T>]) -> Vec<Self> {
        objects.iter().map(|object| object.handle()).collect()
    }

    #[inline]
    pub fn get(self) -> Result<Ref<T>> {
        let object = self.slot().and_then(|slot| lock(&slot.state).object.as_ref()?.upgrade());
        object.and_then(|object| object.downcast().ok()).ok_or(T::INVALID)
    }

    /// Whether the user holds the object, and it passes a test that waits for nothing. This is quicker than [`get`](Self::get).
    #[inline]
    pub fn passes(self, test: impl FnOnce(&T) -> bool) -> bool {
        self.slot().is_some_and(|slot| {
            let state = lock(&slot.state);
            state.held.as_ref().and_then(|held| held.downcast_ref::<Object<T>>()).is_some_and(|own| test(own))
        })
    }

    pub fn retain(self) -> Result {
        let object = self.get()?;
        let mut state = lock(&object.slot.state);
        state.references = state.references.checked_add(1).ok_or(CL_OUT_OF_RESOURCES)?;
        state.held.get_or_insert_with(|| object.clone());
        Ok(())
    }

    pub fn release(self) -> Result {
        // This reference outlasts the lock, so the object is not destroyed under it.
        let object = self.get()?;
        let mut state = lock(&object.slot.state);
        state.references = state.references.checked_sub(1).ok_or(T::INVALID)?;
        if state.references == 0 {
            state.held = None;
        }
        Ok(())
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

fn take_slot() -> &'static Slot {
    let mut free = lock(&FREE_SLOTS);
    if free.len() <= QUARANTINE {
        let (index, chunk) =
            (0..).zip(&CHUNKS).find(|(_, chunk)| chunk.get().is_none()).expect("memory ends first");
        let table = TABLE.get().expect("the loader's first call has set it");
        let new_slot = |_| Slot { table, state: Mutex::default() };
        let slots = chunk.get_or_init(|| (0..FIRST_CHUNK_SLOTS << index).map(new_slot).collect());
        fork::protect((index == 0).then_some(&FREE_SLOTS));
        fork::protect(slots.iter().map(|slot| &slot.state));
        slots.iter().for_each(|slot| free.push_front(slot));
    }
    free.pop_front().expect("a chunk has just been added")
}
