//! What must be known of DPC++'s command line to tell its options from its inputs.

/// Options whose value is the next word.
#[rustfmt::skip]
pub const TAKE_A_VALUE: &[&str] = &[
    "-o", "--output", "-x", "-D", "-U", "-I", "-L", "-l", "-B", "-F", "-T", "-u", "-e", "-z", "-MF", "-MT", "-MQ", "-MJ",
    "-include", "-include-pch", "-imacros", "-isystem", "-iquote", "-idirafter", "-iprefix", "-iwithprefix",
    "-iwithprefixbefore", "-isysroot", "-isystem-after", "-cxx-isystem", "-ivfsoverlay", "--sysroot", "--config",
    "-target", "-resource-dir", "-dumpdir", "-rpath", "--param", "-serialize-diagnostics", "-mllvm",
    "-Xclang", "-Xlinker", "-Xassembler", "-Xpreprocessor", "-Xarch_host", "-Xarch_device",
];

/// Families of options whose value is the next word, such as `-Xsycl-target-backend=TRIPLE VALUE`.
pub const TAKE_A_VALUE_PREFIXES: &[&str] = &["-Xsycl-target-", "-Xopenmp-target"];

/// Options with which DPC++ stops before linking.
pub const STOP_BEFORE_LINKING: &[&str] = &[
    "-c",
    "-S",
    "-E",
    "-EP",
    "-M",
    "-MM",
    "-fsyntax-only",
    "-fsycl-device-only",
    "--precompile",
    "--analyze",
];

pub const SOURCE_EXTENSIONS: &[&str] =
    &["cpp", "cc", "cxx", "cp", "c++", "C", "CC", "CPP", "CXX", "c", "i", "ii", "s", "S"];

/// Headers are precompiled, which links nothing.
pub const HEADER_EXTENSIONS: &[&str] = &["h", "hh", "hpp", "hxx", "H"];

/// What may follow `-x` in one word. Anything else is a processor, as in Intel's `-xHost`.
pub const LANGUAGES: &[&str] = &["none", "c", "c++", "c++-header", "assembler", "assembler-with-cpp"];

/// The values of `-fsycl-targets` that describe code which can run on a CPU.
pub const CPU_TARGETS: &[&str] = &["native_cpu", "spir64", "spir64_x86_64", "x86_64"];
