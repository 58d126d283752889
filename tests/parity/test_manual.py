"""The manual's examples run, and its pages can be found. `make docs` checks links within docs/."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MANUAL = sorted((ROOT / "docs").glob("*.md"))
RUNNERS = {"python": [sys.executable, "-W", "error::FutureWarning"], "r": ["Rscript"]}


def scripts(page):
    """A page's blocks in one language are one script."""
    text = page.read_text("utf-8")
    blocks = {name: re.findall(rf"^```{name}\n(.*?)^```", text, re.S | re.M) for name in RUNNERS}
    return {language: "\n".join(found) for language, found in blocks.items() if found}


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", list(filter(scripts, [ROOT / "README.md", *MANUAL])), ids=lambda page: page.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    """R runs after Python and in the same folder, so it can load a model that Python saved."""
    monkeypatch.setenv("MPLBACKEND", "agg")
    for language, script in scripts(page).items():
        (tmp_path / "example").write_text(script, "utf-8")
        command = [*RUNNERS[language], "example"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("name", ["README.md", "zensical.toml"])
def test_every_page_is_listed(name):
    listed = re.findall(r'(?:docs/|")([\w-]+\.md)', (ROOT / name).read_text("utf-8"))
    assert set(listed) == {page.name for page in MANUAL}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", ["README.md", "CHANGELOG.md"])
def test_links_from_outside_the_site_lead_somewhere(name):
    links = re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", (ROOT / name).read_text("utf-8"))
    for target, anchor in links:
        path = ROOT / (target or name)
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), f"{target}#{anchor}"
