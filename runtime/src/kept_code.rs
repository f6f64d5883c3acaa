//! Puts the library of a kernel in a file, where a debugger or a profiler can read its names and lines.
//!
//! Without such a tool it stays in memory, where nothing that happens to a disk can harm it.

use std::fs::{self, DirBuilder, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use ncpu_journal::variables::{CODE_FOLDER, cache_folder, variable};

pub fn is_wanted() -> bool {
    if let Some(choice) = variable("NCPU_KEEP_CODE") {
        return choice != "0";
    }
    let is_under_perf = variable("PERF_BUILDID_DIR").is_some();
    let is_under_valgrind =
        variable("LD_PRELOAD").is_some_and(|list| list.to_string_lossy().contains("vgpreload"));
    let is_traced = || {
        fs::read_to_string("/proc/thread-self/status").is_ok_and(|status| !status.contains("TracerPid:\t0\n"))
    };
    is_under_perf || is_under_valgrind || is_traced()
}

/// A path that this process has not loaded, since the dynamic linker would share the variables of one that it has.
/// Later runs of the program get the same paths, so the files do not pile up.
pub fn store(bytes: &[u8]) -> Option<PathBuf> {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let folder = private_folder()?;
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    let path =
        folder.join(format!("kernels-{:016x}-{}.so", hasher.finish(), COUNT.fetch_add(1, Ordering::Relaxed)));
    if fs::read(&path).is_ok_and(|stored| stored == bytes) {
        return Some(path);
    }
    let partial = path.with_extension(std::process::id().to_string());
    let stored = File::create(&partial)
        .and_then(|mut file| file.write_all(bytes))
        .and_then(|()| fs::rename(&partial, &path));
    stored.inspect_err(|_| _ = fs::remove_file(&partial)).ok().map(|()| path)
}

/// What it holds becomes part of the program, so no other user may be able to write there.
fn private_folder() -> Option<PathBuf> {
    let folder = std::path::absolute(cache_folder()?.join(CODE_FOLDER)).ok()?;
    fs::create_dir_all(folder.parent()?).ok()?;
    let _ = DirBuilder::new().mode(0o700).create(&folder);
    let status = fs::symlink_metadata(&folder).ok()?;
    // SAFETY: `geteuid` has no preconditions.
    (status.is_dir() && status.uid() == unsafe { libc::geteuid() } && status.mode() & 0o022 == 0)
        .then_some(folder)
}
