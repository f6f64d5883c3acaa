"""Builds ncpu for the wheel. Hatchling runs this, for `scripts/package` and for `pip install` of a checkout."""

import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# PyOpenCL's own loader lies in this folder and reads its `.icd` files. The dynamic linker puts that for `$ORIGIN`.
ICD_PATH = "pyopencl/.libs/ncpu.icd"
ICD_TEXT = "$ORIGIN/../../ncpu/lib/libncpu_opencl.so\n"


class Hook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable" or sys.platform != "linux":
            sys.exit("ncpu: error: ncpu is only for Linux, and cannot be installed in editable mode")
        self.work = Path(tempfile.mkdtemp(prefix="ncpu-wheel-"))
        prefix, icd = self.work / "prefix", self.work / "ncpu.icd"
        # pip must not run sudo, so the script only says what is missing.
        if subprocess.run([Path(self.root, "packaging/lay-out"), "--no-installs", prefix], check=False).returncode:
            shutil.rmtree(self.work)
            sys.exit("ncpu: error: the build failed, for the cause above")
        # The plugin needs the LLVM of the tool that loads it, which a wheel cannot ask for.
        (prefix / "lib/libncpu.so").unlink()
        shutil.rmtree(prefix / "etc")
        icd.write_text(ICD_TEXT)

        build_data["force_include"] |= {str(prefix): "ncpu", str(icd): ICD_PATH}
        build_data["extra_metadata"][str(prefix / "share/doc/ncpu/THIRD-PARTY")] = "THIRD-PARTY"
        # `scripts/package` has auditwheel work out the manylinux tag.
        build_data |= {"pure_python": False, "tag": f"py3-none-linux_{platform.machine()}"}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.work)
