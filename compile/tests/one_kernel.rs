//! Compiles single kernels as a front end does at a launch. Scripts stand in for LLVM's tools, and lit's tests of
//! the driver run the real ones. There is one test here, because it changes the environment.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::{env, thread};

use ncpu_compile::{Cache, Compiler, Jobs, Options, Source};

/// As a worker it gives a fixed reply. Otherwise it copies its input, which precedes `-o`, to its output.
const TOOL: &str = r#"#!/bin/sh
cd "$(dirname "$0")" && echo >> runs
case "$*" in *ncpu-worker*) cat reply; exec cat > /dev/null; esac
while [ $# -gt 3 ]; do shift; done
echo said >&2
cp "$1" "$3"
"#;

fn frame(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u64).to_le_bytes(), bytes].concat()
}

#[test]
fn a_kernel_is_compiled_once_and_a_warm_start_runs_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name| folder.path().join(name);
    for tool in ["opt-22", "llc-22"] {
        fs::write(file(tool), TOOL).unwrap();
        fs::set_permissions(file(tool), Permissions::from_mode(0o755)).unwrap();
    }
    let pieces = [frame(&frame(b"a")), frame(b"code of a"), frame(&frame(b"b")), frame(b"code of b")];
    fs::write(file("reply"), frame(&pieces.concat())).unwrap();
    fs::write(file("plugin"), "").unwrap();
    // SAFETY: no other thread reads the environment yet.
    unsafe { env::set_var("PATH", format!("{}:/usr/bin:/bin", folder.path().display())) };

    let runs_for_b = |cache: Option<Cache>| {
        fs::write(file("runs"), "").unwrap();
        let compiler = Compiler::new(&file("plugin"), cache, Jobs::on_all_cores());
        let modules =
            compiler.split(&[Source { bitcode: b"module", options: Options::default() }], &()).unwrap();
        let piece = modules[0].piece_of(b"b").unwrap();
        let launch = || assert_eq!(compiler.compile(&[piece], &()).unwrap()[0].object, b"code of b");
        thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(launch)));
        assert_eq!(piece.compiled().unwrap().messages, b"said\nsaid\n");
        assert_eq!(modules[0].piece_of(b"a").unwrap().compiled(), None);
        fs::read(file("runs")).unwrap().len()
    };
    let cache = || Cache::open(&file("cache"), 1 << 20);
    assert_eq!(runs_for_b(None), 3);
    assert_eq!(runs_for_b(cache()), 3);
    assert_eq!(runs_for_b(cache()), 0);

    // Nothing can be stored now, as on a full or read-only disk.
    let lost = cache();
    fs::remove_dir_all(file("cache")).unwrap();
    assert_eq!(runs_for_b(lost), 3);
}
