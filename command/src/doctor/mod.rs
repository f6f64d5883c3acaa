//! `ncpu doctor`.

mod drivers;
#[allow(unsafe_code)]
mod opencl;

use std::env;
use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use ncpu_compile::{Cache, Compiler, Overrides};
use ncpu_journal::variables::{cache_folder, variable};
use ncpu_protocol::steps::{CompileOpenClC, Lower, Output, Plan, Source};

use self::drivers::{ANSWER, LOADER, ask, is_ours};
use crate::cache;
use crate::installation::{self, ADAPTER, DRIVER};
use crate::output::{plain, say};

const PARTS: [(&str, &str); 6] = [
    ("OpenCL driver", DRIVER),
    ("runtime", "lib/libncpu_runtime.so"),
    ("ncpu-clc", "bin/ncpu-clc"),
    ("ncpu-cxx", "bin/ncpu-cxx"),
    ("SYCL adapter", "lib/libur_adapter_native_cpu.so.0"),
    ("pass plugin", "lib/libncpu.so"),
];
const SETTINGS: [&str; 6] =
    ["NCPU_", "OCL_ICD_", "OPENCL_VENDOR_PATH", "ONEAPI_DEVICE_SELECTOR", "SYCL_DEVICE_", "SYCL_NATIVE_CPU_"];

#[derive(Default)]
struct Diagnosis {
    lines: Vec<String>,
    /// Whether `ncpu run` would fail.
    has_problem: bool,
}

