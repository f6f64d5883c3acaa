"""usage: readme.py README FOLDER.... Runs the README's `ncpu` commands, with the folders on PATH, and compares what they print."""

import os
import re
import subprocess
import sys
from pathlib import Path

readme = Path(sys.argv[1]).resolve()
sessions = re.findall(r"^\$ (ncpu .*)\n((?:[^$`].*\n)*)", readme.read_text(encoding="utf-8"), re.MULTILINE)
assert [command.split()[1] for command, _ in sessions] == ["check", "profile"]


def essence(text):
    """Times differ from run to run, and with them the order of a profile's rows. Widths differ between processors."""
    steady = re.sub(r"[\d.]+ (ns|us|ms|s)\b|[\d.]+%|width \d+", "#", text)
    return sorted(" ".join(line.split()) for line in steady.splitlines())


settings = os.environ | {"PATH": os.pathsep.join([*sys.argv[2:], os.environ["PATH"]]), "NCPU_TUNE": "off"}
for command, shown in sessions:
    printed = subprocess.run(command.split(), cwd=readme.parent, env=settings, capture_output=True, text=True, check=False).stderr
    assert essence(printed) == essence(shown), f"{command} prints:\n{printed}"
