"""The manual holds together, and what it tells its reader to do works."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from amtool.cli import main

ROOT = Path(__file__).parents[1]
PAGES = sorted((ROOT / "docs").rglob("*.md"))
_CODE = re.compile(r"(?ms)^```(\w*)\n(.*?)^```")


def blocks(page, *languages):
    found = _CODE.findall((ROOT / page).read_text("utf-8"))
    return [code for language, code in found if language in languages]


def prose(page):
    return _CODE.sub("", page.read_text("utf-8"))


def links(page):
    """The file and the anchor of each link that stays in the project."""
    for link in re.findall(r"\]\((?!http)([^)\s]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, *sorted(ROOT.glob("*.md"))], ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(PAGES) - {file for file, _ in links(ROOT / "README.md")} == set()


def test_every_page_that_the_code_names_exists():
    files = [
        file
        for folder in ("amtool", "scripts", "benchmarks")
        for suffix in ("py", "toml")
        for file in (ROOT / folder).rglob(f"*.{suffix}")
    ]
    named = {name for f in files for name in re.findall(r"docs/\S+\.md", f.read_text("utf-8"))}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


def printed_by(command):
    """Run a line of shell. A plain call of amtool stays in this process, which is much quicker."""
    if command.startswith("amtool "):
        result = CliRunner().invoke(main, shlex.split(command)[1:], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path}
    return subprocess.check_output(command, shell=True, env=environment, encoding="utf-8")


def test_the_tutorial_runs_and_prints_what_it_shows(fixtures, tmp_path, monkeypatch):
    (tmp_path / "fixtures").symlink_to(fixtures)
    monkeypatch.chdir(tmp_path)
    first, *_ = map(printed_by, "".join(blocks("docs/tutorial.md", "sh")).splitlines())
    (shown,) = blocks("docs/tutorial.md", "text")
    assert shown in first
    assert "_buy_v_1" in (tmp_path / "shop.mrp").read_text("utf-8")
    assert "Constructions" in (tmp_path / "pets.html").read_text("utf-8")


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """Runs a copy of amtool that has the three examples of architecture.md, and their two lines."""
    folder = tmp_path_factory.mktemp("checkout")
    left_out = shutil.ignore_patterns("bundled*", "__pycache__")
    shutil.copytree(ROOT / "amtool", folder / "amtool", ignore=left_out)
    for code in blocks("docs/architecture.md", "python", "toml"):
        file = folder / code.splitlines()[0].removeprefix("# ")
        file.parent.mkdir(exist_ok=True)
        file.write_text(code, "utf-8")
    for name, module in (("formats/registry.py", "edges"), ("scoring/registry.py", "concepts")):
        file = folder / "amtool" / name
        code = re.sub(r"(_MODULES = \([^)]*?),?\s*\)", rf"\1, {module!r})", file.read_text("utf-8"))
        file.write_text(code, "utf-8")

    def run(*arguments):
        command = [sys.executable, "-m", "amtool", *map(str, arguments)]
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_a_format_takes_one_file_and_one_line(extended, fixtures):
    written = extended("convert", fixtures / "amr/train.amr", "--to", "edges")
    assert written.startswith("sleep-01 ARG0 cat\n\nbark-01 ARG0 dog\n\n")


def test_a_metric_takes_one_file_and_one_line(extended, tmp_path):
    (tmp_path / "gold.amr").write_text("(s / sleep-01 :ARG0 (c / cat))")
    (tmp_path / "system.amr").write_text("(s / sleep-01 :ARG0 (d / dog))")
    printed = extended("evaluate", tmp_path / "gold.amr", tmp_path / "system.amr", "--json")
    assert json.loads(printed)["concepts"]["f1"] == 0.5


def test_a_graphbank_takes_one_folder(extended, fixtures, tiny_config, tmp_path):
    (tmp_path / "frames").mkdir()
    for file in (fixtures / "eds").iterdir():
        renamed = file.read_text("utf-8").replace('"eds"', '"frames"')
        (tmp_path / "frames" / file.name).write_text(renamed, "utf-8")
    gold, model, parsed = tmp_path / "frames/dev.mrp", tmp_path / "model", tmp_path / "parsed.mrp"
    extended("decompose", gold, "-o", tmp_path / "trees.amconll")
    restored = json.loads(extended("evaluate", gold, tmp_path / "trees.amconll", "--json"))
    assert restored["smatch"]["f1"] == restored["edm"]["f1"] == 1
    options = ["--data", tmp_path, "--config", tiny_config, "--epochs", 1, "--device", "cpu"]
    extended("train", "-g", "frames", *options, "-o", model)
    extended("parse", gold, "-m", model, "-o", parsed)
    assert json.loads(parsed.read_text("utf-8").splitlines()[0])["framework"] == "frames"
