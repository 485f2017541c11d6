"""The commands on bilexical graphs, chained as users chain them."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from amtool.cli import main

NEW_BANK = """\
#29000001
1 Owls owl NNS - - nsubj:pass
2 fed feed VBN + + _

""".replace(" ", "\t")
RULES = """\
[[edges]]
label = "nsubj*"
owner = "target"
source = "verb"
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def attempt(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def run(*arguments, stdin=None):
    result = attempt(*arguments, stdin=stdin)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def round_trip(text, *options):
    return run("postprocess", "-", stdin=run("decompose", "-", *options, stdin=text))


def scores(*arguments, stdin=None):
    return json.loads(run("evaluate", "--json", *arguments, stdin=stdin))


@pytest.mark.parametrize("bank", ["dm", "pas", "psd"])
def test_both_versions_come_back_byte_for_byte(fixtures, bank):
    new = (fixtures / bank / "train.sdp").read_text("utf-8")
    old = re.sub(r"(?m)^((?:\S+\t){5}\S+)\t\S+", r"\1", new.removeprefix("#SDP 2015\n"))
    assert (round_trip(new), round_trip(old)) == (new, old)


@pytest.mark.parametrize("name", ["dm", "pas", "psd", "dm-peking"])
def test_real_files_come_back_byte_for_byte(data, name):
    text = (data / f"samples/{name}.sdp").read_text("utf-8")
    assert round_trip(text) == text


@pytest.mark.parametrize("label", ["???", "_and/or_c", "part-of", "a(b)", 'a"b', "a@b", "art-snt1"])
@pytest.mark.parametrize("bank", ["dm", "psd"])
def test_odd_labels_and_isolated_words_come_back(bank, label):
    text = f"""#x
1 # # # - + ~~ _ _
2 _ _ _ - - $LEMMA$ _ _
3 ART-ROOT _ CD + - _ _ _
4 a a DT - + a _ _
5 b b NN - - _ _ {label}

"""
    text = "#SDP 2015\n" + text.replace(" ", "\t")
    assert round_trip(text, "-g", bank) == text


@pytest.mark.parametrize("bank", ["dm", "pas", "psd"])
def test_conversion_through_mrp_keeps_the_scores(fixtures, bank):
    gold = fixtures / bank / "train.sdp"
    run("convert", gold, "-o", "a.mrp")
    run("convert", "a.mrp", "-o", "b.sdp")
    found = scores(gold, "a.mrp")
    assert (found["labeled_exact"], found["frames"]["f1"]) == (1, 1)
    assert scores(gold, "b.sdp")["labeled_exact"] == 1  # frames need the tags, which it has lost


def test_lemmas_and_tags_on_the_nodes_of_mrp_come_back(fixtures):
    graphs = run("convert", fixtures / "dm/dev.sdp", "--to", "mrp")
    trees = run("decompose", "-", stdin=graphs)
    assert run("postprocess", "-", "--to", "mrp", stdin=trees) == graphs


@pytest.mark.parametrize("format", ["sdp", "mrp"])
def test_derived_dm_decomposes(fixtures, format):
    run("convert", fixtures / "eds/dev.mrp", "--derive", "dm", "--to", format, "-o", "derived")
    found = scores("derived", "-", stdin=round_trip(Path("derived").read_text("utf-8")))
    assert (found["sentences"], found["labeled"]["f1"], found["predications"]) == (8, 1, None)


def test_the_original_parser_marks_tops_and_other_heads_alike():
    root = "(a<root> / --LEX-- :art-snt1 (b<art-snt1>) :art-snt2 (c<art-snt2>))"
    rows = [
        "1|Oh|_|oh|UH|O|(a<root> / --LEX--)|~~_|()|4|APP_art-snt1",
        "2|owls|_|owl|NNS|O|(a<root> / --LEX--)|~~n:x|()|3|APP_s",
        "3|hoot|_|hoot|VBP|O|(a<root> / --LEX-- :ARG1 (b<s>))|~~v:e-i|(s())|4|APP_art-snt2",
        f"4|ART-ROOT|_|ART-ROOT|ART-ROOT|ART-ROOT|{root}|$LEMMA$|(art-snt1(), art-snt2())|0|ROOT",
    ]
    trees = "#id:#29000001\n" + "".join(f"{row}|true\n" for row in rows).replace("|", "\t")
    assert run("postprocess", "-", "-g", "dm", stdin=trees).replace("\t", " ").splitlines() == [
        "#SDP 2015",
        "#29000001",
        "1 Oh oh UH - - _ _",
        "2 owls owl NNS - - n:x ARG1",
        "3 hoot hoot VBP + + v:e-i _",
        "",
    ]


def test_real_trees_of_the_original_parser_become_dm(data):
    path = data / "samples/dm-original.amconll"
    run("postprocess", path, "-o", "out.sdp")
    written = Path("out.sdp").read_text("utf-8")
    assert re.findall(r"(?m)^#\d{8}$", written) == re.findall(r"#id:(.*)", path.read_text("utf-8"))
    assert scores("out.sdp", "out.sdp")["frames"]["f1"] == 1


@pytest.mark.parametrize("options", [(), ("-g", "mine"), ("-g", "dm")])
def test_a_table_of_ones_own_decides_owners_and_sources(options):
    Path("rules.toml").write_text(RULES)
    trees = run("decompose", "-", "--rules", "rules.toml", *options, stdin=NEW_BANK)
    assert "\t(verb())\t2\tMOD_verb\t" in trees
    assert run("postprocess", "-", stdin=trees) == NEW_BANK


def test_an_unknown_key_in_a_table_is_reported_at_its_line():
    Path("rules.toml").write_text(RULES + "\n" + RULES.replace("owner", "onwer"))
    result = attempt("decompose", "-", "--rules", "rules.toml", stdin=NEW_BANK)
    assert result.exit_code == 1
    assert "rules.toml:8: there is no key 'onwer' here" in result.stderr


@pytest.mark.parametrize("bank", ["dm", "pas", "psd"])
def test_random_rules_follow_their_seed_and_build_the_same_graphs(fixtures, bank):
    corpus = fixtures / bank / "dev.sdp"
    first, again, other = (run("decompose", corpus, "--random-rules", seed) for seed in (1, 1, 2))
    assert first == again
    assert len({first, other, run("decompose", corpus)}) == 3
    assert run("postprocess", "-", stdin=first) == corpus.read_text("utf-8")


def test_the_table_shows_exact_match_as_one_figure_and_then_the_labels():
    Path("gold.sdp").write_text(NEW_BANK)
    system = NEW_BANK.replace("+\t+", "-\t+")
    lines = run("evaluate", "gold.sdp", "-", "--by-label", stdin=system).splitlines()
    rows = [" ".join(line.split()) for line in lines]
    assert rows[3] == "Labelled 100.00 50.00 66.67 2 1 1 66.67–66.67"
    assert rows[7] == "Labelled exact 0.00 1 1 0 0.00–0.00"
    assert rows[-2:] == ["nsubj:pass 100.00 100.00 100.00 1 1 1", "(top) - 0.00 0.00 1 0 0"]
    assert scores("gold.sdp", "-", "--no-tops", stdin=system)["labeled_exact"] == 1


def test_a_parse_with_no_edges_is_scored_as_the_gold_files_graphbank():
    Path("gold.sdp").write_text(NEW_BANK.replace("nsubj:pass", "PAT-arg"))
    found = scores("gold.sdp", "-", "--by-label", stdin=NEW_BANK.replace("nsubj:pass", "_"))
    counts = {"gold": 1, "system": 0, "correct": 0}
    assert found["by_label"]["PAT-arg"] == counts | {"precision": None, "recall": 0, "f1": 0}
