import gzip
from dataclasses import replace

import pytest
from click.testing import CliRunner
from safetensors.torch import load_file

from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphs.graph import Graph, Node, Sentence, Span
from amtool.model.folder import load
from amtool.model.parser import Parser
from scripts.bundle import amr_corpus, packaging, teaching, texts
from scripts.bundle.__main__ import main
from scripts.bundle.eds_corpus import HELD_OUT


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


ROLESETS = frozenset({"want-01", "go-02", "transfect-01", "confirm-01"})


def amr(tmp_path, graph, name="one"):
    path = tmp_path / "graph.amr"
    path.write_text(f"# ::id {name}\n# ::snt Words.\n{graph}\n")
    return next(iter(formats.read(path, graphbank="amr")))


@pytest.mark.parametrize(
    ("graph", "slip"),
    [
        ("(w / want-01 :ARG0 (o / owl) :ARG1 (g / go-02 :ARG0 o) :mode imperative)", None),
        ("(b / brown-02)", "a roleset that PropBank lacks"),
        ("(w / want-01 :ARG0 (o / owl) :ARG0 (c / cat))", "a role that is filled twice"),
        ("(w / want :ARG0 (o / owl))", "arguments without a roleset"),
        ("(o / owl :rel (c / cat))", "a role that AMR lacks"),
        ("(g / go-02 :mode interrogative)", "a role that AMR lacks"),
        ("(o / Owl)", "a concept with a capital"),
    ],
)
def test_a_silver_graph_with_a_slip_is_found(tmp_path, graph, slip):
    assert amr_corpus.slip_in(amr(tmp_path, graph), ROLESETS) == slip


def test_an_old_graph_loses_its_links_and_gains_the_rolesets_that_exist_now(tmp_path):
    old = amr(tmp_path, '(t / transfect-00 :ARG1 (c / cell :wiki "Cell") :time (b / blot-00))')
    nodes = amr_corpus.in_current_style(old, ROLESETS).graph.nodes
    assert [(node.label, node.properties) for node in nodes] == [
        ("transfect-01", ()),
        ("cell", ()),
        ("blot-00", ()),
    ]


@pytest.fixture
def data(fixtures, tmp_path):
    """The fixtures, under the names of the corpora that the bundled models learn from."""
    data = tmp_path / "data"

    def write(sentences, name, format):
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        formats.write(sentences, data / name, format=format)

    others = zip(
        ["hike", "sh-spband-r", *HELD_OUT], formats.read(fixtures / "eds/dev.mrp"), strict=True
    )
    renamed = [replace(sentence, id=f"{name}-1") for name, sentence in others]
    write(renamed, "extra/redwoods-other.mrp.gz", "mrp")
    (data / "eds").symlink_to(fixtures / "eds")

    train, dev = (list(formats.read(fixtures / f"amr/{split}.amr")) for split in ("train", "dev"))
    for number, name in enumerate([*amr_corpus.GOLD, *amr_corpus.SILVER]):
        write([train[number % len(train)]], name, "penman")
    for name in {*amr_corpus.TEST_SETS.values(), f"{amr_corpus.PRINCE}/dev.amr"}:
        write(dev[:2], name, "penman")
    (data / "text").mkdir()
    for name in teaching.SHARES:
        text = f"Owls read {name}.\n{'word ' * 60}\n"
        (data / f"text/{name}.txt.gz").write_bytes(gzip.compress(text.encode()))
    (data / "lexicons").mkdir()
    frames = {node.label for sentence in train for node in sentence.graph.nodes}
    for name in amr_corpus.ROLESETS:
        (data / name).write_text("".join(f"{frame}  ARG0: doer\n" for frame in frames))
    return data


def rebuild(data, *stages, train):
    folders = ["--data", data, "--work", data.parent / "work", "-o", data.parent / "package"]
    result = CliRunner().invoke(main, [*stages, *map(str, folders), f"--train={train}"])
    assert result.exit_code == 0, result.output
    return result.stdout


def test_the_large_model_is_rebuilt_and_teaches_the_small_one(
    data, encoders, tmp_path, monkeypatch
):
    tiny = "--epochs=2 --set=lstm_size=8"
    encoder = next(iter(encoders.values()))
    rebuild(data, "corpora", "large", train=f"{tiny} --set=layer_bands=1 --encoder={encoder}")
    large_report = rebuild(data, "further", train="--epochs=1")
    small_report = rebuild(data, "teach", "base", "small", "--lessons=1", "--jobs=1", train=tiny)

    trained = {sentence.id for sentence in formats.read(tmp_path / "work/data/eds/train.mrp")}
    others = {sentence.id for sentence in formats.read(data / "extra/redwoods-other.mrp.gz")}
    assert trained & others == {"hike-1"}
    for task in teaching.TASKS:
        [lesson] = teaching.taught(tmp_path / "work/taught", task)
        taught = [sentence.text for sentence in formats.read(lesson)]
        assert taught == [f"Owls read {name}." for name in teaching.SHARES]

    for name, report in (("bundled-large", large_report), ("bundled", small_report)):
        assert "| Fiction (`sh-spec`) | 1 |" in report
        assert "| News: the MRP 2019 sample | 2 |" in report
        folder = tmp_path / "package" / name
        weights = load_file(folder / "weights.safetensors")
        assert {str(weight.dtype) for weight in weights.values()} == {"torch.float16"}
        packaged = load(folder)
        assert packaged.names == ["eds", "amr", "dm"]
        assert not packaged.tasks[1].pipeline.graphbank.lexicons.frames
        assert Parser(packaged, "dm").parse_text("Owls hoot.").graphbank == "dm"

    large = load(tmp_path / "work/bundled-large")
    assert large.tasks[1].pipeline.graphbank.lexicons.frames
    monkeypatch.setitem(packaging.MAX_BYTES, "bundled-large", 1000)
    with pytest.raises(AmtoolError, match="has room for 1,000"):
        packaging.package(large, tmp_path / "package/bundled-large")
