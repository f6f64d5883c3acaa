# shellcheck shell=bash
# The set-up that the scripts share. Each `need_` function installs what is missing, and returns at
# once when nothing is.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/ncpu
# Programs need DPC++'s libraries to run, so it must outlast a clearing of the cache.
data=${XDG_DATA_HOME:-$HOME/.local/share}/ncpu
read -ra llvm_releases < <("$root/scripts/llvm-config" --releases)
PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
may_install=true

say() { printf 'ncpu: %s\n' "$*" >&2; }

die() {
  say "error: $*"
  exit 1
}

have() { command -v "$1" >/dev/null; }

apt_get() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@")
  if ((EUID == 0)); then
    "${command[@]}" >&2
  elif have sudo; then
    sudo "${command[@]}" >&2
  else
    die "there is no sudo here. As root, run: apt-get $*"
  fi
}

update_apt_lists() {
  [[ -n ${apt_lists_updated:-} ]] || apt_get update
  apt_lists_updated=yes
}

apt_offers() { apt-cache policy "$1" | grep 'Candidate: [0-9]' >/dev/null; }

need_packages() {
  have dpkg-query || return 0 # Elsewhere than on Debian and its kin, users install these themselves.
  local package missing=() installed
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null) || true
  for package; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  $may_install || die "packages are missing. Install them with: sudo apt-get install ${missing[*]}"
  say "installing ${missing[*]}"
  update_apt_lists
  apt_get install -y --no-install-recommends "${missing[@]}"
}

workspace_value() { sed -n "s/^$1 = \"\(.*\)\"/\1/p" "$root/Cargo.toml" | head -n 1; }

rust_is_recent() {
  have cargo && printf '%s\n' "$(workspace_value rust-version)" "$(cargo --version 2>/dev/null | cut -d ' ' -f 2)" |
    sort --version-sort --check=quiet
}

need_rust() {
  rust_is_recent && return
  $may_install || die "Rust $(workspace_value rust-version) or later is needed. Install it with rustup."
  if ! have rustup && have apt-get; then
    update_apt_lists
    if apt_offers rustup; then
      need_packages rustup
    else # Debian 12 has no rustup, but keeps a recent Rust for its browsers.
      need_packages rustc-web cargo-web rustfmt-web rust-web-clippy
    fi
  fi
  if have rustup; then
    rustup toolchain install stable --no-self-update
    export RUSTUP_TOOLCHAIN=stable
  fi
  rust_is_recent || die "Rust $(workspace_value rust-version) or later is needed. Install it with rustup."
}

# Sets llvm, the major version, and llvm_bin, the folder of its tools. Fails if that LLVM is not installed.
find_llvm() {
  llvm=$("$root/scripts/llvm-config" --major) && llvm_bin=$("$root/scripts/llvm-config" --bindir)
}

# Prints the first of these releases that apt offers.
first_llvm_in_apt() {
  local release
  for release; do
    apt_offers "llvm-$release-dev" && echo "$release" && return
  done
  return 1
}

