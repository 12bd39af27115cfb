"""A released example that has changed names its entry in the changelog."""

import re
from pathlib import Path

FOLDER = Path(__file__).parent


def test_each_change_to_a_released_example_names_an_entry_of_the_changelog():
    pages = "".join(page.read_text("utf-8") for page in FOLDER.glob("manual/**/*.md"))
    named = set(re.findall(r"^Changed by \*\*(.*?)\*\*", pages, re.MULTILINE))
    changelog = (FOLDER.parents[1] / "CHANGELOG.md").read_text("utf-8")
    assert named
    assert named <= set(re.findall(r"^- \*\*(.*?)\.?\*\*", changelog, re.MULTILINE))
