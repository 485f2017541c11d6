"""Whatever the network scores highest, a word gets only what it licenses."""

import numpy as np
import pytest

from amtool.algebra import IGNORED, ROOT, Entry, parse_constant, parse_type
from amtool.decomposition.templates import expand
from amtool.graphbanks import get_graphbank
from amtool.graphs.graph import Token
from amtool.inference.lexicon import TOP_K, Lexicon
from amtool.inference.outputs import BOTTOM, OutputVocabulary, Supertag
from amtool.inference.usage import MANY_USES, Usage
from amtool.text.tokenizer import tag
from amtool.text.words import words_of

EDS, DM = get_graphbank("eds").labelling, get_graphbank("dm").labelling
GRAPHS = {
    "word": "(a<root> / --LEX--)",
    "card": "(a<root> / card :carg (b / --LEX--))",
    "named": "(a<root> / named :carg (b / --LEX--))",
    "dofw": "(a<root> / dofw :carg (b / --LEX--))",
    "un": "(a<root> / --LEX-- :ARG1-of (b / _un-_a_neg))",
    "pron": "(a<root> / pron)",
    "neg": "(a<root> / neg)",
}
CONSTANTS = {name: parse_constant(graph, parse_type("()"))[0] for name, graph in GRAPHS.items()}
NAMES = ["⊥", *CONSTANTS]


def lexicon(templates=(), usage=None, seen=None, labelling=EDS, names=tuple(CONSTANTS)):
    supertags = [BOTTOM, *(Supertag(CONSTANTS[name]) for name in names)]
    outputs = OutputVocabulary(supertags, [], templates, [], seen or {}, usage=usage or Usage())
    return Lexicon(outputs, labelling, seen_bonus=2.0)


def sentence(text):
    """The words, and the position of the one in stars."""
    forms = text.split()
    at = next((at for at, form in enumerate(forms) if form[0] == "*"), 0)
    return words_of(tag([Token(form.strip("*")) for form in forms], None)), at


def label(templates, text, supertag="word", step=3.0, **given):
    """The label that wins when each template's logit is `step` above the next."""
    words, at = sentence(text)
    logits = -step * np.arange(max(len(templates), 1))[None]
    rows, supertags = np.array([at]), np.array([NAMES.index(supertag)])
    own = lexicon(templates, **given)
    [template] = own.choose(logits, list(map(own.licence, words)), rows, supertags)
    return expand(template, words[at].token)


def allowed(text, names=tuple(CONSTANTS), **given):
    words, at = sentence(text)
    logits = np.zeros((len(words), 1 + len(names)), dtype=np.float32)
    own = lexicon(names=names, **given)
    own.mask_supertags(logits, [list(map(own.licence, words))], artificial_root=False)
    return {name for name, logit in zip(["⊥", *names], logits[at], strict=True) if logit == 0}


def had(word, category, *labels):
    return Usage({word: {category: list(labels)}})


def test_another_words_label_is_passed_over_however_many_there_are():
    templates = [*["_percent_n_1", "1000", "_$LOWER[2:]$_n_1"] * TOP_K, "_$LEMMA$_n_of"]
    assert label(templates, "ovens") == "_oven_n_of"


def test_a_label_that_the_word_had_is_licensed_for_it_alone():
    templates, usage = ["_automobile_n_1", "_$LEMMA$_n_1"], had("auto", "word", "_automobile_n_1")
    assert label(templates, "Auto", usage=usage) == "_automobile_n_1"
    assert label(templates, "car", usage=usage) == "_car_n_1"


def test_templates_that_give_one_label_add_their_probabilities():
    templates = ["_$LOWER$_v_1", "_$LOWER$_n_1", "_cat_n_1"]
    assert label(templates, "cat", step=0.1) == "_cat_n_1"
    assert label(templates, "cat", step=1.0) == "_cat_v_1"


def test_a_template_that_training_saw_with_the_word_gets_a_bonus():
    templates = ["_$LOWER$_n_1", "_$LOWER$_n_of"]
    assert label(templates, "side", step=1.0, seen={"side": [1]}) == "_side_n_of"
    assert label(templates, "cow", step=1.0, seen={"side": [1]}) == "_cow_n_1"


@pytest.mark.parametrize("templates", [[], ["$POS$", "$FORM$", "_dog_n_1"]])
def test_a_word_that_licenses_no_template_is_copied(templates):
    assert label(templates, "Oxen") == "_ox_n_1"


