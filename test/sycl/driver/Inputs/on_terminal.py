"""Runs a command on a terminal of 60 columns, and prints what it writes there.

The file `seen` is made once the terminal has shown a line of progress.
"""

import fcntl
import os
import pty
import struct
import subprocess
import sys
import termios
from contextlib import suppress
from pathlib import Path

ours, theirs = pty.openpty()
fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 60, 0, 0))
process = subprocess.Popen(sys.argv[1:], stderr=theirs, env=os.environ | {"TERM": "xterm"})
os.close(theirs)
shown = b""
with suppress(OSError):  # Linux reports the end of a terminal's output as an error.
    while data := os.read(ours, 4096):
        shown += data
        if b"kernels done" in shown:
            Path("seen").touch()
print(shown.decode().replace("\r\x1b[K", "\n<erase>"))
sys.exit(process.wait())
