//! Refuses a `device_global` of a shared library that this link would duplicate.
//!
//! An ordinary `device_global` is only a pointer in each image, which the SYCL library points at the one
//! allocation. One with `device_image_scope` holds its value in the image, so a copy would part from it.

use anyhow::{Result, bail};

use super::shared_libraries::Import;
use super::table::{Row, section};
use crate::build::Build;

pub const HEADING: &str = "[SYCL/device globals]";
/// The digit that starts at bit 96 of a property's data. `A` is zero.
const FLAG_DIGIT: usize = 16;

pub fn refuse_copies(build: &Build, imports: &[Import], images: &[Row]) -> Result<()> {
    let mut in_use = Vec::new();
    for image in images.iter().filter(|_| !imports.is_empty()) {
        in_use.extend(of_image_scope(&build.read(&image.properties)?));
    }
    for import in imports.iter().filter(|_| !in_use.is_empty()) {
        let describe = build.toolchain.tool("sycl-post-link").args(["-device-globals", "-properties"]);
        let describe = describe.args(["-spec-const=emulation", "-o", "import.table"]).arg(&import.bitcode);
        build.runner.run_filtered(&describe.in_folder(build.folder), |_| false)?;
        let of_library = of_image_scope(&build.read("import_0.prop")?);
        if let Some(name) = of_library.iter().find(|name| in_use.contains(name)) {
            bail!(
                "a kernel uses the device_global {} of {}, which has device_image_scope and would exist twice. \
                 Drop that property, or link the library statically.",
                name.rsplit("____").next().unwrap_or(name),
                import.library.display()
            );
        }
    }
    Ok(())
}

fn of_image_scope(properties: &str) -> Vec<String> {
    let lines = section(properties, HEADING).filter(|line| has_image_scope(line));
    lines.filter_map(|line| Some(line.rsplit_once("=2|")?.0.to_owned())).collect()
}

/// Each line under the heading is `NAME=2|DATA`. The data are a 64-bit size, the variable's 32-bit size and
/// a 32-bit flag for `device_image_scope`, in base 64 with the lowest bits first.
pub fn has_image_scope(line: &str) -> bool {
    line.rsplit_once("=2|").is_some_and(|(_, data)| data.as_bytes().get(FLAG_DIGIT) != Some(&b'A'))
}
