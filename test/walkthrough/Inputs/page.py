"""Checks docs/walkthrough.md against the plugin, in the current directory.

    page.py run PAGE       writes the page's sources, and runs its shell commands
    page.py compare PAGE   finds each excerpt of IR in the file that its first line names

An excerpt's lines must follow each other, except where `...` stands between them. Numbered values may have other
numbers, but a number means one value throughout its excerpt.
"""

import re
import subprocess
import sys
from pathlib import Path

GAP = "..."
# Comments, metadata attachments and attribute groups, which the page leaves out.
LEFT_OUT = re.compile(r"\s*;.*|, ![\w.]+ !\d+| #\d+")


def blocks(page, language, is_needed=True):
    found = re.findall(rf"^```{language}\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    if is_needed and not found:
        sys.exit(f"the page has no block of {language}")
    return found


def file_and_lines(block):
    """A block's first line is a comment that names its file."""
    comment, *lines = block.splitlines()
    return Path(comment.split()[1]), lines


def run(page):
    for block in blocks(page, "c(?:pp)?", is_needed=False):
        file_and_lines(block)[0].write_text(block)
    return subprocess.run(["bash", "-euc", "".join(blocks(page, "sh"))], check=False).returncode


def directives(lines):
    """Turns an excerpt into FileCheck's directives."""
    bound = set()

    def numbered_value(match):
        name = f"V{match[1]}"
        pattern = f"[[{name}]]" if name in bound else f"[[{name}:%[0-9]+]]"
        bound.add(name)
        return pattern

    follows = False
    for line in map(str.strip, lines):
        if line == GAP:
            follows = False
            continue
        pattern = re.sub(r"%(\d+)\b", numbered_value, line).replace(GAP, "{{.*}}")
        if not follows and not line.startswith(("define ", "attributes ")):
            # A gap may not lead into another function unseen.
            yield "CHECK-NOT: {{^define }}"
        yield f"{'CHECK-NEXT' if follows else 'CHECK'}: {pattern}"
        follows = True


def compare(page):
    failed = False
    for block in blocks(page, "llvm"):
        file, lines = file_and_lines(block)
        printed = (LEFT_OUT.sub("", line) for line in file.read_text().splitlines())
        Path("excerpt").write_text("\n".join(directives(lines)) + "\n")
        text = "".join(f"{line}\n" for line in printed if line)
        if subprocess.run(["FileCheck", "--match-full-lines", "excerpt"], input=text, text=True, check=False).returncode:
            print(f"the page's excerpt of {file} is wrong", file=sys.stderr)
            failed = True
    return failed


if __name__ == "__main__":
    action, path = sys.argv[1:]
    sys.exit({"run": run, "compare": compare}[action](Path(path).read_text(encoding="utf-8")))
