//! The C boundary.
//!
//! Only a C caller can make a value of the pointer types here. By passing one it promises what the specification
//! demands of that parameter, so the functions of `api/` need no `unsafe` to read their arguments.

mod answer;
mod callback;
mod code;
mod dispatch;
mod entry;
mod handle;
mod pointer;
mod process;

pub use answer::Answer;
pub use callback::{Callback, Data, ErrorCallback, EventCallback, FreeCallback};
pub use code::{Code, Library, submit};
pub use dispatch::extension_function;
pub use entry::Outcome;
pub use handle::{Handle, Kind, Object, Ref};
pub use pointer::{Address, In, Out};
pub use process::{flush_stdout, own_folder};
