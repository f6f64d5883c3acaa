//! Finds make's job server.

use jobserver::Client;

/// `None` without one, and in a recipe to which make has not passed its pipe. `main` must call this first.
#[allow(unsafe_code)]
pub fn inherited() -> Option<Client> {
    // SAFETY: this process has opened nothing yet, so a descriptor that MAKEFLAGS names is inherited or closed.
    // The crate checks that it is open, and a pipe.
    unsafe { Client::from_env_ext(true) }.client.ok()
}
