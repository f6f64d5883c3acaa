//! Makes a C function of a Rust function, and has the compiler check the one's signature against the other's.
//!
//! The C function's parameters become a list, `(A, (B, ()))`. Each Rust parameter takes what it stands for from the
//! front of that list, and the result takes the rest. If anything is missing, left over or of another type, some
//! trait is not implemented. No panic gets out.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// Why a function gave no result.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    NullHandle,
    NullPointer,
    /// It has printed its own message.
    Panic,
}

/// A type that a function takes in place of the first C parameters of `Raw`. See [`parameters!`](crate::parameters).
pub trait Parameter<'call, Raw>: Sized {
    type Rest;

    /// # Safety
    /// The C parameters are as the API demands, for all of `'call`.
    unsafe fn take(raw: Raw) -> (Result<Self, Fault>, Self::Rest);
}

/// A type that a function of `Api` returns in place of the C type `C`, and of the C parameters that are left.
pub trait Returned<Api, Rest, C>: Sized {
    /// # Safety
    /// The C parameters are as the API demands.
    unsafe fn give(result: Result<Self, Fault>, rest: Rest) -> C;
}

/// A Rust function that can stand for a C function. `Signature` only tells the implementations apart.
pub trait Function<'call, Api, Raw, C, Signature> {
    /// # Safety
    /// As for [`Parameter::take`].
    unsafe fn apply(self, call: &'call (), raw: Raw) -> C;
}

/// The type of a pointer to a C function.
pub trait Slot {
    type Raw;
    type C;

    /// `body` must capture nothing.
    fn of<Body: Fn(Self::Raw) -> Self::C + Copy>(body: Body) -> Self;
}

/// A pointer to a C function that calls a Rust function. Its type is the one that the context expects.
///
/// ```
/// # use ncpu_boundary::*;
/// # struct Api;
/// # struct Sum(u32);
/// # impl Returned<Api, (), u32> for Sum {
/// #     unsafe fn give(result: Result<Self, Fault>, (): ()) -> u32 { result.map_or(0, |sum| sum.0) }
/// # }
/// fn sum(numbers: List<u32>) -> Sum {
///     Sum(numbers.values().sum())
/// }
/// let function: unsafe extern "C" fn(u32, *const u32) -> u32 = entry!(Api, sum);
/// assert_eq!(unsafe { function(2, [3, 4, 5].as_ptr()) }, 7);
/// ```
///
/// Another signature does not compile:
///
/// ```compile_fail,E0277
/// # use ncpu_boundary::*;
/// # struct Api;
/// # struct Sum(u32);
/// # impl Returned<Api, (), u32> for Sum {
/// #     unsafe fn give(result: Result<Self, Fault>, (): ()) -> u32 { result.map_or(0, |sum| sum.0) }
/// # }
/// # fn sum(numbers: List<u32>) -> Sum { Sum(numbers.values().sum()) }
/// let function: unsafe extern "C" fn(u32, *const u64) -> u32 = entry!(Api, sum);
/// ```
///
/// Nor does a function that could keep a parameter:
///
/// ```compile_fail,E0597
/// # use ncpu_boundary::*;
/// # struct Api;
/// # struct Sum(u32);
/// # impl Returned<Api, (), u32> for Sum {
/// #     unsafe fn give(result: Result<Self, Fault>, (): ()) -> u32 { result.map_or(0, |sum| sum.0) }
/// # }
/// fn sum(numbers: List<'static, u32>) -> Sum {
///     Sum(numbers.values().sum())
/// }
/// let function: unsafe extern "C" fn(u32, *const u32) -> u32 = entry!(Api, sum);
/// ```
#[macro_export]
macro_rules! entry {
    ($api:ty, $function:expr) => {
        $crate::Slot::of(|raw| {
            let (call, function) = ((), $function);
            // SAFETY: only the C function calls this, and its caller must keep the API's rules.
            unsafe { $crate::Function::<$api, _, _, _>::apply(function, &call, raw) }
        })
    };
}

