//! Writes this process's part of the journal of `ncpu check` or `ncpu profile`.

use std::collections::{HashMap, HashSet};
use std::ffi::CStr;
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use ncpu_journal::variables::Tool;
use ncpu_journal::{Compilation, FORMAT, Header, KernelId, Record, Source};

use crate::Kernel;
use crate::abi::tuning::Recipe;
use crate::fork::{self, Lazy, Lock};
use crate::sync::now;

const FIRST_CHUNK_BYTES: usize = 16 << 10;
const LARGEST_CHUNK_BYTES: usize = 1 << 20;

static SETTING: Lazy<Option<(Tool, PathBuf)>> = Lazy::new(Tool::from_environment);
static WRITER: Lazy<Lock<Writer>> = Lazy::new(|| {
    fork::in_each_child(|| HAS_FORKED.store(true, Ordering::Relaxed));
    Lock::default()
});
/// Whether the chunk is the parent's.
static HAS_FORKED: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
struct Writer {
    chunk: Option<Chunk>,
    has_failed: bool,
    bytes: Vec<u8>,
    /// By the address of a kernel's name, which another may have once it has been unloaded.
    kernels: HashMap<usize, (Vec<u8>, KernelId)>,
    launched: HashSet<KernelId>,
    versions: HashMap<KernelId, String>,
}

/// A file, mapped into memory.
struct Chunk {
    start: *mut u8,
    size: usize,
}

// SAFETY: it owns its mapping.
unsafe impl Send for Chunk {}

/// The tool under which this process runs.
#[inline]
pub fn tool() -> Option<Tool> {
    SETTING.as_ref().map(|&(tool, _)| tool)
}

pub fn write(record: &Record) {
    WRITER.lock().write(record);
}

pub fn id_of(kernel: Kernel) -> KernelId {
    let (mut writer, symbol) = (WRITER.lock(), symbol_of(kernel));
    match writer.kernels.get(&symbol.as_ptr().addr()) {
        Some((known, id)) if known == symbol => *id,
        _ => {
            let recipe = kernel.recipe().filter(|_| tool() == Some(Tool::Profile));
            let id = writer.introduce(symbol, recipe.as_ref().map_or(&[], |recipe| &recipe.bitcode));
            if let Some(Recipe { parameters, extensions, bitcode, .. }) = recipe {
                writer.write(&Record::Prebuilt(id, Source { parameters, extensions, bitcode }));
            }
            id
        }
    }
}

pub fn note_version(kernel: KernelId, version: String) {
    let mut writer = WRITER.lock();
    if writer.versions.get(&kernel) != Some(&version) {
        writer.versions.insert(kernel, version.clone());
        writer.write(&Record::Version(kernel, version));
    }
}

/// Tells `ncpu profile` how a kernel was made. `bitcode` tells it from others of the same name.
pub fn note_compiled(kernel: Kernel, bitcode: &[u8], compilation: impl FnOnce() -> Compilation) {
    if tool().is_some() {
        let mut writer = WRITER.lock();
        let id = writer.introduce(symbol_of(kernel), bitcode);
        writer.write(&Record::Compiled(id, compilation()));
    }
}

pub fn note_launched(kernel: KernelId, was_checked: bool) {
    let mut writer = WRITER.lock();
    if writer.launched.insert(kernel) {
        writer.write(&Record::Launched { kernel, was_checked });
    }
}

pub fn symbol_of<'code>(kernel: Kernel<'code>) -> &'code [u8] {
    // SAFETY: a descriptor's name is null or a C string, and lives as long as its code.
    unsafe { kernel.descriptor().name.as_ref().map_or(&[], |name| CStr::from_ptr(name).to_bytes()) }
}

impl Writer {
    fn introduce(&mut self, symbol: &[u8], bitcode: &[u8]) -> KernelId {
        let mut hasher = DefaultHasher::new();
        (symbol, bitcode).hash(&mut hasher);
        let id = hasher.finish();
        self.kernels.insert(symbol.as_ptr().addr(), (symbol.to_vec(), id));
        self.write(&Record::Kernel { id, symbol: symbol.to_vec() });
        id
    }

    fn write(&mut self, record: &Record) {
        let Some((_, folder)) = SETTING.as_ref().filter(|_| !self.has_failed) else { return };
        if HAS_FORKED.swap(false, Ordering::Relaxed) {
            self.chunk = None;
        }
        self.bytes.clear();
        borsh::to_writer(&mut self.bytes, record).expect("a vector can grow");
        if self.chunk.as_mut().is_some_and(|chunk| chunk.append(&self.bytes)) {
            return;
        }
        let size = self.chunk.take().map_or(FIRST_CHUNK_BYTES, |full| {
            full.word(Header::IsFull).store(1, Ordering::Release);
            (2 * full.size).min(LARGEST_CHUNK_BYTES)
        });
        match Chunk::create(folder, size.max(Header::BYTES + self.bytes.len())) {
            Ok(chunk) => _ = self.chunk.insert(chunk).append(&self.bytes),
            Err(cause) => {
                self.has_failed = true;
                let _ = writeln!(
                    io::stderr(),
                    "ncpu: the report will be incomplete: cannot write in {}: {cause}",
                    folder.display()
                );
            }
        }
    }
}

impl Chunk {
    /// The names of a process's chunks sort in their order.
    fn create(folder: &Path, size: usize) -> io::Result<Self> {
        let process = std::process::id();
        let path = folder.join(format!("{:020}-{process}-{:x}", now(), ptr::from_ref(&WRITER).addr()));
        let mut file = File::options().read(true).write(true).create_new(true).open(path)?;
        // A hole would end the process when the disk is full.
        file.write_all(&vec![0; size])?;
        let access = libc::PROT_READ | libc::PROT_WRITE;
        // SAFETY: the system chooses the place, and the file is ours.
        let start =
            unsafe { libc::mmap(ptr::null_mut(), size, access, libc::MAP_SHARED, file.as_raw_fd(), 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        let chunk = Self { start: start.cast(), size };
        chunk.word(Header::Format).store(FORMAT, Ordering::Relaxed);
        chunk.word(Header::Process).store(process.into(), Ordering::Relaxed);
        Ok(chunk)
    }

    fn word(&self, word: Header) -> &AtomicU64 {
        // SAFETY: the mapping is aligned, and starts with the header.
        unsafe { AtomicU64::from_ptr(self.start.cast::<u64>().add(word as usize)) }
    }

    /// False if there is no room.
    fn append(&mut self, bytes: &[u8]) -> bool {
        let length = self.word(Header::Length).load(Ordering::Relaxed) as usize;
        let has_room = Header::BYTES + length + bytes.len() <= self.size;
        if has_room {
            // SAFETY: those bytes lie within the mapping, which only this process writes.
            unsafe { self.start.add(Header::BYTES + length).copy_from(bytes.as_ptr(), bytes.len()) };
            self.word(Header::Length).store((length + bytes.len()) as u64, Ordering::Release);
        }
        has_room
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        // SAFETY: the mapping is ours, and nothing borrows from it any more.
        unsafe { libc::munmap(self.start.cast(), self.size) };
    }
}
