"""Runs a link under a job server of one style, pipe or fifo.

Checks that all tokens come back, and that the file `log` shows one compiler running for each, and one more.
"""

import os
import subprocess
import sys
from itertools import accumulate
from pathlib import Path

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
Path("expected").write_text(str(1 + int(tokens)))
subprocess.run(command, env=os.environ | {"MAKEFLAGS": f" -j8 --jobserver-auth={address}"}, pass_fds=passed, check=True)
running = accumulate(1 if word == "start" else -1 for word in Path("log").read_text().split())
assert max(running) == 1 + int(tokens)
os.write(writer, b"$")
assert os.read(reader, 100) == b"+" * int(tokens) + b"$"
