"""Configures lit to test the product as `scripts/install target/stage` lays it out.

Parameters: `--param stage=DIR` tests another installation, `--param plugin=PATH` another plugin.
"""

# lit defines `config` and `lit_config` before it runs this file.
# ruff: noqa: F821

import os
import shlex
import sys
from pathlib import Path

import lit.formats

ROOT = Path(__file__).resolve().parent
LLVM_TOOLS = Path("/usr/lib/llvm-22/bin")
AVX512_FLAGS = {"avx512f", "avx512vl", "avx512bw", "avx512dq"}
DPCPP_REMEDY = (
    "run scripts/test, which installs DPC++ with micromamba, mamba or conda, "
    "or set NCPU_DPCPP to the root of your installation"
)

stage = Path(lit_config.params.get("stage", ROOT / "target/stage")).resolve()
plugin = Path(lit_config.params.get("plugin", stage / "lib/libncpu.so")).resolve()
dpcpp = os.environ.get("NCPU_DPCPP", "")


def command(*words):
    return shlex.join(str(word) for word in words)


def host_flags():
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return set(next((line for line in lines if line.startswith("flags")), "").split())


config.name = "ncpu"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".cl", ".c", ".cpp", ".test"]
config.excludes = ["Inputs", "support"]
config.test_source_root = str(ROOT / "test")
config.test_exec_root = str(ROOT / "target/lit")

config.environment["PATH"] = os.pathsep.join([str(LLVM_TOOLS), os.environ["PATH"]])
config.environment["PYTHONPATH"] = str(ROOT / "test/support")
config.environment["PYTHONPYCACHEPREFIX"] = str(ROOT / "target/pycache")
config.environment["NCPU_TEST_STAGE"] = str(stage)
config.environment["NCPU_TEST_PLUGIN"] = str(plugin)
# Each test is to run the plugin, whatever ran before it.
config.environment["NCPU_CACHE_SIZE"] = "0"
for name in ("HOME", "CI", "NCPU_DPCPP", "NCPU_LOG", "XDG_CACHE_HOME", "NCPU_SPIRV_TRANSLATOR"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

libraries = stage / "lib"
link_flags = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lncpu_runtime", "-lmvec", "-lm"]
config.substitutions += [
    ("%ncpu-cxx", command(stage / "bin/ncpu-cxx")),
    ("%ncpu-opt", command("opt", "-load-pass-plugin", plugin)),
    ("%ncpu-cflags", command(f"-I{stage / 'include'}")),
    ("%ncpu-libs", command(*link_flags)),
    ("%run-kernels", command(sys.executable, ROOT / "test/support/run_kernels.py")),
    ("%refuses", command(sys.executable, ROOT / "test/support/refuses.py")),
    ("%aborts", command(sys.executable, ROOT / "test/support/aborts.py")),
    ("%plugin", command(plugin)),
    ("%stage", command(stage)),
    ("%python", command(sys.executable)),
    ("%dpcpp", command(dpcpp)),
]

flags = host_flags()
if "avx2" in flags:
    config.available_features.add("avx2")
if AVX512_FLAGS <= flags:
    config.available_features.add("avx512")

if dpcpp and Path(dpcpp, "bin").is_dir():
    config.available_features.add("dpcpp")
elif os.environ.get("CI"):
    lit_config.error(f"CI is set, so the tests that need DPC++ may not be skipped: {DPCPP_REMEDY}")
else:
    lit_config.note(f"skipping the tests that need DPC++; to run them, {DPCPP_REMEDY}")
