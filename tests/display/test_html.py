import html
import io
import json
import os
import re
import shutil
import subprocess

import pytest

from amtool.diagnosis.arcs import Scheme
from amtool.diagnosis.difficulty import Run
from amtool.diagnosis.report import Choices, Corpus, diagnose
from amtool.display.html import write_html
from amtool.graphs.dependencies import Attachment, tree_graph
from amtool.graphs.graph import Sentence, Token

SCRIPT = "<script>document.title='run'</script>"
LABEL = "<i>$\\odd$ 猫"
# Reads the page as a browser has it, clicks on three headings, and leaves the results in the body.
PROBE = """<script>addEventListener("load", () => {
  const table = document.querySelector("#relations table");
  const click = (column) => {
    table.querySelectorAll("th button")[column].click();
    return [...table.tBodies[0].rows].map((row) => row.cells[0].textContent);
  };
  document.body.textContent = JSON.stringify({
    title: document.title,
    sentence: document.querySelector(".sentence").textContent,
    marked: [...document.querySelectorAll(".panel.wrong .sentence mark")].map((m) => m.textContent),
    plots: [...document.images].map((image) => image.naturalWidth > 0),
    byGold: click(1),
    byPrecision: [click(3), click(3)],
  });
});</script>"""


def corpus(name, *labels):
    """A sentence whose first word heads the others."""
    forms = ["type", SCRIPT, *["again"] * (len(labels) - 1)]
    sentence = Sentence(tokens=tuple(map(Token, forms))).anchored()
    tree = [Attachment(-1, "root"), *(Attachment(0, label) for label in labels)]
    graph = tree_graph(sentence.tokens, tree)
    return Corpus(name, [Sentence("1", sentence.text, sentence.tokens, graph)])


def page_of(gold, system, **extras):
    stream = io.StringIO()
    write_html(diagnose(gold, [system], Scheme("ud"), Choices(min_count=1), **extras), stream)
    return stream.getvalue()


@pytest.fixture(scope="module")
def page():
    gold = corpus("gold", LABEL, *["obl"] * 2, *["advmod"] * 10)
    system = corpus("out", "advmod", *["obl"] * 2, *["advmod"] * 10)
    run = Run("labels-as-given", None, gold.sentences, system.sentences)
    return page_of(gold, system, reference=system, crossval=[run])


@pytest.fixture(scope="module")
def browsed(page, tmp_path_factory):
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    folder = tmp_path_factory.mktemp("browser")
    (folder / "report.html").write_text(page + PROBE, "utf-8")
    command = [chromium, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]
    command += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")  # it does not start as root otherwise
    command += [f"--user-data-dir={folder / 'profile'}", "--dump-dom"]
    command.append((folder / "report.html").as_uri())
    dom = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    return json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))


def test_the_page_refers_to_nothing_outside_itself(page):
    links = re.findall(r'(?:src|href)="(.*?)"', page)
    assert links and all(link.startswith(("#", "data:")) for link in links)
    assert "url(" not in page and "@import" not in page


def test_each_link_leads_to_a_section(page):
    assert re.findall(r'href="#(\w+)"', page) == re.findall(r'<section id="(\w+)"', page)


def test_markup_in_a_sentence_or_a_label_is_escaped(page):
    assert page.count("<script>") == 1 and LABEL not in page
    assert SCRIPT in html.unescape(page) and LABEL in html.unescape(page)


def test_a_perfect_system_gets_the_same_page_every_time():
    gold = corpus("gold", "obj")
    first = page_of(gold, gold)
    assert "No relation has" in first and "Mistakes" not in first
    assert page_of(gold, gold) == first


def test_in_a_browser_a_script_in_a_sentence_stays_text(browsed):
    assert browsed["title"] == "Diagnosis of out"
    assert browsed["sentence"].startswith(f"type {SCRIPT} again")
    assert browsed["marked"][:2] == ["type", SCRIPT]


def test_in_a_browser_every_plot_is_drawn(browsed):
    assert browsed["plots"] == [True] * 5


def test_in_a_browser_tables_sort_by_value_with_dashes_last(browsed):
    assert browsed["byGold"] == [LABEL, "root", "obl", "advmod"]
    up, down = browsed["byPrecision"]
    assert (up[0], up[-1], down[-2], down[-1]) == ("advmod", LABEL, "advmod", LABEL)
