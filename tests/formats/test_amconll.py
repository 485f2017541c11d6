import pickle
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from amtool import formats
from amtool.algebra import IGNORED, NO_HEAD
from amtool.errors import AmtoolError
from amtool.graphs.graph import Sentence, Span, Token

ORIGINAL = """\
#id:#29000001
#git:abc
#no colon here
1¦1\\/2¦_¦owl¦NNS¦O¦(i_2<root> / --LEX--)¦~~n:x¦()¦2¦APP_art-snt1¦True¦0:4
2¦ART-ROOT¦_¦ART-ROOT¦ART-ROOT¦ART-ROOT¦(r<root> / top :x (i<art-snt1>))¦_¦(art-snt1)¦0¦ROOT¦true
""".replace("¦", "\t")


def test_the_artificial_root_has_an_entry_and_no_token(samples):
    first, second = formats.read(samples / "two.amconll")
    assert first.tokens == (
        Token("Zoë", (0, 3), "Zoë", "NNP"),
        Token("sang", (4, 8), "sing", "VBD"),
        Token(".", (8, 9)),
    )
    assert [entry.head for entry in first.tree] == [1, 3, NO_HEAD, NO_HEAD]
    assert first.tree[0].supertag.labels == ("named", None)
    assert first.tree[1].spans == ((0, 1, 3),)
    assert first.tree[1].properties == ((0, (("SF", "prop"), ("TENSE", "past"))),)
    assert first.tree[2] == IGNORED
    assert (len(second.tree), second.metadata) == (3, {"source": "diary"})


def test_a_span_follows_its_variable_however_the_supertag_is_spelled(samples, load):
    text = (samples / "two.amconll").read_text("utf-8").replace("(b / --LEX--)", "(c7 / --LEX--)")
    first, _ = load("a.amconll", text.replace("TokenRange=0:3", "Spans=c7:1-2,a:1-3"))
    assert first.tree[0].spans == ((0, 0, 3), (1, 0, 2))


def test_properties_follow_their_variable_in_any_order_of_keys(samples, load):
    text = (samples / "two.amconll").read_text("utf-8").replace("(b / --LEX--)", "(c7 / --LEX--)")
    column = "TokenRange=0:3|Properties=c7:X=a\\u002cb;a:PERS=3,NUM=sg"
    first, _ = load("a.amconll", text.replace("TokenRange=0:3", column))
    assert first.tree[0].properties == ((0, (("PERS", "3"), ("NUM", "sg"))), (1, (("X", "a,b"),)))


AWKWARD = st.text("|;,=:\\u02c \t\n\x00\u2028_é", max_size=7)
BUNDLES = st.lists(st.tuples(AWKWARD, AWKWARD), min_size=1, max_size=3).map(tuple)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], deadline=None)
@given(BUNDLES, BUNDLES, st.sampled_from([None, Span(0, 3)]))
def test_any_properties_survive_in_their_order(samples, load, dump, one, other, span):
    named = next(formats.read(samples / "two.amconll")).tree[0]
    entry = named._replace(head=NO_HEAD, label="ROOT", properties=((0, one), (1, other)))
    sentence = Sentence(text="Zoë", tokens=(Token("Zoë", span),), tree=(entry,))
    assert load("a.amconll", dump([sentence], "amconll")) == [sentence]


def test_version_1_ignores_properties_as_it_does_any_unknown_key(samples, load):
    text = (samples / "two.amconll").read_text("utf-8").replace("#amtool:2", "#amtool:1")
    first, _ = load("a.amconll", text.replace("a:SF=prop", "my own note"))
    assert (first.tree[1].spans, first.tree[1].properties) == (((0, 1, 3),), ())


@pytest.mark.parametrize("word", ["ART-ROOT", "_", "#", "--LEX--", "a\tb", "\\", "\u2028", ""])
@pytest.mark.parametrize("extra", [0, 1])
def test_any_word_survives_with_or_without_an_artificial_root(load, dump, word, extra):
    tree = (IGNORED._replace(lexical_label=word),) * (1 + extra)
    sentence = Sentence(text=word, tokens=(Token(word, None, word, word, word),), tree=tree)
    assert load("a.amconll", dump([sentence], "amconll")) == [sentence]


def test_a_sentence_with_no_tokens_keeps_its_place(load, dump):
    corpus = [Sentence("1", "", tokens=(), tree=()), Sentence("2", tokens=(Token("a"),))]
    assert load("a.amconll", dump(corpus, "amconll")) == corpus


def test_the_original_parsers_files_load_and_stay_recognisable(load, dump):
    (sentence,) = load("a.amconll", ORIGINAL)
    assert (sentence.id, sentence.metadata) == ("#29000001", {"git": "abc"})
    assert sentence.tokens == (Token("1\\/2", (0, 4), "owl", "NNS", "O"),)
    text = dump([sentence], "amconll")
    assert "#amtool" not in text
    (again,) = load("a.amconll", text)
    assert again == sentence
    assert formats.is_original(pickle.loads(pickle.dumps(again)))


def test_a_new_tree_for_an_original_sentence_is_ours(load, dump):
    sentence = replace(load("a.amconll", ORIGINAL)[0], tree=(IGNORED,))
    assert not formats.is_original(sentence)
    assert dump([sentence], "amconll").startswith("#amtool:2\n")


@pytest.mark.parametrize("label", ["_", "IGNORE"])
def test_unannotated_input_has_no_tree(load, label):
    (sentence,) = load("a.amconll", f"1\t_\t_\t_\t_\tO\t_\t_\t_\t0\t{label}\ttrue")
    assert (sentence.tokens, sentence.tree) == ((Token("_", entity="O"),), None)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("#amtool:2", "#amtool:3", ":1: .*format version 3.*upgrade amtool"),
        ("a:SF", "z:SF", ":7: .*properties for 'z', which is no node.*column 7"),
        ("a:SF", "SF", ":7: .*the properties 'SF=prop,TENSE=past' are malformed.*NAME=VALUE"),
        ("TENSE=past", "TENSE", ":7: .*the properties 'a:SF=prop,TENSE' are malformed"),
        (",TENSE", ";a:TENSE", ":7: .*the properties of 'a' are given twice"),
        ("TokenRange=8:9", "Properties=a:NUM=sg", ":8: .*properties for 'a', which is no node"),
        ("\t", " ", ":6: .*separate the columns by tabs"),
        ("2\tsang", "5\tsang", ":7: .*expected token 2"),
        ("\t4\tAPP", "\t9\tAPP", ":7: .*the head is 9"),
        ("(s())", "(s(", ":7: .*malformed type"),
        ("(b<s>))", "(b<s>)", ":7: .*malformed supertag"),
        ("a:2-3", "z:2-3", ":7: .*the span 'z:2-3'"),
        ("a:2-3", "a:2-9", ":7: .*the span 'a:2-9'"),
        ("=8:9", "=8:19", ":1: .*past the text's end"),
        ("\n\n", "\n", ":10: .*blank line"),
    ],
)
def test_a_malformed_tree_is_named_by_its_line(samples, load, old, new, message):
    with pytest.raises(AmtoolError, match=f"a.amconll{message}"):
        load("a.amconll", (samples / "two.amconll").read_text("utf-8").replace(old, new))


def test_the_real_sample_of_the_original_parser_survives(data, load, dump):
    corpus = list(formats.read(data / "samples/dm-original.amconll"))
    assert [(len(s.tokens), len(s.tree), s.graphbank) for s in corpus] == [
        (16, 17, "dm"),
        (9, 10, "dm"),
    ]
    assert load("a.amconll", dump(corpus, "amconll")) == corpus
