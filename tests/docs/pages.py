"""Reads the README and the manual."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness import ROOT
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@cache
def tree_of(page):
    return SyntaxTreeNode(MarkdownIt("commonmark").enable("table").parse(page.read_text()))


def nodes(page, *kinds):
    return [node for node in tree_of(page).walk() if node.type in kinds]


def text_in(node):
    return "".join(leaf.content for leaf in node.walk() if leaf.type in ("text", "code_inline"))


def code_in(node):
    return [leaf.content for leaf in node.walk() if leaf.type == "code_inline"]


def anchors(page):
    """As GitHub makes them from the headings."""
    found = []
    for heading in nodes(page, "heading"):
        stem = re.sub(r"[^\w\- ]", "", text_in(heading).lower()).replace(" ", "-")
        repeats = (f"{stem}-{count}" for count in range(1, len(found) + 2))
        found.append(next(anchor for anchor in (stem, *repeats) if anchor not in found))
    return found


@dataclass
class Table:
    """Cells are nodes."""

    page: Path
    header: list
    rows: list


def tables(title):
    """Those whose first heading starts with `title`."""
    for page in PAGES:
        for table in nodes(page, "table"):
            header, *rows = (row.children for row in table.walk() if row.type == "tr")
            if text_in(header[0]).startswith(title):
                yield Table(page, header, rows)
