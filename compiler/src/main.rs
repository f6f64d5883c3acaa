//! `ncpu-compiler`: does the steps of `ncpu-protocol` for the client that started it, one after another.
//!
//! It needs no other program, no temporary file and no environment. One thread does the steps, and the main thread
//! watches it: see `watch`. An error that LLVM itself raises ends the process, and the client starts another.

#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod ffi;

mod files;
mod machine_code;
mod opencl_c;
mod steps;
mod watch;

use std::ffi::OsStr;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::process::ExitCode;
use std::sync::Arc;
use std::{env, thread};

use ncpu_protocol::Request;
use ncpu_protocol::wire::{self, IDLE_ARGUMENT, Signal};

use crate::ffi::system;
use crate::watch::Watch;

/// Clang and LLVM recurse as deep as a source nests. Only what is used of this takes memory.
const STACK_BYTES: usize = 256 << 20;

fn main() -> ExitCode {
    let socket = system::detach_from_parent();
    if socket.local_addr().is_err() {
        eprintln!("ncpu-compiler is private to ncpu. To compile OpenCL C, use ncpu-clc.");
        return ExitCode::FAILURE;
    }
    system::keep_freed_memory();
    env_logger::Builder::from_env(env_logger::Env::new().filter("NCPU_LOG")).init();
    let is_idle = env::args_os().any(|argument| argument == IDLE_ARGUMENT);
    let watch = Arc::new(Watch::new(socket, is_idle));
    let watched = Arc::clone(&watch);
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        if is_idle {
            system::run_only_when_idle();
        }
        // It ends when the client has gone, and so there is nobody to tell why.
        let _ = serve(&watched.socket, &watched);
    });
    match worker {
        Ok(worker) => watch.run(&worker),
        Err(error) => {
            eprintln!("error: ncpu: the compiler cannot start a thread: {error}");
            ExitCode::FAILURE
        }
    }
}

fn serve(mut socket: &UnixStream, watch: &Watch) -> io::Result<()> {
    loop {
        let request: Request = wire::from_bytes(&wire::read_frame(&mut socket)?)?;
        let step = wire::from_bytes(&wire::read_frame(&mut socket)?)?;
        // If the client's folder cannot be entered, relative paths must find nothing. No file can be made in this one.
        let folder = OsStr::from_bytes(&request.working_folder);
        // The folder that was inherited may have no path that this user can follow.
        if !env::current_dir().is_ok_and(|own| own == folder) {
            env::set_current_dir(folder).or_else(|_| env::set_current_dir("/proc/self/fdinfo"))?;
        }
        let reply = match watch.during(request.limits, || steps::run(step, &request)) {
            Ok(product) => [wire::to_bytes(&Signal::Done), wire::frame(&product)].concat(),
            Err(refusal) => {
                refusal.0.inspect(|cause| eprintln!("error: {cause}"));
                wire::to_bytes(&Signal::Refused)
            }
        };
        socket.write_all(&reply)?;
    }
}