@pytest.mark.parametrize(
    ("text", "supertag", "expected"),
    [
        ("seventy", "card", "70"),
        ("1.2.3", "card", "1.2.3"),
        ("5 *mg*", "word", "_milligram_n_1"),
        ("5 *qz*", "word", "_qz_n_1"),
        ("*£* 5", "word", "_pound_n_cur"),
        ("Thurs", "dofw", "Thu"),
        ("in Troy , *NY*", "named", "New+York"),
        ("Zoë", "named", "Zoë"),
    ],
)
def test_a_value_comes_by_rule_and_a_constant_is_never_a_predicate(text, supertag, expected):
    usage = Usage({"mg": {"word": ["_megabyte_n_1"]}, "seventy": {"card": ["20"]}})
    templates = ["_megabyte_n_1", "20", "New+Jersey", "_$LEMMA$_n_1", "$FORM$"]
    assert label(templates, text, supertag, usage=usage) == expected


def test_a_prefix_is_cut_only_where_the_supertag_has_it():
    templates = ["_$LOWER[2:]$_a_1", "_$LOWER$_a_1"]
    usage = had("unkind", "word _un-_a_neg", "_kind_a_1")
    assert label(templates, "unkind", "un", usage=usage) == "_kind_a_1"
    assert label(templates, "unkind", "word", usage=usage) == "_unkind_a_1"
    assert "un" in allowed("untidy") and "un" not in allowed("tidy") | allowed("uncle")


def test_a_phrases_label_needs_its_other_words():
    templates = ["_real+$LEMMA$_n_1", "_$LEMMA$_n_1"]
    usage = had("estate", "word", "_real+estate_n_1")
    assert label(templates, "some real *estate*", usage=usage) == "_real+estate_n_1"
    assert label(templates, "some old *estate*", usage=usage) == "_estate_n_1"


@pytest.mark.parametrize(
    ("stem", "whole", "other"),
    [
        ("self-interest", "his self - *interest*", "his *interest*"),
        ("online", "put on *line*", "a long *line*"),
        ("backyard", "the *back* yard", "the *back* door"),
    ],
)
def test_a_compounds_label_needs_its_other_part(stem, whole, other):
    word, compound = whole.split("*")[1], f"_{stem}_n_1"
    templates, usage = [compound, "_$LEMMA$_n_1"], had(word, "word", compound)
    assert label(templates, whole, usage=usage) == compound
    assert label(templates, other, usage=usage) == f"_{word}_n_1"


@pytest.mark.parametrize(
    ("text", "supertags"),
    [
        ("the *oven*", {"word", "named"}),
        ("The *oven*", {"word"}),
        ("Oh *!*", {"⊥", "word", "named"}),
        ("sixteen", {"card"}),
        ("DO *NOT* GO", {"neg"}),
        ("isn't", {"neg"}),
        ("Owls greet *Zorvath*", {"named"}),
        ("see *owls.org*", {"named"}),
        ("on *Wed*", {"dofw"}),
        ("no *one* came", {"⊥", "card"}),
    ],
)
def test_a_word_takes_only_the_supertags_that_it_has_a_label_for(text, supertags):
    assert allowed(text) == supertags


def test_a_word_may_have_no_node_only_if_it_had_none_in_training():
    usage = Usage({"to": {"": []}, "not": {"": []}})
    assert "⊥" in allowed("to", usage=usage)
    assert "⊥" not in allowed("toe", usage=usage) | allowed("not", usage=usage)


def test_a_closed_class_is_for_the_words_that_had_it():
    usage = had("she", "closed pron")
    assert "pron" in allowed("She", usage=usage) and "pron" not in allowed("oven", usage=usage)


def test_a_number_is_an_ordinary_word_to_a_model_that_has_no_supertag_for_numbers():
    assert allowed("sixteen", names=("word", "pron")) == {"word"}


@pytest.mark.parametrize(
    ("text", "templates", "expected"),
    [
        ("taxes", ["~~n_1"], "tax~~n_1"),
        ("does", ["~~v_1"], "do~~v_1"),
        ("oven", ["~~card", "~~pron", "~~n_1"], "~~n_1"),
        ("12", ["~~n_1", "~~card"], "~~card"),
        ("9 *am*", ["~~v_id", "~~x"], "am~~x"),
        ("eats", ["~~ev-w7f1", "~~_"], "~~_"),
    ],
)
def test_a_bilexical_sense_fits_its_word_and_gives_its_lemma(text, templates, expected):
    assert label(templates, text, labelling=DM) == expected


