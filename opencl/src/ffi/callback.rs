//! Functions of the user's. By passing one, the user allows any thread to call it with its data.

use super::{Address, Handle};
use crate::cl::cl_int;
use crate::objects::{Event, Queue};

/// A callback's last argument.
pub type Data = Address;

/// For a program, a context or a memory object.
pub type Callback<T> = Option<extern "C" fn(Handle<T>, Data)>;
/// It gets the event's status.
pub type EventCallback = Option<extern "C" fn(Handle<Event>, cl_int, Data)>;
/// It gets a C string, and then details in binary with their size.
pub type ErrorCallback = Option<extern "C" fn(*const u8, Address, usize, Data)>;
/// It gets the number of allocations that it should free, and an array of them.
pub type FreeCallback = Option<extern "C" fn(Handle<Queue>, u32, *mut Address, Data)>;
