"""Links, anchors, and the repository's paths that the manual names."""

import re

import pytest
from docs.pages import PAGES, anchors, nodes
from harness import ROOT

LINKING = [*PAGES, ROOT / "ARCHITECTURE.md", ROOT / "CHANGELOG.md"]
PATH = re.compile(r"(?<![\w/.-])(?:bench|docs|examples|scripts|src|tests)/[\w./-]*\w")


def targets(page):
    for node in nodes(page, "link", "image"):
        address = node.attrs.get("href") or node.attrs["src"]
        if "://" not in address:
            path, _, anchor = address.partition("#")
            yield ((page.parent / path).resolve() if path else page), anchor


@pytest.mark.parametrize("page", LINKING, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in targets(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert not broken


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_named_paths_exist(page):
    named = PATH.findall(
        "\n".join(node.content for node in nodes(page, "code_inline", "code_block", "fence"))
    )
    assert not [path for path in named if not (ROOT / path).exists()]


def test_the_readme_leads_to_every_page():
    readme, *manual = PAGES
    assert not set(manual) - {path for path, _ in targets(readme)}
