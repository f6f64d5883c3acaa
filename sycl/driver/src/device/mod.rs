//! Turns the device code of a link into host objects.
//!
//! 1. `llvm-link` joins all units, and adds what they need of shared libraries and of DPC++'s device libraries.
//! 2. `sycl-post-link` splits the result into *modules*, each of which becomes a program image.
//!    Those that concern virtual functions are joined again.
//! 3. `ncpu-compile` makes an object of each kernel, or takes it from the cache.
//! 4. `clang-offload-wrapper` writes the code that registers the images with the SYCL library.
//!
//! The tools run inside the build's folder, because their tables cannot hold every path.

pub mod archives;
mod carried;
mod fat_object;
mod globals;
mod manifest;
mod modules;
mod needs;
mod objects;
mod shared_libraries;
mod table;
pub mod unit;
mod virtual_functions;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use ncpu_abi::SUBHANDLER_SUFFIX;

use crate::build::Build;
use crate::process::{Step, side_by_side};
use fat_object::FatObject;
use modules::Module;
use shared_libraries::Import;
use table::Row;
use unit::Unit;

/// DPC++'s `libsycl-*.bc` for Intel's extensions, each before those that it calls. The plugin lowers
/// `<cmath>`, `<complex>` and `assert` itself.
#[rustfmt::skip]
const DEVICE_LIBRARIES: &[&str] = &[
    "imf", "imf-fp64", "imf-bf16", "fallback-imf", "fallback-imf-fp64", "fallback-imf-bf16",
    "itt-user-wrappers", "itt-compiler-wrappers", "itt-stubs",
];
const HOST_TRIPLE: &str = "x86_64-unknown-linux-gnu";

/// What the device code adds to the host link.
pub struct Lowered {
    /// The kernels, their registration, the manifest, and the device code that a shared library carries.
    pub objects: Vec<PathBuf>,
    /// The shared libraries whose device code was copied.
    pub libraries: BTreeSet<PathBuf>,
}

/// `inputs` are the files that the linker will open.
pub fn lower(build: &Build, units: &[Unit], inputs: &[PathBuf]) -> Result<Lowered> {
    shared_libraries::warn_of_foreign_kernels(inputs)?;
    let imports = shared_libraries::imports(build, units, inputs)?;
    let rows = if units.is_empty() { Vec::new() } else { join_and_split(build, units, &imports)? };
    let (images, modules) = modules::of_rows(build, units, rows)?;
    warn_of_single_processor(units, &modules);
    globals::refuse_copies(build, &imports, &images)?;
    let libraries = imports.iter().map(|import| import.library.clone()).collect();
    let describe =
        || -> Result<_> { Ok([describe_link(build, units, imports)?, register(build, &images)?].concat()) };
    let (mut objects, kernels) = side_by_side(describe, || objects::compile(build, &modules))?;
    objects.extend(kernels);
    Ok(Lowered { objects, libraries })
}

/// The objects that hold the manifest, and the device code that a shared library carries.
fn describe_link(build: &Build, units: &[Unit], imports: Vec<Import>) -> Result<Vec<PathBuf>> {
    let (mut lines, mut objects) = (manifest::needs(&imports)?, Vec::new());
    if build.invocation.links_shared_library() && !build.runner.is_dry() {
        let carried = shared_libraries::units_to_carry(build, units, imports)?;
        if !carried.is_empty() {
            objects.push(carried::write(build, &carried)?);
        }
        lines.insert_str(0, &manifest::offers(build, &carried)?);
    }
    objects.push(manifest::write(build, &lines)?);
    Ok(objects)
}

/// Otherwise a packager would learn of it only from a user with an older machine.
fn warn_of_single_processor(units: &[Unit], modules: &[Module]) {
    if units.iter().any(|unit| unit.lowering.is_for_several_processors())
        && modules.iter().any(|module| !module.lowering.is_for_several_processors())
    {
        eprintln!(
            "ncpu-cxx: warning: only some sources were compiled with -fncpu-cpus, so the kernels of the others are built \
             for one processor. Give the option when linking too."
        );
    }
}

