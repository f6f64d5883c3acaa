//! Which OpenCL drivers a program would see, and why ncpu's is not among them.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ncpu_journal::variables::variable;

pub const LOADER: &str = "libOpenCL.so.1";
const SYSTEM_VENDORS: &str = "/etc/OpenCL/vendors";
/// Starts each line of an answer, since a driver may print too.
pub const ANSWER: &str = "platform ";

/// A line for each platform of a library, which another process loads. A failure says why it could not.
pub fn ask(library: &OsStr, settings: &[(&str, &Path)]) -> Result<Vec<String>, String> {
    let mut command = Command::new(std::env::current_exe().map_err(|cause| cause.to_string())?);
    command
        .arg("doctor")
        .arg([OsStr::new("--ask="), library].join(OsStr::new("")))
        .envs(settings.iter().copied());
    let output = command.stdin(Stdio::null()).output().map_err(|cause| cause.to_string())?;
    if !output.status.success() {
        let cause = String::from_utf8_lossy(&output.stderr).lines().last().map(str::to_owned);
        return Err(cause
            .filter(|_| output.status.code().is_some())
            .unwrap_or(format!("a driver crashed, with {}", output.status)));
    }
    Ok(String::from_utf8_lossy(&output.stdout)
        .lines()
        .filter_map(|line| Some(line.strip_prefix(ANSWER)?.to_owned()))
        .collect())
}

pub fn is_ours(platform: &str) -> bool {
    platform.starts_with("ncpu:")
}

/// Says why the loader does not find `driver`, which works, and what to do.
pub fn explain_absence(driver: &Path) -> Vec<String> {
    let chosen = ["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"]
        .into_iter()
        .find_map(|name| Some((name, PathBuf::from(variable(name)?))));
    let place = chosen.as_ref().map_or(Path::new(SYSTEM_VENDORS), |(_, place)| place);
    let described = chosen
        .as_ref()
        .map_or(SYSTEM_VENDORS.to_owned(), |(name, place)| format!("{name}, {},", place.display()));
    let files = match fs::read_dir(place) {
        Ok(files) => Vec::from_iter(files.flatten().map(|file| file.path())),
        Err(_) => vec![place.to_owned()],
    };
    let mut causes = Vec::from_iter(files.iter().filter_map(|file| flaw_of(file)));
    if causes.is_empty() {
        causes.push(match place.exists() {
            true if place.is_dir() => format!("{described} has no .icd file that names ncpu's driver."),
            true => format!("{described} names another driver, and hides all others."),
            false => format!("{described} does not exist."),
        });
    }
    if let Some(list) = variable("OCL_ICD_FILENAMES") {
        causes.push(match list.to_string_lossy().contains("ncpu") {
            true => {
                "OCL_ICD_FILENAMES names ncpu, but this loader ignores it, or the path is wrong.".to_owned()
            }
            false => format!("OCL_ICD_FILENAMES names only other drivers: {}.", list.display()),
        });
    }
    causes.push(format!(
        "Use 'ncpu run -- PROGRAM', or write this line in {SYSTEM_VENDORS}/ncpu.icd: {}",
        driver.display()
    ));
    causes
}

/// What is wrong with a file that is meant to name ncpu's driver.
fn flaw_of(file: &Path) -> Option<String> {
    let bytes = (file.is_file() && file.metadata().ok()?.len() < 4096).then(|| fs::read(file).ok())??;
    let line = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
    let is_meant = [line, file.file_name()?.as_bytes()]
        .iter()
        .any(|text| String::from_utf8_lossy(text).contains("ncpu"));
    let flaw = match line {
        _ if !is_meant => return None,
        _ if file.extension().is_none_or(|extension| extension != "icd") => {
            "is ignored, since its name does not end in .icd".to_owned()
        }
        [] => "is empty".to_owned(),
        [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] => {
            "starts with a byte order mark, which the loader takes for part of the path".to_owned()
        }
        [.., b'\r'] => "has a Windows line end, which the loader takes for part of the path".to_owned(),
        _ => format!("names a driver that cannot be loaded: {}", ask(OsStr::from_bytes(line), &[]).err()?),
    };
    Some(format!("{} {flaw}.", file.display()))
}
