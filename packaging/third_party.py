"""Prints the licences of all that ncpu's binaries hold besides ncpu. The argument is LLVM's version."""

import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NOTICE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)


def cargo(*words: str) -> str:
    return subprocess.run(["cargo", *words, "--locked"], cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def show(name: str, terms: str, files: list[Path]) -> None:
    print(f"\n{'=' * 100}\n{name}: {terms}\n{'=' * 100}\n")
    for file in files:
        print(file.read_text(encoding="utf-8", errors="replace"))


def show_libraries(llvm: str) -> None:
    libraries = [
        ("LLVM, Clang and LLD", "Apache-2.0 WITH LLVM-exception", f"llvm-{llvm}-dev"),
        ("Zstandard", "BSD-3-Clause", "libzstd-dev"),
        ("zlib", "Zlib", "zlib1g-dev"),
    ]
    for name, terms, package in libraries:
        # Only Debian and its kin have this file, and only there is a package built for others.
        notice = Path("/usr/share/doc", package, "copyright")
        show(name, terms, [notice] if notice.exists() else [])
    show("Rust's standard library", "Apache-2.0, whose text is in LICENSE", [])


def show_crates() -> None:
    tree = cargo("tree", "--workspace", "--edges=normal,no-proc-macro", "--prefix=none", "--format={p}")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    for crate in json.loads(cargo("metadata", "--format-version=1"))["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked:
            files = sorted(Path(crate["manifest_path"]).parent.iterdir())
            notices = [file for file in files if file.is_file() and NOTICE.match(file.name)]
            show(f"{crate['name']} {crate['version']}", crate["license"], notices)


print("ncpu's programs and libraries hold these works of others.")
show_libraries(sys.argv[1])
show_crates()