/// Fails if the object has kernels, which a link without SYCL would drop.
pub fn refuse_kernels(path: &Path) -> Result<()> {
    let symbols = FatObject::read(path)?.map(|object| object.symbols).unwrap_or_default();
    ensure!(
        !symbols.iter().any(|symbol| fat_object::is_kernel(symbol)),
        "{} has kernels, which a link without -fsycl would leave out",
        path.display()
    );
    Ok(())
}

/// Whether any object that went into a program or shared library had kernels.
pub fn has_linked_kernels(path: &Path) -> bool {
    fat_object::linked_device_symbols(path)
        .is_ok_and(|symbols| symbols.iter().any(|symbol| fat_object::is_kernel(symbol)))
}

fn run(build: &Build, step: Step) -> Result<()> {
    build.runner.run(&step.in_folder(build.folder))
}

fn join_and_split(build: &Build, units: &[Unit], imports: &[Import]) -> Result<Vec<Row>> {
    let toolchain = build.toolchain;
    let llvm_link = || toolchain.tool("llvm-link").arg("--suppress-warnings");
    run(build, llvm_link().args(units.iter().map(|unit| &unit.bitcode)).args(["-o", "joined.bc"]))?;
    let mut joined = "joined.bc";
    if let Some((last, earlier)) = imports.split_last() {
        // Of two definitions the earlier wins, as it does among shared libraries.
        let overrides =
            earlier.iter().rev().flat_map(|import| ["--override".as_ref(), import.bitcode.as_path()]);
        run(build, llvm_link().arg(&last.bitcode).args(overrides).args(["-o", "imports.bc"]))?;
        // Once internal, a variable that no kernel of this link uses is dropped.
        run(
            build,
            llvm_link().args(["--only-needed", "--internalize", joined, "imports.bc", "-o", "complete.bc"]),
        )?;
        joined = "complete.bc";
    }
    let libraries =
        DEVICE_LIBRARIES.iter().map(|name| toolchain.libraries().join(format!("libsycl-{name}.bc")));
    let libraries = libraries.filter(|library| library.exists());
    run(build, llvm_link().args(["--only-needed", joined]).args(libraries).args(["-o", "device.bc"]))?;

    let split = match build.invocation.split.as_deref() {
        Some("off") => None,
        Some("per_kernel") => Some("-split=kernel"),
        Some("per_source") => Some("-split=source"),
        _ => Some("-split=auto"),
    };
    let rows = table::post_link(build, split, "module")?;
    if build.runner.is_dry() { Ok(rows) } else { virtual_functions::gather(build, rows) }
}

fn register(build: &Build, images: &[Row]) -> Result<Vec<PathBuf>> {
    let mut objects = Vec::new();
    if !images.is_empty() {
        let rows: Vec<String> =
            [table::HEADING.to_owned()].into_iter().chain(images.iter().map(Row::line)).collect();
        build.write("images.table", (rows.join("\n") + "\n").as_bytes())?;
        let wrapper = build.toolchain.tool("clang-offload-wrapper").args([
            "-o=images.bc",
            &format!("-host={HOST_TRIPLE}"),
            "-target=native_cpu",
            "-kind=sycl",
            "-batch",
            "images.table",
        ]);
        run(build, wrapper)?;
        let bitcode = if build.runner.is_dry() { Vec::new() } else { build.read_bytes("images.bc")? };
        objects.push(objects::assemble(build, "images", bitcode)?);
        if build.invocation.links_shared_library() && !build.runner.is_dry() {
            objects.push(keep_own_kernels(build, images)?);
        }
    }
    Ok(objects)
}

/// Binds a shared library's images to its own kernels. Otherwise a kernel of the same name in the program would take
/// the place of one, with other options and with other variables than the rest of its image.
fn keep_own_kernels(build: &Build, images: &[Row]) -> Result<PathBuf> {
    let mut ir = String::new();
    for image in images {
        let protect = |kernel| format!("module asm \".protected \\22{kernel}{SUBHANDLER_SUFFIX}\\22\"\n");
        ir.extend(build.read(&image.symbols)?.lines().map(protect));
    }
    objects::assemble(build, "protected", ir.into_bytes())
}
