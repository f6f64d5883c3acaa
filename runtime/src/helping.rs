//! Whether the calling thread may be running a part of a command.

use std::cell::Cell;

thread_local! {
    static IS_HELPING: Cell<bool> = const { Cell::new(false) };
}

/// It may, for as long as this lives.
pub struct Helping(bool);

impl Helping {
    pub fn begin() -> Self {
        Self(IS_HELPING.replace(true))
    }

    pub fn is_here() -> bool {
        IS_HELPING.get()
    }
}

impl Drop for Helping {
    fn drop(&mut self) {
        IS_HELPING.set(self.0);
    }
}
