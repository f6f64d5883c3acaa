//! Puts virtual functions, and all kernels that make or use their objects, into one module.
//!
//! `sycl-post-link` gives virtual functions modules of their own, for the SYCL library to link with the
//! kernels at run time. But the plugin must see every function that a kernel can call, and an object's
//! table must suit each kernel that calls through it. So these kernels are taken from the unsplit program.
//!
//! They keep their separate images, since an image's requirements of the device hold for all its kernels.
//! An image is only a list of kernels and properties, so several can share one module.

use std::collections::HashSet;

use anyhow::{Context, Result};

use super::fat_object::is_kernel;
use super::globals;
use super::table::{self, Row, is_heading, section};
use crate::build::Build;

const SETS: &str = "[SYCL/virtual functions]";
const REQUIREMENTS: &str = "[SYCL/device requirements]";

/// Returns the rows, of which all that concern virtual functions now name the same code.
pub fn gather(build: &Build, rows: Vec<Row>) -> Result<Vec<Row>> {
    let (mut concerned, mut others) = (Vec::new(), Vec::new());
    for row in rows {
        let properties = build.read(&row.properties)?;
        if section(&properties, SETS).next().is_some() {
            concerned.push((row, properties));
        } else {
            others.push(row);
        }
    }
    if concerned.is_empty() {
        return Ok(others);
    }

    let whole = table::post_link(build, None, "whole")?.pop().context("sycl-post-link wrote no module")?;

    // Where a specialisation constant lies, and all else that concerns the code, is as in the whole.
    let of_code = without(&build.read(&whole.properties)?, &[SETS, REQUIREMENTS, globals::HEADING]);
    let mut seen = HashSet::new();
    let mut variables: Vec<&str> =
        concerned.iter().flat_map(|(_, properties)| section(properties, globals::HEADING)).collect();
    variables.retain(|variable| seen.insert(*variable));
    for (row, properties) in &concerned {
        let symbols = build.read(&row.symbols)?;
        let kernels: Vec<&str> = symbols.lines().filter(|symbol| is_kernel(symbol)).collect();
        if kernels.is_empty() {
            continue;
        }
        let mut lines = vec![&*of_code, REQUIREMENTS];
        lines.extend(section(properties, REQUIREMENTS));
        lines.push(globals::HEADING);
        lines.extend(&variables);
        // The SYCL library copies to and from such a variable only if one image alone lists it.
        variables.retain(|variable| !globals::has_image_scope(variable));

        let image = Row { code: whole.code.clone(), ..Row::named(&format!("virtual_{}", others.len())) };
        build.write(&image.properties, (lines.join("\n") + "\n").as_bytes())?;
        build.write(&image.symbols, (kernels.join("\n") + "\n").as_bytes())?;
        others.push(image);
    }
    Ok(others)
}

/// The properties, less the sections under these headings.
fn without(properties: &str, headings: &[&str]) -> String {
    let mut is_kept = true;
    let lines = properties.lines().filter(|line| {
        if is_heading(line) {
            is_kept = !headings.contains(line);
        }
        is_kept
    });
    Vec::from_iter(lines).join("\n")
}
