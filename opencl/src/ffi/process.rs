//! What the driver needs of the process that has loaded it.

/// Flushes the C library's stream, to which kernels print.
pub fn flush_stdout() {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    // SAFETY: the C library's streams may be used from any thread.
    unsafe { libc::fflush(stdout) };
}
