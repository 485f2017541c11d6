"""Other tools' files are read, and ours are read by the tools that own the formats."""

import io
import random
from dataclasses import replace
from pathlib import Path

import penman
import pytest
from delphin.codecs import eds as pydelphin
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from udtools import Validator

from amtool import formats
from amtool.algebra import NO_HEAD, Entry
from amtool.errors import AmtoolError
from amtool.graphbanks.pipeline import Pipeline, postprocess
from amtool.graphs.graph import Graph, Node, Sentence, Span, Token

JAMR = """\
# ::id 1 ::date 2020-01-01
# ::snt Owls hoot
# ::tok Owls hoot
# ::alignments 0-1|0.0 1-2|0 ::date 2021-02-02
# ::node\t0\thoot-01\t1-2
# ::node\t0.0\towl\t0-1
# ::root\t0\thoot-01
# ::edge\thoot-01\tARG0\towl\t0\t0.0
(h / hoot-01
  :ARG0 (o / owl))
"""
ONLY_DEPS = """\
# sent_id = 1
1 Owls owl NOUN NNS _ _ _ 1.1:nsubj|2:ARG1 _
1.1 do do AUX VBP _ _ _ 2:aux _
2 hoot hoot VERB VBP _ _ _ 0:root _

"""
ONLY_DEPS = "\n".join(x if x[:1] == "#" else x.replace(" ", "\t") for x in ONLY_DEPS.split("\n"))


@pytest.mark.parametrize("heads", [(0, 0), (2, 0), (1, 1), ("_", "_")])
@pytest.mark.parametrize("last", ["true", "True", "_"])
def test_amconll_with_no_supertags_or_labels_gives_its_words(load, heads, last):
    rows = [f"{at + 1} w{at} _ _ NN O _ _ _ {head} _ {last}" for at, head in enumerate(heads)]
    (sentence,) = load("input", "\n".join(rows).replace(" ", "\t"))
    assert ([token.form for token in sentence.tokens], sentence.tree) == (["w0", "w1"], None)


def test_an_ill_typed_tree_names_the_head_and_its_dependent(load):
    rows = [
        "1|Owls|_|owl|_|O|(a<root> / --LEX--)|owl|()|2|APP_o|true",
        "2|hoot|_|hoot|_|O|(a<root> / --LEX-- :ARG1 (b<s>))|hoot|(s())|0|ROOT|true",
    ]
    (sentence,) = load("a.amconll", "\n".join(rows).replace("|", "\t"), graphbank="eds")
    with pytest.raises(AmtoolError, match=r"at token 2 \(hoot\): .* o, for token 1 \(Owls\)"):
        postprocess(sentence)


@pytest.mark.parametrize(
    "text",
    [
        '{e1: e1:a<0:1>("} {")[]} {e1: e1:b{e SF prop}[]}',
        "#1 {e1: e1:a[]} #2 {e1: e1:b[]}{e1: e1:c[]}",
        "{e1:\n e1:a[]\n} #2\n{e1:\n e1:b[]} {e1:\n e1:c[]\n}",
    ],
)
def test_graphs_on_one_line_are_read_as_pydelphin_reads_them(load, text):
    theirs = [(g.identifier, [node.predicate for node in g.nodes]) for g in pydelphin.loads(text)]
    ours = [(s.id, [node.label for node in s.graph.nodes]) for s in load("a.eds", text)]
    assert ours == theirs and len(ours) > 1


ODD = [*':<>,()[]{}|#"; \t\\', "<0:1>", "\\u0041", "é", "_n_1", "a" * 600]
odd = st.lists(st.sampled_from(ODD), max_size=4).map("".join)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(label=odd, constant=odd, id=odd.filter(bool))
def test_pydelphin_reads_any_predicate_and_we_read_it_back(load, dump, label, constant, id):
    nodes = Node(label, (Span(0, 3),), (("carg", constant),)), Node(label)
    sentence = Sentence(id, graph=Graph(nodes, (), (0,)), graphbank="eds")
    text = dump([sentence, sentence], "eds")
    shapes = [(g.top, len(g.nodes), g.nodes[0].cto) for g in pydelphin.loads(text)]
    assert shapes == [("n0", 2, 3)] * 2
    assert load("a.eds", text) == [sentence, sentence]


