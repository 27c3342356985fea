"""The manual agrees with the product."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

from bird_detector.cli import parser
from bird_detector.spec.tools import all_tools

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_reference_is_made_from_the_options_as_they_are():
    script = runpy.run_path(ROOT / "scripts/reference.py")
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "Run scripts/reference.py."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_are_understood(page):
    text = page.read_text(encoding="utf-8")
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists()
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8").lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
    for command in re.findall(r"^bird-detector (.*)", text.replace("\\\n", ""), re.MULTILINE):
        assert parser(all_tools()).parse_args(shlex.split(command, comments=True)).tool


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text(encoding="utf-8")))
    assert listed == {page.name for page in PAGES[1:]}
