from dataclasses import replace

import pytest
from click.testing import CliRunner
from safetensors.torch import load_file

from amtool import formats
from amtool.graph import Graph, Node, Sentence, Span
from amtool.parser import Parser
from scripts.bundle import texts
from scripts.bundle.__main__ import main
from scripts.bundle.corpora import HELD_OUT


def annotated(text, *nodes):
    """Each node is a label, the words that it covers and, perhaps, a constant."""
    built = [
        Node(
            label, (Span(at := text.index(words), at + len(words)),), tuple(("carg", c) for c in cs)
        )
        for label, words, *cs in nodes
    ]
    return Sentence(text=text, graph=Graph(tuple(built)))


def test_markup_goes_and_anchors_stay_on_their_words():
    marked = annotated(
        "⌊=⌊>Owl>⌋s aren&#8217;t <em>Ada</em>¦2=⌋",
        ("_owl_n_1", "Owl>⌋s"),
        ("neg", "n&#8217;t"),
        ("named", "<em>Ada</em>", "<em>Ada</em>"),
    )
    wanted = ("_owl_n_1", "Owls"), ("neg", "n’t"), ("named", "Ada", "Ada")
    assert texts.plain(marked) == annotated("Owls aren’t Ada", *wanted)


@pytest.mark.parametrize("text", ["Let ⌊×x^2×⌋ be.", "See <img>.", "<li></li>"])
def test_a_sentence_that_is_not_all_english_is_left_out(text):
    assert texts.plain(annotated(text)) is None


def test_a_name_follows_its_word_into_lower_case_and_a_month_does_not():
    given = annotated("Ada left in June.", ("named", "Ada", "Ada"), ("mofy", "June", "Jun"))
    wanted = annotated("ada left in june.", ("named", "ada", "ada"), ("mofy", "june", "Jun"))
    assert texts.lower_case(given) == wanted


def test_quotes_curl_the_right_way():
    given = annotated("Ada's \"owl\" said ``no''.", ("poss", "'s"), ("_no_q", "``no''"))
    wanted = annotated("Ada’s “owl” said “no”.", ("poss", "’s"), ("_no_q", "“no”"))
    assert texts.curly(given) == wanted


def test_an_anchor_shrinks_with_the_full_stop():
    given = annotated("Owls hoot.", ("unknown", "Owls hoot."))
    assert texts.unstopped(given) == annotated("Owls hoot", ("unknown", "Owls hoot"))


def test_the_model_is_rebuilt_in_half_precision_without_the_held_out_profiles(fixtures, tmp_path):
    data, work, output = tmp_path / "data", tmp_path / "work", tmp_path / "bundled"
    (data / "extra").mkdir(parents=True)
    (data / "eds").symlink_to(fixtures / "eds")
    others = zip(
        ["hike", "sh-spband-r", *HELD_OUT], formats.read(fixtures / "eds/dev.mrp"), strict=True
    )
    renamed = [replace(sentence, id=f"{name}-1") for name, sentence in others]
    formats.write(renamed, data / "extra/redwoods-other.mrp.gz", format="mrp")

    arguments = ["--data", data, "--work", work, "-o", output, "--epochs=1", "--set=lstm_size=8"]
    result = CliRunner().invoke(main, list(map(str, arguments)))

    assert result.exit_code == 0, result.output
    trained = [sentence.id for sentence in formats.read(work / "data/eds/train.mrp")]
    assert [name for name in trained if name in {s.id for s in renamed}] == ["hike-1"]
    assert "| Fiction (`sh-spec`) | 1 |" in result.stdout
    assert {str(w.dtype) for w in load_file(output / "weights.safetensors").values()} == {
        "torch.float16"
    }
    assert Parser.load(output, task="dm").task.name == "dm-derived"
