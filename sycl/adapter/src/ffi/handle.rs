//! Handles, and the objects behind them.
//!
//! The loader reads the first word behind any handle to find the adapter's function tables.

use std::cell::UnsafeCell;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering};

use ncpu_boundary::{Alike, Fault, parameters};

/// The loader's own copy of our tables, laid end to end.
static TABLES: AtomicPtr<c_void> = AtomicPtr::new(ptr::null_mut());

/// # Safety
/// `first` is the loader's copy of our first table.
pub unsafe fn set_tables(first: *mut c_void) {
    TABLES.store(first, Ordering::Relaxed);
}

/// The handle of the one adapter, platform or whole device. Since these hold no state, they need no memory but
/// the word that the loader reads, and can share it.
pub struct Singleton<Opaque>(PhantomData<Opaque>);

impl<Opaque> Singleton<Opaque> {
    pub fn raw() -> *mut Opaque {
        TABLES.as_ptr().cast()
    }
}

/// Ties an object to the opaque type that its handles point to in `ur_api.h`.
pub trait UrType: 'static {
    type Opaque;
}

/// A reference-counted object. The API's count is that of the `Arc` around it.
#[repr(C)]
pub struct Object<T> {
    tables: usize,
    value: T,
}

impl<T: UrType> Object<T> {
    pub fn new(value: T) -> Arc<Self> {
        Arc::new(Self { tables: TABLES.load(Ordering::Relaxed).expose_provenance(), value })
    }

    /// A new object whose one reference belongs to the API's caller.
    pub fn create(value: T) -> *mut T::Opaque {
        Self::new(value).give()
    }

    /// Hands this reference to the API's caller.
    pub fn give(self: Arc<Self>) -> *mut T::Opaque {
        Arc::into_raw(self).cast_mut().cast()
    }

    /// The handle, with no new reference.
    pub fn raw(self: &Arc<Self>) -> *mut T::Opaque {
        Arc::as_ptr(self).cast_mut().cast()
    }
}

impl<T> Deref for Object<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// The caller's reference to an object, borrowed for one call.
pub struct Handle<'call, T>(ManuallyDrop<Arc<Object<T>>>, PhantomData<&'call ()>);

impl<T> Handle<'_, T> {
    pub fn share(&self) -> Arc<Object<T>> {
        Arc::clone(&self.0)
    }

    pub fn reference_count(&self) -> u32 {
        Arc::strong_count(&self.0) as u32
    }

    pub fn retain(&self) {
        std::mem::forget(self.share());
    }
}

impl<T> Deref for Handle<'_, T> {
    type Target = Arc<Object<T>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// As [`Handle`], but it may be null or the [`Singleton`].
#[repr(transparent)]
pub struct Nullable<'call, T>(*const Object<T>, PhantomData<&'call Object<T>>);

impl<T> Clone for Nullable<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Nullable<'_, T> {}

// SAFETY: both are a pointer, and the API's caller passes only valid handles.
unsafe impl<T: UrType> Alike<*mut T::Opaque> for Nullable<'_, T> {}

impl<'call, T> Nullable<'call, T> {
    pub fn is_singleton(self) -> bool {
        self.0 == Singleton::raw()
    }

    #[inline(always)]
    pub fn object(self) -> Option<&'call Object<T>> {
        // SAFETY: any other handle came from `Object::give`, and the caller's reference keeps it alive.
        if self.is_singleton() { None } else { unsafe { self.0.as_ref() } }
    }

    #[inline(always)]
    pub fn handle(self) -> Result<Handle<'call, T>, Fault> {
        self.object().ok_or(Fault::NullHandle)?;
        // SAFETY: as above, and the count is left as it is.
        Ok(Handle(ManuallyDrop::new(unsafe { Arc::from_raw(self.0) }), PhantomData))
    }
}

/// The reference that the caller of a `Release` function gives up. The [`Singleton`] has none.
pub struct Released<T> {
    _reference: Option<Arc<Object<T>>>,
}

/// A part of an object that the API's caller guards with a lock of its own.
pub struct Guarded<State>(UnsafeCell<State>);

// SAFETY: only `Locked` reaches the state.
unsafe impl<State: Send> Sync for Guarded<State> {}

impl<State> Guarded<State> {
    pub fn new(state: State) -> Self {
        Self(UnsafeCell::new(state))
    }
}

pub trait Guards: UrType {
    type State;

    fn guarded(&self) -> &Guarded<Self::State>;
}

/// The handle of a call for which the caller holds its lock.
pub struct Locked<'call, T: Guards> {
    pub object: &'call Object<T>,
    raw: *const Object<T>,
    state: &'call UnsafeCell<T::State>,
}

impl<T: Guards> Locked<'_, T> {
    pub fn share(&self) -> Arc<Object<T>> {
        Nullable(self.raw, PhantomData).handle().expect("it is an object's handle").share()
    }

    #[inline(always)]
    pub fn state(&self) -> &T::State {
        // SAFETY: no other call has the object locked.
        unsafe { &*self.state.get() }
    }

    #[inline(always)]
    pub fn state_mut(&mut self) -> &mut T::State {
        // SAFETY: as above.
        unsafe { &mut *self.state.get() }
    }
}

parameters! {
    [T: UrType] Nullable<'call, T> = |raw: *mut T::Opaque| Nullable(raw.cast(), PhantomData);
    [T: UrType] Handle<'call, T> = |raw: *mut T::Opaque| Nullable(raw.cast(), PhantomData).handle()?;
    [T: UrType] Released<T> = |raw: *mut T::Opaque| {
        let given = Nullable::<T>(raw.cast(), PhantomData);
        let handle = (!given.is_singleton()).then(|| given.handle()).transpose()?;
        Released { _reference: handle.map(|handle| ManuallyDrop::into_inner(handle.0)) }
    };
    [T: Guards] Locked<'call, T> = |raw: *mut T::Opaque| {
        let object = Nullable::<T>(raw.cast(), PhantomData).object().ok_or(Fault::NullHandle)?;
        Locked { object, raw: raw.cast(), state: &object.guarded().0 }
    };
}
