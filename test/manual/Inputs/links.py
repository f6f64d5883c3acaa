"""Prints each link in the Markdown files below a folder that leads to no file or heading, and fails if there is one."""

import re
import sys
from pathlib import Path

CODE = re.compile(r"^```.*?^```$", re.MULTILINE | re.DOTALL)


def prose(page):
    return CODE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    for link in re.findall(r"\]\(([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if "://" not in link and not (target.exists() and (not anchor or anchor in anchors(target))):
            yield f"{page.name}: {link}"


root = Path(sys.argv[1])
broken = [link for page in [*root.glob("*.md"), *root.glob("docs/*.md")] for link in broken_links(page)]
sys.exit("\n".join(broken) or None)
