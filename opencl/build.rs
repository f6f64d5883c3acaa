fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-arg=-Wl,-soname,libncpu_opencl.so");
    // Keeps the runtime's C API from being exported here too.
    println!("cargo::rustc-link-arg=-Wl,--exclude-libs,ALL");
    // The loader closes its drivers, but the runtime's workers never exit.
    println!("cargo::rustc-link-arg=-Wl,-z,nodelete");
}