# llvm_from_conda RELEASE
llvm_from_conda() {
  local folder=$data/llvm-$1
  conda_create "$folder" {llvmdev,clangdev,lld,llvm-tools}"=$1" || return
  # Its Clang would use conda's C library, and find none of the system's headers.
  rm -f "$folder"/bin/*.cfg
  echo --sysroot=/ | tee "$folder/bin/clang.cfg" >"$folder/bin/clang++.cfg"
}

# Installs the LLVM that NCPU_LLVM names, or else the newest that the system offers.
need_llvm() {
  local releases=("${llvm_releases[@]}") offered
  if [[ -n ${NCPU_LLVM:-} ]]; then
    if [[ " ${releases[*]} " != *" $NCPU_LLVM "* ]]; then
      find_llvm || exit 1 # A folder is the user's own installation.
      return
    fi
    releases=("$NCPU_LLVM")
  fi
  find_llvm 2>/dev/null || llvm=
  if have apt-get && [[ $llvm != "${releases[0]}" ]] && { $may_install || [[ -z $llvm ]]; }; then
    if $may_install && [[ -z $llvm ]]; then
      update_apt_lists
    fi
    if offered=$(first_llvm_in_apt "${releases[@]}") && ((offered > ${llvm:-0})); then
      llvm=$offered llvm_bin=/usr/lib/llvm-$offered/bin
    fi
  fi
  if [[ -z $llvm ]] && $may_install; then
    llvm_from_conda "${releases[0]}" && find_llvm
  fi
  [[ -n $llvm ]] || die "there is no LLVM ${NCPU_LLVM:-${releases[-1]} to ${releases[0]}}. Install what docs/install.md lists."
  if is_llvm_from_apt; then
    need_packages "llvm-$llvm-dev" "clang-$llvm" "libclang-$llvm-dev" "liblld-$llvm-dev"
  fi
  find_llvm || exit 1
}

is_llvm_from_apt() { [[ $llvm_bin == /usr/lib/llvm-$llvm/bin ]]; }

need_build_tools() {
  need_packages build-essential ca-certificates pkgconf libzstd-dev zlib1g-dev
  need_llvm
  need_rust
}

need_test_tools() {
  need_packages python3 git cmake make meson ninja-build gdb mpich libmpich-dev qemu-user valgrind
  if is_llvm_from_apt; then
    need_packages "llvm-$llvm-tools" "libclang-rt-$llvm-dev"
  fi
}

# run_lit ARGUMENT...: any release of lit will do.
run_lit() {
  local lit
  if ! lit=$(command -v "lit-${llvm_releases[0]}"); then
    need_python_packages "$cache/lit" lit==18.1.8
    lit=$cache/lit/bin/lit
  fi
  "$lit" --verbose "$@"
}

# Exports NCPU_TEST_PYOPENCL, a Python that has PyOpenCL.
need_opencl_clients() {
  need_packages ocl-icd-opencl-dev opencl-headers clinfo spirv-tools
  need_python_packages "$cache/pyopencl" pyopencl==2026.1.5 mako==1.4.3
  export NCPU_TEST_PYOPENCL=$cache/pyopencl/bin/python
}

# need_python_packages FOLDER REQUIREMENT...
need_python_packages() {
  local environment=$1 wanted=("${@:2}")
  [[ $(cat "$environment/wanted" 2>/dev/null) != "${wanted[*]}" ]] || return 0
  need_packages python3-venv
  say "installing ${wanted[*]} in $environment"
  python3 -m venv "$environment"
  "$environment/bin/pip" install --quiet --disable-pip-version-check "${wanted[@]}"
  echo "${wanted[*]}" >"$environment/wanted"
}

# Sets packaging_tools, the folder of the programs that build a wheel.
need_packaging_tools() {
  need_packages python3 binutils dpkg-dev
  need_python_packages "$cache/packaging" hatchling==1.33.0 auditwheel==6.8.2 patchelf
  # shellcheck disable=SC2034 # The callers read it.
  packaging_tools=$cache/packaging/bin
}

need_linters() {
  need_packages shellcheck
  cargo fmt --version &>/dev/null || rustup component add rustfmt
  cargo clippy --version &>/dev/null || rustup component add clippy
  need_python_packages "$cache/linters" ruff==0.17.8 mypy==2.5.0
  PATH=$cache/linters/bin:$PATH
}

# conda_create FOLDER PACKAGE...: fails if there is no installer.
conda_create() {
  local installer
  for installer in micromamba mamba conda; do
    have "$installer" || continue
    say "installing $2 from conda-forge in $1"
    "$installer" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" >&2 && return
    rm -rf "$1" # Half an installation would later be taken for a whole one.
    die "$installer could not install $2"
  done
  say "$2 is missing. Put micromamba, mamba or conda on PATH, and it will be installed."
  return 1
}

# Releases of DPC++ share a version of the Unified Runtime, but not its number of functions.
is_dpcpp_2025_3() { [[ $(grep -sc '^_UR_API(' "$1/include/ur_api_funcs.def") == 220 ]]; }

# Exports NCPU_DPCPP, the root of a DPC++, or fails. ncpu-cxx looks in the same places.
find_dpcpp() {
  if [[ -n ${NCPU_DPCPP:-} ]]; then
    [[ -x $NCPU_DPCPP/bin/icpx || -x $NCPU_DPCPP/bin/clang++ ]] ||
      die "NCPU_DPCPP is '$NCPU_DPCPP', which has no bin/icpx or bin/clang++"
    is_dpcpp_2025_3 "$NCPU_DPCPP" || die "NCPU_DPCPP is '$NCPU_DPCPP', which is not DPC++ 2025.3, the only supported release"
    NCPU_DPCPP=$(realpath "$NCPU_DPCPP")
    return
  fi
  local compiler installation
  for compiler in "$(command -v icpx)" "$(command -v clang++)" "$data/dpcpp/bin/icpx"; do
    [[ -x $compiler ]] || continue
    installation=$(dirname "$(dirname "$(realpath "$compiler")")")
    [[ -f $installation/include/sycl/sycl.hpp ]] || continue
    if is_dpcpp_2025_3 "$installation"; then
      export NCPU_DPCPP=$installation
      return
    fi
    say "passing over the DPC++ in $installation: only release 2025.3 is supported"
  done
  return 1
}

need_dpcpp() {
  find_dpcpp && return
  if [[ $(uname -m) != x86_64 ]]; then
    say "Intel's DPC++ is only for x86-64"
    return 1
  fi
  conda_create "$data/dpcpp" dpcpp_linux-64=2025.3.2 || return
  say "DPC++ is Intel's and is under Intel's licence, whose text is in $data/dpcpp/licensing"
  find_dpcpp
}

# An older Clang and its translator, with which the tests write SPIR-V. Exports NCPU_TEST_SPIRV_TRANSLATOR.
need_spirv_writer() {
  local translator=$cache/spirv/bin/llvm-spirv-19
  need_packages clang-19
  [[ -x $translator ]] || conda_create "$cache/spirv" llvm-spirv-19 || return
  export NCPU_TEST_SPIRV_TRANSLATOR=$translator
}

# If rustup cannot add the target, this puts a Rust that has it first on PATH.
need_aarch64_tools() {
  need_packages qemu-user gcc-aarch64-linux-gnu g++-aarch64-linux-gnu libc6-dev-arm64-cross
  local target=aarch64-unknown-linux-gnu rust=$cache/rust-aarch64
  [[ ! -d $(rustc --print target-libdir --target $target) ]] || return 0
  if [[ ! -d $rust ]]; then
    have rustup && timeout 120 rustup target add $target && return
    conda_create "$rust" "rust-std-$target=1.94.0" rust=1.94.0 || die "Rust's library for $target is needed"
  fi
  PATH=$rust/bin:$PATH
}

# Intel's newest OpenCL CPU runtime, which is later than the one that comes with DPC++.
need_intel_runtime() { need_python_packages "$cache/intel-runtime" intel-{opencl-rt,cmplr-lib-rt}==2026.2.1; }

need_pocl() {
  [[ -f $cache/pocl/etc/OpenCL/vendors/pocl.icd ]] || conda_create "$cache/pocl" pocl-cpu=7.1
}

# A change of its C++ flags is all that makes the crate llvm-plugin build again, so they name the LLVM.
cargo_for_llvm() {
  local choice
  choice=$("$root/scripts/llvm-config" --version --includedir | cksum | cut -d ' ' -f 1)
  CXXFLAGS="${CXXFLAGS:-} -DNCPU_LLVM_CHOICE=$choice" cargo "$@"
}

# cargo_workspace COMMAND ARGUMENT...: always one profile and one set of packages, so that no script
# builds again what another has built. The adapter needs DPC++'s headers.
cargo_workspace() {
  local packages=(--workspace)
  [[ -n ${NCPU_DPCPP:-} ]] || packages+=(--exclude ncpu-adapter)
  (cd "$root" && cargo_for_llvm "$1" --release --locked --target-dir target "${packages[@]}" "${@:2}")
}