def test_a_valency_frame_belongs_to_every_form_of_its_verb():
    tokens = tag([Token("ate")], None)
    usage = Usage.of([(tokens, (Entry(CONSTANTS["word"], "~~ev-w7f1", -1, ROOT),))], DM)
    assert label(["~~ev-w7f1", "~~_"], "eats", labelling=DM, usage=usage) == "~~ev-w7f1"


def usage_of(*uses):
    trees = [(tag([Token(w)], None), (Entry(CONSTANTS["word"], x, -1, ROOT),)) for w, x in uses]
    return Usage.of(trees, EDS).labels


def test_an_annotation_error_licenses_nothing():
    assert usage_of(("prices", "_prince_n_1")) == {"prices": {}}
    assert usage_of(*[("prices", "_prince_n_1")] * 2) == {"prices": {"word": ["_prince_n_1"]}}
    assert usage_of(("autumn", "_fall_n_1")) == {"autumn": {"word": ["_fall_n_1"]}}
    frequent = usage_of(("is", "_meter_n_1"), *[("is", "_be_v_id")] * MANY_USES)
    assert frequent == {"is": {"word": ["_be_v_id"]}}


def test_a_name_may_have_no_node_only_in_a_pair_in_which_it_mostly_had_none():
    tokens = tag([Token(form) for form in ["visit", "Great", "Britain"]], None)
    tree = (IGNORED, IGNORED, Entry(CONSTANTS["named"], "Great_Britain", -1, ROOT))
    usage = Usage.of([(tokens, tree)], EDS)
    assert "⊥" in allowed("they tour *Great* Britain", usage=usage)
    assert "⊥" not in allowed("they tour *Great* Falls", usage=usage)


@pytest.mark.parametrize("text", ["*It* is raining", "It *is* n't snowing", "*Did* it rain ?"])
def test_the_it_of_the_weather_and_its_auxiliary_have_no_node(text):
    assert allowed(text) == {"⊥"}
    assert allowed(text, labelling=DM) == {"⊥"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is *raining*", "_rain_v_1"),
        ("Is it going to *snow* ?", "_snow_v_1"),
        ("It is *snow*", "_snow_n_1"),
        ("We had *rain*", "_rain_n_1"),
    ],
)
def test_the_weather_is_a_verb_after_it(text, expected):
    assert label(["_$LOWER$_n_1"], text) == expected


@pytest.mark.parametrize(("word", "verb"), [("dying", "die"), ("feed", "feed"), ("putting", "put")])
def test_a_verb_that_training_lacks_has_its_likeliest_lemma(word, verb):
    assert label(["_$LEMMA$_v_1"], word) == f"_{verb}_v_1"


def test_an_ordinary_plural_that_opens_a_sentence_is_no_name():
    assert allowed("*Owls* hunt mice") == {"word"}
    assert "named" in allowed("*Owls* Head is a town")
    assert "named" in allowed("*Daisy* hunts mice")
    assert "named" in allowed("*Gates* hunts mice", usage=had("gates", "named", "Gates"))


def test_a_model_of_version_1_gives_a_closed_class_only_to_the_words_that_it_knows():
    usage = Usage(unrecorded=["", "closed pron"], unrecorded_words=["she"])
    assert {"pron", "⊥"} <= allowed("*She* left", usage=usage)
    assert not {"pron", "⊥"} & allowed("*Zoë* left", usage=usage)


def test_a_mark_of_punctuation_has_only_what_it_had_in_training():
    assert allowed("owls *,* cats", usage=had(",", "")) == {"⊥"}
    usage = had(",", "word", "_and_c")
    assert label(["_$LOWER$_v_1"], "owls *,* cats", usage=usage) == "_and_c"


def test_a_hyphen_is_no_noun_and_no_name():
    usage = Usage({"-": {"": [], "word": ["_->/nn_u_unknown"], "closed pron": []}})
    assert allowed("a 12 *-* mile walk", usage=usage) == {"⊥", "pron"}


def test_a_rank_or_a_denominator_is_no_day():
    assert "dofm" in EDS.categories(sentence("the third")[0][1], set())
    assert "dofm" not in EDS.categories(sentence("one third")[0][1], set())


def test_only_a_determiner_is_a_quantifier():
    assert label(["_$LOWER$_q", "_$LOWER$_n_1"], "zork") == "_zork_n_1"
    [every, zork], _ = sentence("every zork")
    assert "word BV" in EDS.categories(every, set()) - EDS.categories(zork, set())


def test_an_article_is_no_fraction_whatever_it_had():
    [article, half], _ = sentence("a half")
    assert "fraction" in EDS.categories(half, {"fraction"}) - EDS.categories(article, {"fraction"})
