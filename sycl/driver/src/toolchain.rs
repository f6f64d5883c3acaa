//! Finds the user's DPC++, and the rest of ncpu.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use crate::process::Step;

/// The device target that sources are compiled for. With plain `spir64`, specialisation constants
/// would be left for a JIT compiler.
pub const DEVICE_TRIPLE: &str = "spir64_x86_64-unknown-unknown";
pub const ADAPTER: &str = "libur_adapter_native_cpu.so.0";

const COMPILERS: [&str; 2] = ["icpx", "clang++"];
/// The adapter is written for the Unified Runtime of DPC++ 2025.3, which lists this many functions in this
/// file. Its version number does not change from release to release, and the list does.
const API_FUNCTIONS: (&str, usize) = ("include/ur_api_funcs.def", 220);
const REMEDY: &str = "Set NCPU_DPCPP to the root of DPC++ 2025.3, put its icpx on PATH, \
    or run ncpu's `scripts/install --with-dpcpp PREFIX`.";

pub struct Toolchain {
    root: PathBuf,
    compiler: PathBuf,
    tools: PathBuf,
}

impl Toolchain {
    /// `scripts/setup.sh` looks in the same places.
    pub fn find() -> Result<Self> {
        if let Some(root) = variable("NCPU_DPCPP") {
            let root = Path::new(&root);
            let compiler = COMPILERS.iter().find_map(|name| Self::of_compiler(&root.join("bin").join(name)));
            let missing = || format!("NCPU_DPCPP is '{}', which holds no DPC++. {REMEDY}", root.display());
            return compiler.with_context(missing)?.checked();
        }
        let path = variable("PATH").unwrap_or_default();
        let on_path =
            COMPILERS.iter().flat_map(|name| env::split_paths(&path).map(move |folder| folder.join(name)));
        let data = variable("XDG_DATA_HOME").or_else(|| Some(variable("HOME")?.join(".local/share")));
        let candidates = on_path.chain(data.map(|data| data.join("ncpu/dpcpp/bin/icpx")));
        let mut first_refusal = None;
        for toolchain in candidates.filter_map(|compiler| Self::of_compiler(&compiler)) {
            match toolchain.checked() {
                Ok(toolchain) => return Ok(toolchain),
                Err(refusal) => first_refusal.get_or_insert(refusal),
            };
        }
        Err(first_refusal.unwrap_or_else(|| anyhow!("cannot find DPC++. {REMEDY}")))
    }

    fn of_compiler(compiler: &Path) -> Option<Self> {
        let bin = compiler.canonicalize().ok()?.parent()?.to_owned();
        let root = bin.parent()?.to_owned();
        // Clang takes its mode from its name, so that link must not be followed.
        let compiler = bin.join(compiler.file_name()?);
        // Intel's release keeps its tools in a folder of their own.
        let tools = Some(bin.join("compiler")).filter(|folder| folder.is_dir()).unwrap_or(bin);
        root.join("include/sycl/sycl.hpp").exists().then_some(Self { root, compiler, tools })
    }

    fn checked(self) -> Result<Self> {
        let root = self.root.display();
        let (list, count) = API_FUNCTIONS;
        let functions = std::fs::read_to_string(self.root.join(list)).unwrap_or_default();
        ensure!(
            functions.lines().filter(|line| line.starts_with("_UR_API(")).count() == count,
            "the DPC++ in {root} is not supported, since its Unified Runtime is not that of release 2025.3. {REMEDY}"
        );
        for file in ["llvm-link", "llvm-nm", "sycl-post-link", "clang-offload-wrapper"]
            .map(|name| self.tools.join(name))
        {
            let name = file.display();
            ensure!(file.exists(), "the DPC++ in {root} is not supported, since it has no {name}. {REMEDY}");
        }
        Ok(self)
    }

    pub fn compiler(&self) -> Step {
        Step::new(&self.compiler)
    }

    pub fn tool(&self, name: &str) -> Step {
        Step::new(self.tools.join(name))
    }

    pub fn libraries(&self) -> PathBuf {
        self.root.join("lib")
    }
}

/// The files of the installation that this program is part of, wherever that has been moved.
pub struct Installation {
    pub prefix: PathBuf,
    pub libraries: PathBuf,
}

impl Installation {
    pub fn find() -> Result<Self> {
        let prefix = ncpu_compile::own_prefix().context("cannot tell where ncpu-cxx is installed")?;
        let libraries = prefix.join("lib");
        let adapter = libraries.join(ADAPTER);
        let name = adapter.display();
        ensure!(adapter.exists(), "{name} is missing. Run ncpu's scripts/install again, with DPC++ at hand.");
        Ok(Self { prefix, libraries })
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
