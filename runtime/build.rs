fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // Not `rustc-link-arg-cdylib`, which also reaches the libraries that depend on this crate.
    println!("cargo::rustc-link-arg=-Wl,-soname,libncpu_runtime.so");
    // Workers never exit, so their code must stay mapped after `dlclose`.
    println!("cargo::rustc-link-arg=-Wl,-z,nodelete");
}
