"""usage: signals.py NCPU. Checks that each tool passes signals to the program, and the program's end back."""

import signal
import subprocess
import sys

CATCHES = "import signal, sys; signal.signal(signal.SIGTERM, lambda *_: sys.exit(42)); print(flush=True); sys.stdin.read()"
WAITS = "import sys; print(flush=True); sys.stdin.read()"
IGNORES = "import signal, sys; sys.exit(signal.getsignal(signal.SIGHUP) != signal.SIG_IGN)"

for tool in "run", "check", "profile":
    command = [sys.argv[1], tool, "--", sys.executable, "-c"]
    for script, number, status in (CATCHES, signal.SIGTERM, 42), (WAITS, signal.SIGUSR1, -signal.SIGUSR1):
        with subprocess.Popen([*command, script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            process.send_signal(number)
            assert process.wait() == status, (tool, number, process.returncode)
    subprocess.run(["nohup", *command, IGNORES], check=True, stdin=subprocess.DEVNULL)
