"""What becomes of the trees that a parser predicts, right or wrong."""

import random

import penman
import pytest
import smatch

from amtool import formats
from amtool.algebra import APP, IGNORED, MOD, NO_HEAD, ROOT, Entry, edge_label, term_type
from amtool.errors import AlgebraError
from amtool.graphbanks.amr.concepts import Concepts
from amtool.graphbanks.amr.lexicons import Lexicons
from amtool.graphbanks.amr.memory import Memory
from amtool.graphbanks.amr.names import Name
from amtool.graphbanks.pipeline import postprocess
from amtool.graphs.graph import Sentence, Token
from amtool.text.words import words_of
from tests.graphbanks.amr.conftest import trained


@pytest.fixture(scope="module")
def trees(fitted, corpus):
    return {outcome.sentence.text: outcome.sentence for outcome in map(fitted.decompose, corpus)}


@pytest.fixture
def parse(fitted, trees):
    """The graph that a text gets if the parser gives it the tree of a training sentence."""

    def parse(text, like, pipeline=fitted):
        tokens = pipeline.tokenize(Sentence(text=text)).tokens
        parsed = Sentence(text=text, tokens=tokens, tree=trees[like].tree, graphbank="amr")
        return postprocess(pipeline.graphbank.complete(parsed)).graph

    return parse


def labels(graph):
    return sorted(node.label for node in graph.nodes)


def constants(graph):
    return dict(pair for node in graph.nodes for pair in node.properties)


@pytest.mark.parametrize(
    ("text", "concepts"),
    [
        ("The wolves howled.", ["howl-01", "wolf"]),
        ("The zorbs glimphed.", ["glimph-01", "zorb"]),
        ("The cat frobulated.", ["cat", "frobulate-01"]),
        ("The abdication loses.", ["abdicate-01", "lose-02"]),
        ("The _ sleeps.", ["cat", "sleep-01"]),
    ],
)
def test_an_unseen_word_gets_a_sensible_concept(parse, text, concepts):
    graph = parse(text, like="The cat sleeps.")
    assert set(labels(graph)) <= set(concepts)
    assert len(graph.edges) + len(constants(graph)) == 1


def test_a_noun_that_is_given_arguments_is_no_frame(parse):
    graph = parse("The cat army.", like="The cat sleeps.")
    assert (labels(graph), graph.edges[0].label) == (["army", "cat"], "poss")


def test_lexicons_give_the_sense_of_an_unseen_verb(parse, corpus, tmp_path):
    (tmp_path / "frames.txt").write_text("howl-07  ARG0: howler\n")
    pipeline = trained(corpus, lexicons=tmp_path)
    assert "howl-07" in labels(parse("The cat howls.", "The cat sleeps.", pipeline))


def test_imperative_as_an_adjective_is_a_concept(parse):
    graph = parse("The dance is imperative.", like="The dance is expressive.")
    assert (labels(graph), constants(graph)) == (["dance", "imperative"], {})


@pytest.mark.parametrize(
    ("text", "like", "expected"),
    [
        ("The girl saw 2.5 birds.", "The girl saw three birds.", {"quant": "2.5"}),
        (
            "The town lost 7 billion dollars.",
            "The town lost 4 million dollars.",
            {"quant": "7000000000"},
        ),
        (
            "The girl sang in May 2004.",
            "The girl sang in June 1931.",
            {"month": "5", "year": "2004"},
        ),
        ("June 1931 saw a bird.", "Tom Reed saw a bird.", {"month": "6", "year": "1931"}),
        ("The girl saw 4 May.", "The girl saw three birds.", {"month": "5", "day": "4"}),
        ("1,200 slept.", "Mira sleeps.", {"ARG0": "1200"}),
        ("19990102", "2011-05-17", {"year": "1999", "month": "1", "day": "2"}),
        ("Oslo sleeps.", "Mira sleeps.", {"op1": "Oslo", "wiki": "Oslo"}),
        ("French sleeps.", "Mira sleeps.", {"op1": "France", "wiki": "France"}),
        (
            "Ida Voss saw a bird.",
            "Tom Reed saw a bird.",
            {"op1": "Ida", "op2": "Voss", "wiki": "-"},
        ),
    ],
)
def test_numbers_dates_and_names_are_restored(parse, text, like, expected):
    assert constants(parse(text, like)) == expected


def test_an_unseen_name_has_no_wiki_if_most_names_had_none(parse, amr):
    pipeline = trained([amr("Bo", '(p / person :name (n / name :op1 "Bo"))')])
    assert constants(parse("Ida sleeps.", "Mira sleeps.", pipeline)) == {"op1": "Ida"}


def test_names_are_remembered_from_trees_too(parse, trees):
    pipeline = trained(list(trees.values()))
    assert constants(parse("French sleeps.", "Mira sleeps.", pipeline))["wiki"] == "France"