/// Implements [`Parameter`] for types, each with its generic parameters, its C parameters and its value. The value
/// may use `'call` and `?`, and trust the C parameters.
#[macro_export]
macro_rules! parameters {
    ($([$($generics:tt)*] $type:ty = |$($name:ident: $raw:ty),+ $(,)?| $value:expr;)*) => {$(
        impl<'call, Rest, $($generics)*> $crate::Parameter<'call, $crate::list_type!($($raw),+; Rest)> for $type {
            type Rest = Rest;

            #[inline(always)]
            #[allow(clippy::redundant_closure_call, clippy::needless_question_mark)]
            unsafe fn take(
                $crate::list!($($name),+; rest): $crate::list_type!($($raw),+; Rest),
            ) -> (::std::result::Result<Self, $crate::Fault>, Rest) {
                ((|| Ok($value))(), rest)
            }
        }
    )*};
}

/// A list as a value or a pattern.
#[doc(hidden)]
#[macro_export]
macro_rules! list {
    (; $rest:tt) => { $rest };
    ($first:ident $(, $other:ident)*; $rest:tt) => { ($first, $crate::list!($($other),*; $rest)) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! list_type {
    (; $rest:ty) => { $rest };
    ($first:ty $(, $other:ty)*; $rest:ty) => { ($first, $crate::list_type!($($other),*; $rest)) };
}

impl<Raw> Parameter<'_, Raw> for () {
    type Rest = Raw;

    #[inline(always)]
    unsafe fn take(raw: Raw) -> (Result<(), Fault>, Raw) {
        (Ok(()), raw)
    }
}

impl<'call, Raw, First: Parameter<'call, Raw>, Others: Parameter<'call, First::Rest>> Parameter<'call, Raw>
    for (First, Others)
{
    type Rest = Others::Rest;

    #[inline(always)]
    unsafe fn take(raw: Raw) -> (Result<Self, Fault>, Self::Rest) {
        // SAFETY: the caller's promise.
        let (first, rest) = unsafe { First::take(raw) };
        // SAFETY: as above.
        let (others, rest) = unsafe { Others::take(rest) };
        (first.and_then(|first| Ok((first, others?))), rest)
    }
}

impl<Pointer: Slot> Slot for Option<Pointer> {
    type Raw = Pointer::Raw;
    type C = Pointer::C;

    fn of<Body: Fn(Self::Raw) -> Self::C + Copy>(body: Body) -> Self {
        Some(Pointer::of(body))
    }
}

macro_rules! for_each_arity {
    () => { for_each_arity!(@one); };
    ($first:ident $($other:ident)*) => { for_each_arity!(@one $first $($other)*); for_each_arity!($($other)*); };
    (@one $($T:ident)*) => {
        impl<'call, Api, Raw, C, F: FnOnce($($T),*) -> R, R, $($T),*> Function<'call, Api, Raw, C, (R, ($($T,)*))> for F
        where
            list_type!($($T),*; ()): Parameter<'call, Raw>,
            R: Returned<Api, <list_type!($($T),*; ()) as Parameter<'call, Raw>>::Rest, C>,
        {
            #[inline(always)]
            unsafe fn apply(self, _: &'call (), raw: Raw) -> C {
                // SAFETY: the caller's promise.
                let (parameters, rest) = unsafe { <list_type!($($T),*; ())>::take(raw) };
                let result = match parameters {
                    Ok(list!($($T),*; ())) => catch_unwind(AssertUnwindSafe(|| self($($T),*))).or(Err(Fault::Panic)),
                    Err(fault) => Err(fault),
                };
                // SAFETY: as above.
                unsafe { R::give(result, rest) }
            }
        }

        impl<C, $($T),*> Slot for unsafe extern "C" fn($($T),*) -> C {
            type Raw = list_type!($($T),*; ());
            type C = C;

            fn of<Body: Fn(Self::Raw) -> C + Copy>(_: Body) -> Self {
                unsafe extern "C" fn entry<Body: Fn(list_type!($($T),*; ())) -> C, C, $($T),*>($($T: $T),*) -> C {
                    const { assert!(size_of::<Body>() == 0, "an entry's body must capture nothing") };
                    // SAFETY: the type has no bytes, and `of` was given a value of it, which can be copied.
                    let body: Body = unsafe { std::mem::zeroed() };
                    body(list!($($T),*; ()))
                }
                entry::<Body, C, $($T),*>
            }
        }
    };
}

#[allow(non_snake_case)]
const _: () = {
    for_each_arity!(P1 P2 P3 P4 P5 P6 P7 P8 P9 P10 P11 P12 P13 P14 P15 P16 P17 P18);
};
