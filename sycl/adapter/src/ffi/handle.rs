//! Handles, and the objects behind them.
//!
//! The loader reads the first word behind any handle to find the adapter's function tables.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::{self, NonNull};
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering};

use super::failure::{Result, failure};
use super::parameter::Parameter;
use crate::ur::*;

/// The loader's own copy of our tables, laid end to end.
static TABLES: AtomicPtr<c_void> = AtomicPtr::new(ptr::null_mut());

pub fn set_tables(first: *mut c_void) {
    TABLES.store(first, Ordering::Relaxed);
}

/// The handle of the one adapter, platform or whole device. Since these hold no state, they need no memory but
/// the word that the loader reads, and can share it.
pub struct Singleton<Opaque>(std::marker::PhantomData<Opaque>);

impl<Opaque> Singleton<Opaque> {
    pub fn raw() -> *mut Opaque {
        TABLES.as_ptr().cast()
    }
}

/// Ties an object to the opaque type that its handles point to in `ur_api.h`.
pub trait UrType {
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
pub struct Handle<T>(ManuallyDrop<Arc<Object<T>>>);

impl<T> Handle<T> {
    pub fn share(&self) -> Arc<Object<T>> {
        Arc::clone(&self.0)
    }

    pub fn reference_count(&self) -> u32 {
        Arc::strong_count(&self.0) as u32
    }

    pub fn retain(self) -> Result {
        std::mem::forget(self.share());
        Ok(())
    }

    /// Only for the API's `Release` functions, in which the caller gives its reference up.
    pub fn release(self) -> Result {
        drop(ManuallyDrop::into_inner(self.0));
        Ok(())
    }
}

impl<T> Deref for Handle<T> {
    type Target = Arc<Object<T>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T: UrType> Parameter for Option<Handle<T>> {
    type Raw = *mut T::Opaque;

    unsafe fn from_raw(raw: Self::Raw) -> Result<Self> {
        // SAFETY: a valid handle came from `Object::give`, and the caller's reference keeps it alive.
        let borrow = |raw: NonNull<T::Opaque>| unsafe { Arc::from_raw(raw.as_ptr().cast()) };
        Ok(NonNull::new(raw).map(|raw| Handle(ManuallyDrop::new(borrow(raw)))))
    }
}

impl<T: UrType> Parameter for Handle<T> {
    type Raw = *mut T::Opaque;

    unsafe fn from_raw(raw: Self::Raw) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { Option::<Self>::from_raw(raw) }?.ok_or(failure!(UR_RESULT_ERROR_INVALID_NULL_HANDLE))
    }
}
