//! Compiles the C++ bridge to LLVM. Whoever uses this crate links LLVM: the plugin shares its host's, and
//! `ncpu-compiler` holds its own.

mod library;

fn main() {
    library::build();
    let sources = ["bridge", "modules", "queries"].map(|name| format!("src/llvm/{name}.cpp").into());
    ncpu_llvm_config::compile_bridge("ncpu-bridge", &sources);
    ncpu_llvm_config::search_for_shared_library();
}
