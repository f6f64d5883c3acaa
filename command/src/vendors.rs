//! A folder of OpenCL drivers that has only ncpu's.
//!
//! A folder is the one setting that all loaders understand alike. Debian's ignores `OCL_ICD_FILENAMES`, Khronos's takes no
//! file in `OCL_ICD_VENDORS`, and PyOpenCL's lists the driver twice if it gets both.

use std::fs::{self, DirBuilder};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{self, Path, PathBuf};

use ncpu_journal::variables::cache_folder;
use tempfile::NamedTempFile;

/// It lies in the cache's folder, since an installation's own file may be missing, or stale after a move. `None` if it
/// cannot be written there, or if another user could.
pub fn folder_for(driver: &Path) -> Option<PathBuf> {
    let (parent, hash) = (cache_folder()?, BuildHasherDefault::<DefaultHasher>::new().hash_one(driver));
    let folder = path::absolute(parent.join(format!("vendors-{hash:016x}"))).ok()?;
    fs::create_dir_all(&parent).ok()?;
    let _ = DirBuilder::new().mode(0o700).create(&folder);
    let status = fs::symlink_metadata(&folder).ok()?;
    if !status.is_dir() || status.uid() != rustix::process::geteuid().as_raw() || status.mode() & 0o022 != 0 {
        return None;
    }
    let (file, line) = (folder.join("ncpu.icd"), [driver.as_os_str().as_bytes(), b"\n"].concat());
    if !fs::read(&file).is_ok_and(|stored| stored == line) {
        let mut new = NamedTempFile::new_in(&folder).ok()?;
        new.write_all(&line).ok()?;
        new.persist(file).ok()?;
    }
    // Some loaders add no slash of their own.
    Some(folder.join(""))
}