@pytest.mark.parametrize("through", ["penman", "jsonl"])
def test_repeated_comments_are_all_kept(load, dump, through):
    text = dump(load("again", dump(load("a.amr", JAMR), through)), "penman")
    assert text.endswith(JAMR[JAMR.index("# ::node") :] + "\n")
    assert "# ::date 2020-01-01\n# ::date 2021-02-02\n" in text
    assert penman.decode(text).triples == penman.decode(JAMR).triples


@pytest.mark.parametrize("through", ["conllu", "jsonl"])
def test_a_graph_in_deps_alone_is_kept_but_hidden_from_a_parser(load, dump, through):
    (sentence,) = load("again", dump(load("a.conllu", ONLY_DEPS), through))
    assert dump([sentence], "conllu") == ONLY_DEPS
    assert "ARG1" not in dump([Pipeline("ud").tokenize(sentence)], "conllu")


def test_split_sentences_keep_their_ids_in_sdp(load, dump):
    ids = ["1.1", "1.2", "2", "notes.txt:4"]
    corpus = [Sentence(id, tokens=(Token("Oh"),), graph=Graph()) for id in ids]
    found = [sentence.id for sentence in load("a.sdp", dump(corpus, "sdp"))]
    assert found == ["1.1", "1.2", "00000002", "notes.txt:4"]


def faults(text, level):
    """The names of the errors that UD's validator finds."""
    validator = Validator(lang="ud", level=level, output=None)
    state = validator.validate_file_handle(io.StringIO(text))
    return {incident.testid for incident in state.error_tracker if incident.is_error()}


def parse(sentence, heads, labels):
    pipeline = Pipeline("ud")
    tree = tuple(Entry(None, None, *pair) for pair in zip(heads, labels, strict=True))
    return postprocess(pipeline.with_tree(pipeline.tokenize(sentence), tree))


def test_any_parse_is_valid_conllu_with_one_root(load, dump):
    draw, parses = random.Random(0), []
    (bare,) = load("a.conllu", "".join(f"{at}\tw" + "\t_" * 8 + "\n" for at in range(1, 6)))
    for source in [Sentence(text="The owls can't."), Sentence("a/b c:1", "Hi, old owl!"), bare] * 8:
        heads = [draw.randrange(NO_HEAD, at) for at in range(5)]
        labels = draw.choices(["root", "det", "punct", "nmod:poss", "aux", "advmod", "conj"], k=5)
        id = source.id and f"{source.id}{len(parses)}"
        parses.append(parse(replace(source, id=id), heads, labels))
    text = dump(parses, "conllu")
    assert faults(text, 2) == set()
    assert not [fault for fault in faults(text, 3) if "root" in fault or "upos" in fault]
    assert load("b.conllu", text)[1].id == "a/b c:11"


def test_a_right_parse_gets_the_right_upos(dump):
    heads, labels = (
        [1, 4, 4, 4, NO_HEAD, 4, 4],
        ["det", "nsubj", "aux", "advmod", "root", "obj", "punct"],
    )
    text = dump([parse(Sentence(text="The owl can't see it."), heads, labels)], "conllu")
    upos = [row.split("\t")[3] for row in text.splitlines()[2:-1]]
    assert upos == ["DET", "NOUN", "AUX", "PART", "VERB", "PRON", "PUNCT"]
    assert faults(text, 3) == set()
    assert faults(text.replace("NOUN", "_"), 2) == {"unknown-upos"}


def test_a_trained_parsers_output_is_valid_conllu(dump):
    from amtool.model.parser import Parser

    parser = Parser.load(Path(__file__).parents[1] / "promises/format-2/model", task="ud")
    texts = ["The owl wants to sleep.", "Root!", "Cats, dogs and mice don't bark (or sing)."]
    text = dump(parser.parse([Sentence(text=text) for text in texts], graphs=True), "conllu")
    assert faults(text, 2) == set()
    assert not [fault for fault in faults(text, 3) if "root" in fault]


def test_a_gold_tree_from_another_format_is_valid_conllu(fixtures, dump):
    corpus = [replace(s, metadata={}) for s in formats.read(fixtures / "ud/dev.conllu")]
    text = dump(corpus, "conllu")
    assert faults(text, 2) == set() and "\tdog\tNOUN\tNN\t" in text
