"""Which labels a word licenses, whatever the network proposes."""

import pytest

from amtool.graphbanks.amr.labelling import NAME, POLARITY, AmrLabelling
from amtool.graphbanks.labelling import WORD
from amtool.graphbanks.pipeline import Pipeline
from amtool.graphs.graph import Sentence, Token
from amtool.text.words import words_of

LABELLING = AmrLabelling()


def word(text, form):
    """The word that is spelled so in a text."""
    tokens = Pipeline("amr").tokenize(Sentence(text=text)).tokens
    return next(found for found in words_of(tokens) if found.token.form == form)


def licensed(label, text, form, category=WORD):
    return LABELLING.licensed(label, word(text, form), category, frozenset())


def test_an_ordinary_word_is_no_constant_even_if_the_network_quotes_it():
    assert licensed('"imperative"', "It is imperative.", "imperative") is None
    assert licensed('"4B"', "See figure 4B now.", "4B") == '"4B"'


def test_an_ordinary_word_in_lower_case_is_no_name():
    assert NAME not in LABELLING.categories(word("The dollars sleep.", "dollars"), frozenset())


@pytest.mark.parametrize(
    ("form", "concept"),
    [
        ("prices", "price"),
        ("wolves", "wolf"),
        ("taxes", "tax"),
        ("swam", "swim-01"),
        ("abdication", "abdicate-01"),
        ("workers", "work-01"),
        ("ratings", "rate-01"),
        ("happily", "happy-01"),
        ("bigger", "big"),
        ("zorbs", "zorb"),
        ("must", "obligate-01"),
    ],
)
def test_a_word_licenses_what_it_is_made_from(form, concept):
    assert licensed(concept, f"The {form} then", form) == concept


@pytest.mark.parametrize(
    ("form", "label"),
    [
        ("prices", "prince"),
        ("oven", "sheep"),
        ("oven", '"2"'),
        ("taxes", "taxis"),
        ("feed", "fee-01"),
        ("dinner", "din-01"),
        ("mission", "miss-01"),
        ("department", "depart-01"),
        ("early", "ear"),
        ("whereas", "wherea"),
        ("ratings", "rat-01"),
        ("unhappy", "happy-01"),
        ("last", '"-1"'),
    ],
)
def test_a_word_licenses_no_other_words_label(form, label):
    assert licensed(label, f"The {form} then", form) is None


def test_a_word_licenses_what_it_had_in_training():
    auto = word("The auto stopped.", "auto")
    assert LABELLING.licensed("car", auto, WORD, {"car"}) == "car"


def test_one_does_not_license_what_it_stood_for_in_training():
    one = word("The tall one fell.", "one")
    assert LABELLING.licensed("mountain", one, WORD, {"mountain"}) is None


def test_a_negative_prefix_goes_only_together_with_a_negation():
    assert licensed("happy-01", "She is unhappy.", "unhappy", f'{WORD} "-"') == "happy-01"
    assert f'{WORD} "-"' not in LABELLING.categories(word("They invent it.", "invent"), frozenset())


@pytest.mark.parametrize(
    ("text", "form", "category", "label"),
    [
        ("She has sixteen cats.", "sixteen", WORD, '"16"'),
        ("He is seventy.", "seventy", WORD, '"70"'),
        ("We sold twenty-five.", "twenty-five", WORD, '"25"'),
        ("Add 5 1/2 cups.", "5 1/2", WORD, '"5.5"'),
        ("It is −5 outside.", "-5", WORD, '"-5"'),
        ("It cost 2.5 million euros.", "2.5", WORD, '"2500000"'),
        ("Eat one third of it.", "one", WORD, '"1/3"'),
        ("Get version 4.0.1 now.", "4.0.1", WORD, '"4.0.1"'),
        ("Take 5 mg daily.", "mg", f"{WORD} mass-quantity", "milligram"),
        ("It costs £20.", "£", f"{WORD} monetary-quantity", "pound"),
        ("He can't swim.", "ca", WORD, "possible-01"),
        ("He can't swim.", "n't", POLARITY, '"-"'),
        ("Come on Wed.", "Wed", "weekday", "wednesday"),
    ],
)
def test_a_rule_gives_a_value_its_label(text, form, category, label):
    found = word(text, form)
    assert category in LABELLING.categories(found, frozenset())
    assert LABELLING.label_by_rule(found, category) == label


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("I do not go.", "do"),
        ("Dogs hear it.", "hear"),
        ("Not that either.", "either"),
        ("At the UN today", "UN"),
    ],
)
def test_a_word_that_is_no_negator_does_not_negate_whatever_it_had(text, form):
    assert POLARITY not in LABELLING.categories(word(text, form), {POLARITY})


def test_a_phrase_needs_its_other_words():
    assert LABELLING.other_words("no-longer", word("It is longer.", "longer")) == ["no"]
    assert LABELLING.other_words("give-up-07", word("She gave it.", "gave")) == ["up"]
    assert not LABELLING.other_words("give-01", word("She gave it.", "gave"))


@pytest.mark.parametrize("form", ["I", "never", "sent", "Ada", "ten", "kg", "zorbs"])
def test_negators_values_names_and_unseen_words_may_not_vanish(form):
    seen = {WORD} if form == "sent" else set()
    assert not LABELLING.may_be_ignored(word("I never sent Ada ten kg of zorbs.", form), seen)


def test_a_word_does_not_bring_a_name_that_it_does_not_spell():
    [slash] = words_of([Token("/")])
    categories = AmrLabelling().categories(slash, {'word "Q61H" mutate-01', "word or"})
    assert "word or" in categories and not any("Q61H" in category for category in categories)
