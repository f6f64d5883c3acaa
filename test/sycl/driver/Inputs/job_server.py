"""Runs a link under a job server of one style, pipe or fifo.

Checks that all tokens come back, and that the file `started` has a line for each worker that there should be.
"""

import os
import subprocess
import sys
from pathlib import Path


def cores():
    """As Rust counts them: a container's quota limits them too."""
    limit = Path("/sys/fs/cgroup/cpu.max")
    quota, period = limit.read_text().split() if limit.exists() else ("max", "")
    allowed = len(os.sched_getaffinity(0))
    return allowed if quota == "max" else max(1, min(allowed, int(quota) // int(period)))


style, tokens, *command = sys.argv[1:]
if style == "pipe":
    reader, writer = os.pipe()
    address, passed = f"{reader},{writer}", (reader, writer)
else:
    path = os.path.abspath(f"fifo-{tokens}")
    os.mkfifo(path)
    reader = writer = os.open(path, os.O_RDWR)
    address, passed = f"fifo:{path}", ()
os.write(writer, b"+" * int(tokens))
# One splits the module. The others compile, and each needs a core.
workers = 1 + min(1 + int(tokens), cores())
variables = {"MAKEFLAGS": f" -j8 --jobserver-auth={address}", "EXPECTED": str(workers)}
subprocess.run(command, env=os.environ | variables, pass_fds=passed, check=True)
assert Path("started").read_text() == "\n" * workers
os.write(writer, b"$")
assert os.read(reader, 100) == b"+" * int(tokens) + b"$"