pub fn run() -> Result<ExitCode> {
    let (prefix, mut diagnosis) = (installation::prefix()?, Diagnosis::default());
    diagnosis.installation(&prefix);
    diagnosis.opencl(&prefix.join(DRIVER));
    diagnosis.sycl(&prefix);
    diagnosis.settings();
    let verdict = if diagnosis.has_problem {
        "ncpu cannot run programs until the problems above are solved."
    } else {
        "'ncpu run -- PROGRAM' will work."
    };
    writeln!(
        io::stdout(),
        "{}\n{verdict}",
        Vec::from_iter(diagnosis.lines.iter().map(|line| plain(line))).join("\n")
    )?;
    Ok(if diagnosis.has_problem { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// The other side of [`ask`].
pub fn answer(library: &OsStr) -> ExitCode {
    let platforms = opencl::platforms(library).inspect_err(|cause| say(&cause.to_string()));
    for (name, devices) in platforms.iter().flatten() {
        let devices = if devices.is_empty() { "no device".to_owned() } else { devices.join(", ") };
        let _ = writeln!(io::stdout(), "\n{ANSWER}{name}: {devices}");
    }
    platforms.map_or(ExitCode::FAILURE, |_| ExitCode::SUCCESS)
}

impl Diagnosis {
    fn note(&mut self, line: impl AsRef<str>) {
        self.lines.push(format!("  {}", line.as_ref()));
    }

    fn problem(&mut self, line: impl AsRef<str>) {
        self.has_problem = true;
        self.note(format!("Problem: {}", line.as_ref().trim_end()));
    }

    fn installation(&mut self, prefix: &Path) {
        self.lines.push(format!("ncpu {} in {}", env!("CARGO_PKG_VERSION"), prefix.display()));
        for (name, path) in PARTS {
            self.note(format!(
                "{name:<14} {}",
                if prefix.join(path).exists() { path } else { "not installed" }
            ));
        }
        match compile_a_kernel(prefix) {
            Ok(()) => self.note(format!("{:<14} works", "compiler")),
            Err(error) => self.problem(format!(
                "the compiler does not work: {error} {}",
                String::from_utf8_lossy(error.messages())
            )),
        }
    }

    fn opencl(&mut self, driver: &Path) {
        self.lines.push("OpenCL".to_owned());
        if let Err(cause) = ask(driver.as_os_str(), &[]) {
            return self.problem(format!("ncpu's driver cannot be loaded: {cause}"));
        }
        let only_ours = ask(LOADER.as_ref(), &[("OCL_ICD_VENDORS", driver), ("OCL_ICD_FILENAMES", driver)]);
        match only_ours.map(|platforms| platforms.into_iter().find(|platform| is_ours(platform))) {
            Ok(Some(ours)) if ours.ends_with(": no device") => {
                self.problem("ncpu's driver offers no device, since a setting below is invalid")
            }
            Ok(Some(_)) => {}
            Ok(None) => self.problem(format!("{LOADER} does not accept ncpu's driver")),
            Err(cause) => {
                self.note(format!("There is no loader: {cause}"));
                return self.note("A program that brings none, as PyOpenCL and DPC++ do, needs the package ocl-icd-libopencl1.");
            }
        }
        let platforms = ask(LOADER.as_ref(), &[]).unwrap_or_else(|cause| {
            self.note(format!("The loader fails with the drivers that it finds: {cause}"));
            Vec::new()
        });
        self.note(format!(
            "Without 'ncpu run', a program sees {}",
            if platforms.is_empty() { "no platform." } else { "these platforms:" }
        ));
        platforms.iter().for_each(|platform| self.note(format!("  {platform}")));
        if !platforms.iter().any(|platform| is_ours(platform)) {
            self.note("ncpu is not among them:");
            drivers::explain_absence(driver).iter().for_each(|cause| self.note(format!("  {cause}")));
        }
    }

    fn sycl(&mut self, prefix: &Path) {
        self.lines.push("SYCL".to_owned());
        match installation::dpcpp_with("libsycl.so") {
            Some(root) => self.note(format!("DPC++ is in {}.", root.display())),
            None => self.note("DPC++ was not found. To build SYCL programs, set NCPU_DPCPP to its root."),
        }
        if !prefix.join("lib").join(ADAPTER).exists() {
            self.note("Programs from ncpu-cxx cannot run without the SYCL adapter. Install ncpu again with --with-dpcpp.");
        }
        if variable("SYCL_DEVICE_ALLOWLIST").is_none() {
            self.note("Without 'ncpu run', a program from icpx ignores ncpu, unless you set SYCL_DEVICE_ALLOWLIST=DeviceType:cpu.");
        }
        let selector =
            variable("ONEAPI_DEVICE_SELECTOR").map(|selector| selector.to_string_lossy().to_lowercase());
        for (back_end, compiler) in [("opencl", "icpx"), ("native_cpu", "ncpu-cxx")] {
            if selector
                .as_ref()
                .is_some_and(|selector| !selector.contains(back_end) && !selector.contains("*:"))
            {
                self.note(format!("Without 'ncpu run', ONEAPI_DEVICE_SELECTOR hides ncpu from a program from {compiler}: it lacks {back_end}."));
            }
        }
    }

    fn settings(&mut self) {
        self.lines.push("Settings".to_owned());
        let is_relevant =
            |name: &OsStr| SETTINGS.iter().any(|start| name.to_string_lossy().starts_with(start));
        let relevant = env::vars_os().filter(|(name, _)| is_relevant(name));
        let mut settings =
            Vec::from_iter(relevant.map(|(name, value)| format!("{}={}", name.display(), value.display())));
        settings.sort();
        settings.iter().for_each(|setting| self.note(setting));
        if let Err(cause) = Overrides::get() {
            self.problem(cause);
        }
        match (Cache::most_bytes(), cache_folder()) {
            (Err(cause), _) => self.problem(cause.to_string()),
            (_, None) => self.note("There is no cache, since HOME is not set."),
            (_, Some(folder)) => {
                let state = cache::describe(&folder)
                    .map_or_else(|cause| format!("{cause:#}"), |lines| lines.join(". "));
                self.note(format!("The cache is in {}: {state}.", folder.display()));
            }
        }
    }
}

fn compile_a_kernel(prefix: &Path) -> Result<(), ncpu_compile::Error> {
    let compiler = Compiler::new(prefix, None)?;
    let source = Source::Text("kernel void k(global float *p) { p[get_global_id(0)] *= 2; }".into());
    let bitcode = compiler
        .run(CompileOpenClC { source, headers: Vec::new(), level: 2, arguments: Vec::new() }, &())?
        .product
        .bitcode;
    compiler
        .run(Lower { bitcode, plan: Plan { output: Output::SharedLibrary, ..Plan::default() } }, &())
        .map(drop)
}
