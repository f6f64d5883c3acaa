use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::SystemTime;

use ncpu_compile::{Cache, Entry, Key};

fn key(name: &str) -> Key {
    Key::default().with(name)
}

fn compiled(byte: u8, size: usize) -> Entry {
    Entry { product: vec![byte; size], messages: b"remark\n".to_vec() }
}

fn files(parent: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(parent.join("objects-1")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| !path.ends_with("tally")).collect()
}

#[test]
fn only_the_same_parts_hit() {
    let parent = tempfile::tempdir().unwrap();
    let cache = Cache::open(parent.path(), 1000).unwrap();
    cache.put(&key("ab").with("c"), &compiled(1, 10));
    assert_eq!(cache.get(&key("ab").with("c")), Some(compiled(1, 10)));
    assert_eq!(cache.get(&key("a").with("bc")), None);
}

#[test]
fn any_damage_is_a_miss_that_the_next_store_mends() {
    let parent = tempfile::tempdir().unwrap();
    let cache = Cache::open(parent.path(), 1000).unwrap();
    cache.put(&key("a"), &compiled(1, 10));
    let file = files(parent.path()).remove(0);
    let whole = fs::read(&file).unwrap();
    for position in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[position] ^= 1;
        for damaged in [&flipped, &whole[..position]] {
            fs::write(&file, damaged).unwrap();
            assert_eq!(cache.get(&key("a")), None);
        }
    }
    cache.put(&key("a"), &compiled(1, 10));
    assert_eq!(cache.get(&key("a")), Some(compiled(1, 10)));

    cache.put(&key("b"), &compiled(2, 10));
    fs::rename(files(parent.path()).iter().find(|other| **other != file).unwrap(), &file).unwrap();
    assert_eq!(cache.get(&key("a")), None);
}

#[test]
fn trimming_keeps_what_was_used_last_and_the_users_files() {
    let parent = tempfile::tempdir().unwrap();
    let cache = Cache::open(parent.path(), 1000).unwrap();
    fs::write(parent.path().join("notes"), [0; 2000]).unwrap();
    fs::write(parent.path().join("objects-1/.tmp-of-a-killed-writer"), [0; 400]).unwrap();
    ["a", "b", "c"].iter().for_each(|name| cache.put(&key(name), &compiled(1, 380)));
    for file in files(parent.path()) {
        File::open(file).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    assert!(cache.get(&key("a")).is_some() && cache.get(&key("c")).is_some());
    cache.put(&key("too large"), &compiled(1, 1000));
    cache.trim();
    assert_eq!(["a", "b", "c"].map(|name| cache.get(&key(name)).is_some()), [true, false, true]);
    assert_eq!(files(parent.path()).len(), 2);
    assert!(parent.path().join("notes").exists());
}

#[test]
fn the_folder_is_listed_only_when_the_tally_is_too_high_or_damaged() {
    let parent = tempfile::tempdir().unwrap();
    let cache = Cache::open(parent.path(), 1000).unwrap();
    let (uncounted, tally) =
        (parent.path().join("objects-1/uncounted"), parent.path().join("objects-1/tally"));
    let is_listed = || {
        File::create(&uncounted).unwrap().set_len(2000).unwrap();
        cache.trim();
        fs::remove_file(&uncounted).is_err()
    };
    assert!(is_listed());
    cache.put(&key("a"), &compiled(1, 500));
    assert!(!is_listed());
    cache.put(&key("b"), &compiled(1, 500));
    assert!(is_listed() && !is_listed());
    for damaged in [&[][..], &[0; 7], &[255; 16]] {
        fs::write(&tally, damaged).unwrap();
        assert!(is_listed() && !is_listed());
    }
}

#[test]
fn an_entry_has_one_claim_at_a_time() {
    let parent = tempfile::tempdir().unwrap();
    let cache = Cache::open(parent.path(), 1000).unwrap();
    let claim = cache.claim(&key("a")).unwrap();
    assert!(cache.claim(&key("a")).is_none() && cache.claim(&key("b")).is_some());
    drop(claim);
    assert!(cache.claim(&key("a")).is_some());
    assert!(files(parent.path()).is_empty());
}

#[test]
fn a_folder_that_others_can_write_or_that_cannot_be_made_is_not_used() {
    let parent = tempfile::tempdir().unwrap();
    assert!(Cache::open(parent.path(), 1000).is_some());
    fs::set_permissions(parent.path().join("objects-1"), Permissions::from_mode(0o777)).unwrap();
    assert!(Cache::open(parent.path(), 1000).is_none());
    fs::write(parent.path().join("file"), "").unwrap();
    assert!(Cache::open(&parent.path().join("file"), 1000).is_none());
}

#[test]
fn users_that_store_and_trim_at_once_get_the_right_entry_or_none() {
    let parent = tempfile::tempdir().unwrap();
    let work = || {
        let cache = Cache::open(parent.path(), 25_000).unwrap();
        let mut hits = 0;
        for byte in (0..200).map(|round| round % 4) {
            cache.put(&key(&byte.to_string()), &compiled(byte, 10_000));
            if let Some(found) = cache.get(&key(&byte.to_string())) {
                assert_eq!(found, compiled(byte, 10_000));
                hits += 1;
            }
            cache.trim();
        }
        assert!(hits > 0);
    };
    thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(work)));
}
