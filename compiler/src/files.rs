//! The files that Clang sees: the source, the headers that came with it, Clang's own, and those of the machine.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::{OsStr, c_int};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use elsa::FrozenVec;
use ncpu_protocol::steps::Header;
use ncpu_protocol::{Dependency, Found};

use crate::ffi::clang::{Entry, FileSystem};

/// The name of a source that is no file.
pub const SOURCE_NAME: &str = "<source>";
/// The folders of the headers that came with the source, and of Clang's own. Neither exists.
pub const EMBEDDED_FOLDER: &str = "<embedded>";
pub const CLANG_FOLDER: &str = "/<clang>";

const CLANG_HEADERS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/headers.rs"));
/// No real device has this number.
const NO_DEVICE: u64 = u64::MAX;

pub fn clang_header(name: &str) -> Option<&'static str> {
    CLANG_HEADERS.iter().find(|(known, _)| *known == name).map(|&(_, text)| text)
}

pub struct Files {
    headers: Vec<Header>,
    /// Each header's position by its name as it was given, and by that without `.` and `..`.
    spelt: HashMap<Vec<u8>, usize>,
    plain: HashMap<PathBuf, usize>,
    folders: HashSet<PathBuf>,
    /// Each path of the machine is read once, so that what is noted is what was compiled.
    seen: RefCell<BTreeMap<Vec<u8>, Seen>>,
    contents: FrozenVec<Vec<u8>>,
}

#[derive(Clone, Copy)]
struct Seen {
    found: Found,
    identity: [u64; 2],
    position: usize,
}

impl Files {
    pub fn new(headers: Vec<Header>) -> Self {
        let numbered = || headers.iter().enumerate().rev().map(|(position, header)| (&header.name, position));
        let parents = headers.iter().flat_map(|header| path_of(&header.name).ancestors().skip(1));
        Self {
            spelt: numbered().map(|(name, position)| (name.clone(), position)).collect(),
            plain: numbered().map(|(name, position)| (without_dots(path_of(name)), position)).collect(),
            folders: parents.map(without_dots).collect(),
            headers,
            seen: RefCell::default(),
            contents: FrozenVec::new(),
        }
    }

    pub fn into_dependencies(self) -> Vec<Dependency> {
        let (mut dependencies, mut by_contents) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for (path, seen) in self.seen.into_inner() {
            if let Found::File(hash) = seen.found {
                let alike = by_contents.entry(hash).or_default();
                let pair = |(other, identity): &(Vec<u8>, _)| Dependency::Alike {
                    paths: [other.clone(), path.clone()],
                    are_one: *identity == seen.identity,
                };
                dependencies.extend(alike.iter().map(pair));
                alike.push((path.clone(), seen.identity));
            }
            dependencies.push(Dependency::Path(path, seen.found));
        }
        dependencies
    }

    fn on_machine(&self, path: &[u8]) -> Result<Entry<'_>, c_int> {
        let Seen { found, identity, position } =
            *self.seen.borrow_mut().entry(path.to_vec()).or_insert_with(|| {
                let (found, contents) = Found::at(path);
                self.contents.push(contents);
                Seen { found, identity: Found::identity_at(path), position: self.contents.len() - 1 }
            });
        match found {
            Found::Nothing(error) => Err(error),
            Found::Other => Err(libc::ENOTSUP),
            Found::Folder => Ok(Entry { identity, contents: None }),
            Found::File(_) => Ok(Entry { identity, contents: Some(&self.contents[position]) }),
        }
    }
}

impl FileSystem for Files {
    fn find(&self, path: &[u8]) -> Result<Entry<'_>, c_int> {
        if let Some(within) = path.strip_prefix(CLANG_FOLDER.as_bytes()) {
            let header =
                str::from_utf8(within).ok().and_then(|path| clang_header(path.strip_prefix("/include/")?));
            let contents = header.map(str::as_bytes);
            return (header.is_some() || within == b"/include")
                .then(|| made_up(path, contents))
                .ok_or(libc::ENOENT);
        }
        // A source looks in its own folder first, which for one that is no file is the working one. So the headers
        // that came with it are there too.
        let embedded =
            path.strip_prefix(EMBEDDED_FOLDER.as_bytes()).map(|rest| rest.get(1..).unwrap_or_default());
        let name = embedded.or(path.strip_prefix(b"./")).unwrap_or(path);
        let plain = without_dots(path_of(name));
        if let Some(&position) = self.spelt.get(name).or(self.plain.get(&plain)) {
            return Ok(made_up(position, Some(&self.headers[position].text)));
        }
        let found = if embedded.is_some() { Err(libc::ENOENT) } else { self.on_machine(path) };
        found
            .or_else(|error| if self.folders.contains(&plain) { Ok(made_up(path, None)) } else { Err(error) })
    }
}

fn made_up(identity: impl Hash, contents: Option<&[u8]>) -> Entry<'_> {
    let mut hasher = DefaultHasher::new();
    identity.hash(&mut hasher);
    Entry { identity: [NO_DEVICE, hasher.finish()], contents }
}

fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// Only `..` at the start stays.
fn without_dots(path: &Path) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.into_iter().collect()
}
