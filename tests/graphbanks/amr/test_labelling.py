"""Which labels a word licenses, whatever the network proposes."""

from amtool.graph import Sentence
from amtool.graphbanks.amr.labelling import NAME, AmrLabelling
from amtool.graphbanks.labelling import WORD
from amtool.pipeline import Pipeline
from amtool.text.words import words_of

LABELLING = AmrLabelling()


def word(text, form):
    """The word that is spelled so in a text."""
    tokens = Pipeline("amr").tokenize(Sentence(text=text)).tokens
    return next(found for found in words_of(tokens) if found.token.form == form)


def licensed(label, text, form, slot=WORD):
    return LABELLING.licensed(label, word(text, form), slot, frozenset())


def test_an_ordinary_word_is_no_constant_even_if_the_network_quotes_it():
    assert licensed('"imperative"', "It is imperative.", "imperative") is None
    assert licensed('"4B"', "See figure 4B now.", "4B") == '"4B"'


def test_an_ordinary_word_in_lower_case_is_no_name():
    assert NAME not in LABELLING.slots(word("The dollars sleep.", "dollars"), frozenset())
