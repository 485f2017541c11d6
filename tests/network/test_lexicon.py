import numpy as np
import pytest

from amtool.decomposition.templates import expand
from amtool.graph import Token
from amtool.network.lexicon import RIVALS, Lexicon
from amtool.network.outputs import BOTTOM, OutputVocabulary


def label(templates, word, step=3.0, seen=None):
    """The label that wins when each template's logit is `step` above the next."""
    lexicon = Lexicon(OutputVocabulary([BOTTOM], [], templates, [], seen or {}), seen_bonus=2.0)
    logits = -step * np.arange(max(len(templates), 1))[None]
    return expand(*lexicon.choose(logits, [Token(word)]), Token(word))


def test_templates_that_give_one_label_pool_their_chances():
    assert label(["dog", "$LOWER$", "cat"], "Cat", step=0.1) == "cat"
    assert label(["dog", "$LOWER$", "cat"], "Cat", step=1.0) == "dog"


def test_a_template_that_training_saw_with_the_word_gets_a_bonus():
    assert label(["dog", "feline"], "Cat", step=1.0, seen={"cat": [1]}) == "feline"
    assert label(["dog", "feline"], "Cow", step=1.0, seen={"cat": [1]}) == "dog"


def test_the_best_template_wins_if_it_fits():
    assert label(["_$LOWER[:-3]$_v_1", "_$LOWER$_n_1"], "Eating") == "_eat_v_1"


def test_templates_that_do_not_fit_the_word_are_passed_over_however_many():
    assert label([*["_$LOWER[:-3]$_v_1"] * 3 * RIVALS, "_$LOWER$_n_1"], "ox") == "_ox_n_1"


@pytest.mark.parametrize("templates", [[], ["$POS$", "$REPL$"]])
def test_a_word_that_no_template_fits_is_copied(templates):
    assert label(templates, "Ox") == "Ox"
