"""Configures lit to test the product as `scripts/install target/stage` lays it out.

Parameters: `--param stage=DIR` tests another installation, `--param plugin=PATH` another plugin, and
`--param machine=aarch64` runs lowered code under QEMU.
"""

# lit defines `config` and `lit_config` before it runs this file.
# ruff: noqa: F821

import os
import platform
import shlex
import subprocess
import sys
from pathlib import Path

import lit.formats

ROOT = Path(__file__).resolve().parent
AVX512_FLAGS = {"avx512f", "avx512vl", "avx512bw", "avx512dq"}
DPCPP_REMEDY = (
    "run scripts/test, which installs DPC++ with micromamba, mamba or conda, "
    "or set NCPU_DPCPP to the root of your installation"
)

stage = Path(lit_config.params.get("stage", ROOT / "target/stage")).resolve()
plugin = Path(lit_config.params.get("plugin", stage / "lib/libncpu.so")).resolve()
machine = lit_config.params.get("machine", platform.machine())
dpcpp = os.environ.get("NCPU_DPCPP", "")


def command(*words):
    return shlex.join(str(word) for word in words)


config.name = "ncpu"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".cl", ".c", ".cpp", ".test"]
config.excludes = ["Inputs", "support"]
config.test_source_root = str(ROOT / "test")
config.test_exec_root = str(ROOT / "target/lit" / machine)

config.environment["PYTHONPATH"] = str(ROOT / "test/support")
config.environment["PYTHONPYCACHEPREFIX"] = str(ROOT / "target/pycache")
config.environment["NCPU_TEST_STAGE"] = str(stage)
config.environment["NCPU_TEST_PLUGIN"] = str(plugin)
config.environment["NCPU_TEST_MACHINE"] = machine
# Each test is to run the plugin, whatever ran before it.
config.environment["NCPU_CACHE_SIZE"] = "0"
# Some tests end with a kernel that waits for ever.
config.environment["NCPU_EXIT_PATIENCE"] = "0.3"
for name in ("HOME", "CI", "NCPU_DPCPP", "NCPU_LOG", "NCPU_TEST_SPIRV_TRANSLATOR", "XDG_CACHE_HOME", "XDG_DATA_HOME"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

# The harness reads these variables when it is imported.
os.environ |= {name: value for name, value in config.environment.items() if "NCPU_TEST_" in name}
sys.path.insert(0, str(ROOT / "test/support"))
sys.dont_write_bytecode = True
from harness.machine import TARGET
from harness.tools import ENVIRONMENT, LLVM_BIN, LLVM_VERSION

config.environment["PATH"] = ENVIRONMENT["PATH"]
config.environment["NCPU_LLVM"] = str(Path(LLVM_BIN).parent)

triple = [f"-mtriple={TARGET.triple}"] * TARGET.is_emulated
config.substitutions += [
    ("%ncpu-cxx", command(stage / "bin/ncpu-cxx")),
    ("%ncpu-opt", command("opt", "-load-pass-plugin", plugin, *triple)),
    ("%ncpu-cflags", command(f"-I{stage / 'include'}")),
    ("%ncpu ", command(stage / "bin/ncpu") + " "),
    ("%ncpu-libs", command(*TARGET.runtime_flags)),
    ("%cc", command(*TARGET.compiler)),
    ("%exec", command(*TARGET.launcher)),
    ("%run-kernels", command(sys.executable, ROOT / "test/support/run_kernels.py")),
    ("%refuses", command(sys.executable, ROOT / "test/support/refuses.py")),
    ("%aborts", command(sys.executable, ROOT / "test/support/aborts.py")),
    ("%llvm-version", LLVM_VERSION),
    ("%llvm-bin", command(LLVM_BIN)),
    ("%plugin", command(plugin)),
    ("%stage", command(stage)),
    ("%python", command(sys.executable)),
    ("%dpcpp", command(dpcpp)),
]

flags = TARGET.features
config.available_features.add(machine)
config.available_features.update(f"llvm-{major}+" for major in range(20, int(LLVM_VERSION) + 1))
if not TARGET.is_emulated:
    config.available_features.add("native")
if len(os.sched_getaffinity(0)) > 1:
    config.available_features.add("several-cores")
if "NCPU_TEST_SPIRV_TRANSLATOR" in os.environ:
    config.available_features.add("spirv-writer")
    config.substitutions.append(("%spirv-translator", command(os.environ["NCPU_TEST_SPIRV_TRANSLATOR"])))
clang_files = subprocess.check_output(["clang", "-print-resource-dir"], env=config.environment, text=True).strip()
if Path(clang_files, "include/spirvintrin.h").exists():
    config.available_features.add("clang-spirv-builtins")
if "avx2" in flags:
    config.available_features.add("avx2")
if AVX512_FLAGS <= flags:
    config.available_features.add("avx512")

if machine != "x86_64":
    lit_config.note("skipping the tests that need DPC++, which is only for x86-64")
elif dpcpp and Path(dpcpp, "bin").is_dir():
    if "llvm-21+" in config.available_features:
        config.available_features.add("dpcpp")
    else:
        config.available_features.add("unreadable-dpcpp")
        lit_config.note(f"skipping the tests that need DPC++, whose bitcode LLVM {LLVM_VERSION} cannot read")
elif os.environ.get("CI"):
    lit_config.error(f"CI is set, so the tests that need DPC++ may not be skipped: {DPCPP_REMEDY}")
else:
    lit_config.note(f"skipping the tests that need DPC++; to run them, {DPCPP_REMEDY}")