@pytest.mark.parametrize(
    ("text", "concepts"),
    [
        ("The boy lost his letter.", ["boy", "letter", "lose-02"]),
        ("She said that she saw the dog.", ["dog", "say-01", "see-01", "she"]),
        ("I lost my book.", ["book", "i", "lose-02"]),
    ],
)
def test_a_pronoun_is_merged_with_what_it_repeats(parse, text, concepts):
    graph = parse(text, like=text)
    assert (labels(graph), len(graph.edges)) == (concepts, len(concepts))


def random_tree(rng, size, entries):
    """Grow a well-typed tree, by attaching any of the entries wherever the types allow."""
    root, *others = rng.sample(range(size), size)
    tree = [IGNORED] * size
    tree[root] = rng.choice(entries)._replace(head=NO_HEAD, label=ROOT)
    for token in others * 6:
        head = rng.choice([at for at, entry in enumerate(tree) if entry.supertag])
        chosen = rng.choice(entries)
        supertag, template = chosen.supertag, chosen.lexical_label
        labels = [edge_label(APP, source) for source in sorted(tree[head].supertag.type.sources)]
        labels += [edge_label(MOD, source) for source in sorted(supertag.type.sources)]
        if labels and tree[token] == IGNORED:
            tree[token] = Entry(supertag, template, head, rng.choice(labels))
            try:
                term_type(tuple(tree))
            except AlgebraError:
                tree[token] = IGNORED
    return tuple(tree)


def test_any_tree_gives_a_connected_graph_that_other_tools_read(fitted, trees, tmp_path):
    rng = random.Random(7)
    entries = [
        entry._replace(lexical_label=entry.lexical_label and template)
        for sentence in trees.values()
        for entry in sentence.tree
        for template in ("$FORM$", '"$FORM$"', "he")
        if entry.supertag
    ]
    words = ['"', "(", ")", "/", ":", "_", "#", "~e.1", "🙂", "猫", "\\", "4", "his", "my", "Oslo"]
    words += ["June", "1931"]
    parsed = []
    for _ in range(400):
        sentence = fitted.tokenize(Sentence(text=" ".join(rng.choices(words, k=7))))
        tree = random_tree(rng, len(sentence.tokens), entries)
        sentence = Sentence(None, sentence.text, sentence.tokens, tree=tree, graphbank="amr")
        parsed.append(postprocess(fitted.graphbank.complete(sentence)))
        at_once = fitted.with_parse(sentence, tree)
        assert (at_once, at_once.built) == (parsed[-1], parsed[-1].built)
    formats.write(parsed, tmp_path / "out.amr", format="penman")
    blocks = (tmp_path / "out.amr").read_text("utf-8").strip().split("\n\n")
    for sentence, block in zip(parsed, blocks, strict=True):
        concepts = labels(sentence.graph)
        assert ":fragment" not in block
        assert not any(concept[0] in '_":' for concept in concepts), block
        assert len(penman.decode(block).instances()) == len(concepts)
        line = smatch.amr.AMR.get_amr_line(block.split("\n"))
        assert len(smatch.amr.AMR.parse_AMR_line(line).nodes) == len(concepts)


def test_a_tree_with_no_graph_gives_the_empty_amr():
    sentence = Sentence(text="", tokens=(), tree=(), graphbank="amr")
    assert labels(postprocess(sentence).graph) == ["amr-empty"]


@pytest.mark.parametrize(
    ("written", "remembered", "is_taken"),
    [
        ("Dutch", "Netherlands", True),
        ("Kenyans", "Kenya", True),
        ("North Korean", "North Korea", True),
        ("congressional", "Congress", True),
        ("DVDs", "DVD", True),
        ("youtube", "YouTube", True),
        ("Gambia", "Ghana", False),
        ("Edgar", "Kent County", False),
        ("Roberts", "Robert", False),
        ("Black", "Ada Black", False),
    ],
)
def test_a_name_is_never_swapped_for_another_that_it_was_aligned_with(
    written, remembered, is_taken
):
    words, known = tuple(written.split()), Name(tuple(remembered.split()), "Link")
    assert Memory({written: str(known)}).name(words) == (known if is_taken else Name(words))


@pytest.mark.parametrize(
    ("form", "had", "expected"),
    [
        ("cobalt", {"mayor": 1}, "cobalt"),
        ("cobalt", {"mayor": 1, "metal": 2}, "metal"),
        ("medic", {"doctor": 2}, "doctor"),
        ("oceanic", {"ocean": 1}, "ocean"),
    ],
)
def test_a_label_that_a_word_had_just_once_must_be_related_to_it(form, had, expected):
    concepts = Concepts(Memory(labels={form: had}), Lexicons())
    [word] = words_of([Token(form, lemma=form)])
    assert concepts.choose(next(iter(had)), word, has_arguments=False) == expected
