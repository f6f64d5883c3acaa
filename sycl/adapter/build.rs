//! Takes the types and the order of the function tables from the headers of the user's DPC++.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// DPC++ 2025.3 has this many. Releases differ in that, though all call the API 0.12.
const FUNCTION_COUNT: usize = 220;

/// A function's name starts with its table's. Those with `Exp` at the end have tables of their own.
const TABLE_PREFIXES: &str = "Adapter BindlessImages CommandBuffer Context Device Enqueue Event Kernel \
    MemoryExport Mem PhysicalMem Platform Program Queue Sampler USM UsmP2P VirtualMem";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=NCPU_DPCPP");
    println!("cargo::rustc-link-arg=-Wl,-soname,libur_adapter_native_cpu.so.0");
    // Keeps the runtime's C API from being exported here too.
    println!("cargo::rustc-link-arg=-Wl,--exclude-libs,ALL");
    // The loader closes its adapters, but the runtime's workers never exit.
    println!("cargo::rustc-link-arg=-Wl,-z,nodelete");

    let root = env::var_os("NCPU_DPCPP")
        .ok_or("set NCPU_DPCPP to the root of a DPC++ installation, or build with --exclude ncpu-adapter")?;
    let include = Path::new(&root).join("include");
    let read = |name| {
        let path = include.join(name);
        println!("cargo::rerun-if-changed={}", path.display());
        fs::read_to_string(&path).map_err(|cause| format!("cannot read {}: {cause}", path.display()))
    };
    let other_release =
        format!("{} is not that of DPC++ 2025.3, the only supported release", include.display());
    let definitions = read("ur_api_funcs.def").map_err(|cause| format!("{other_release}: {cause}"))?;
    let functions = Vec::from_iter(
        definitions.lines().filter_map(|line| line.strip_prefix("_UR_API(")?.strip_suffix(')')),
    );
    if functions.len() != FUNCTION_COUNT {
        return Err(other_release.into());
    }
    let slot_type = |function: &&str| format!("typedef __typeof__({function}) *{function}_slot;\n");
    let header = read("ur_api.h")? + &String::from_iter(functions.iter().map(slot_type));

    let out = PathBuf::from(env::var("OUT_DIR")?);
    bindgen::builder()
        .header_contents("ur_api.h", &header)
        .clang_args(["-include", "stdbool.h"])
        .allowlist_item("ur.*|UR_.*")
        .ignore_functions()
        .prepend_enum_name(false)
        .generate_comments(false)
        .layout_tests(false)
        .formatter(bindgen::Formatter::None)
        .generate()?
        .write_to_file(out.join("ur.rs"))?;
    fs::write(out.join("functions.txt"), functions.join(" "))?;
    Ok(fs::write(out.join("tables.rs"), tables(&functions))?)
}

/// One call of the `table!` macro for each table, with its functions and their types in the order of its slots.
fn tables(functions: &[&str]) -> String {
    let mut tables = BTreeMap::<String, Vec<&str>>::new();
    for function in functions {
        // The rest are the loader's own.
        if let Some(prefix) = TABLE_PREFIXES.split(' ').find(|prefix| function[2..].starts_with(prefix)) {
            let suffix = if function.ends_with("Exp") { "Exp" } else { "" };
            tables.entry(format!("urGet{prefix}{suffix}ProcAddrTable")).or_default().push(function);
        }
    }
    let slots =
        |functions: &[&str]| String::from_iter(functions.iter().map(|name| format!("{name} {name}_slot, ")));
    tables.iter().map(|(getter, functions)| format!("table!({getter}: {});\n", slots(functions))).collect()
}
