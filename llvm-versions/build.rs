fn main() {
    ncpu_llvm_config::watch_choice();
    println!("cargo::rustc-env=NCPU_LLVM_MAJOR={}", ncpu_llvm_config::version());
}
